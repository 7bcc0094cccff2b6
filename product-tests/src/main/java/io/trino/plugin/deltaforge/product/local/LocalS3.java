package io.trino.plugin.deltaforge.product.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * S3Proxy, an S3-compatible server, on 127.0.0.1. Each directory in its root is a bucket.
 */
public final class LocalS3
        implements AutoCloseable
{
    public static final String SECRET_KEY = "local-secret-key";
    private static final String ACCESS_KEY = "local-access-key";

    private final URI uri;
    private final Process process;

    /**
     * @param directory holds settings and the log, and is emptied first
     * @param checkSignatures off for a server behind a proxy that changes requests
     */
    public LocalS3(Path directory, Path root, boolean checkSignatures)
            throws IOException
    {
        uri = Loopback.uri(Loopback.freePort());
        String authorization = checkSignatures ? "aws-v4\ns3proxy.identity=%s\ns3proxy.credential=%s".formatted(ACCESS_KEY, SECRET_KEY) : "none";
        Path settings = Files.writeString(Directories.recreate(directory).resolve("s3proxy.properties"),
                """
                s3proxy.endpoint=%s
                s3proxy.authorization=%s
                s3proxy.ignore-unknown-headers=true
                jclouds.provider=filesystem
                jclouds.filesystem.basedir=%s
                """.formatted(uri, authorization, root));
        ProcessBuilder command = ChildJvm.command(directory, List.of("-Xmx512m"), Project.TARGET.resolve("s3proxy.jar").toString(), "org.gaul.s3proxy.Main");
        command.command(Stream.concat(command.command().stream(), Stream.of("--properties", settings.toString())).toList());
        process = Loopback.start(command, uri.getPort(), directory.resolve("server.log"));
    }

    public URI uri()
    {
        return uri;
    }

    /**
     * What a catalog needs to reach the server, or a proxy of it, and to look nothing up elsewhere.
     */
    public static Map<String, String> clientSettings(URI endpoint)
    {
        return Map.of(
                "s3.endpoint", endpoint.toString(),
                "s3.region", "us-east-1",
                "s3.path-style-access", "true",
                "s3.aws-access-key", ACCESS_KEY,
                "s3.aws-secret-key", SECRET_KEY);
    }

    @Override
    public void close()
    {
        ChildJvm.stop(process);
    }
}
