package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.product.local.SparkMain.Action;
import io.trino.plugin.deltaforge.product.local.SparkMain.Request;
import io.trino.plugin.deltaforge.product.local.SparkMain.Response;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Delta Spark on all cores of this machine. It runs one statement at a time, in one session.
 */
public final class LocalSpark
        implements Engine
{
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ProcessBuilder command;
    private final Path log;
    private volatile Process process;

    /**
     * Returns at once; the first statement starts Spark.
     *
     * @param directory holds the log and scratch files, and is emptied first
     * @param jvmOptions may set Spark's settings, as {@code -Dspark.name=value}
     */
    public LocalSpark(Path directory, List<String> jvmOptions)
            throws IOException
    {
        Directories.recreate(directory);
        Files.writeString(directory.resolve("log4j2.properties"),
                """
                rootLogger=error, console
                appender.console.type=Console
                appender.console.name=console
                appender.console.target=SYSTEM_ERR
                """);
        List<String> options = ImmutableList.<String>builder()
                .addAll(Stream.of(
                                "java.lang",
                                "java.lang.invoke",
                                "java.lang.reflect",
                                "java.io",
                                "java.net",
                                "java.nio",
                                "java.util",
                                "java.util.concurrent",
                                "java.util.concurrent.atomic",
                                "jdk.internal.ref",
                                "sun.nio.ch",
                                "sun.nio.cs",
                                "sun.util.calendar")
                        .map("--add-opens=java.base/%s=ALL-UNNAMED"::formatted)
                        .iterator())
                .add("-Dio.netty.tryReflectionSetAccessible=true", "-Dlog4j2.configurationFile=log4j2.properties", "-Duser.timezone=UTC")
                .add("-Dspark.master=local[*]", "-Dspark.ui.enabled=false", "-Dspark.local.dir=scratch")
                .add("-Dspark.driver.bindAddress=127.0.0.1", "-Dspark.driver.host=127.0.0.1")
                .add("-Dspark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension")
                .add("-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .add("-Dspark.sql.datetime.java8API.enabled=true")
                .addAll(jvmOptions)
                .build();
        log = directory.resolve("spark.log");
        command = ChildJvm.command(directory, options, Project.classPath("spark"), SparkMain.class.getName()).redirectError(log.toFile());
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    }

    /**
     * How Spark's SQL names the table in a directory.
     */
    public static String table(Path directory)
    {
        return "delta.`%s`".formatted(directory.toString().replace("`", "``"));
    }

    @Override
    public Rows query(String sql)
    {
        return send(new Request(Action.SQL, List.of(sql)));
    }

    /**
     * Streams what is new in one table into another, and returns all rows that have arrived so far.
     */
    public Rows stream(Path source, Path sink)
    {
        return send(new Request(Action.STREAM, List.of(source.toString(), sink.toString())));
    }

    @Override
    public void close()
    {
        if (process != null) {
            ChildJvm.stop(process);
        }
    }

    private synchronized Rows send(Request request)
    {
        try {
            if (process == null) {
                process = command.start();
            }
            BufferedWriter output = process.outputWriter(UTF_8);
            output.write(JSON.writeValueAsString(request));
            output.newLine();
            output.flush();
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new IOException("No answer");
            }
            Response response = JSON.readValue(line, Response.class);
            if (response.error() != null) {
                throw new QueryException(response.error(), String.join(" ", request.arguments()), null);
            }
            return response.rows();
        }
        catch (IOException e) {
            throw new UncheckedIOException("Spark has stopped; see " + log, e);
        }
    }
}
