package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import io.trino.plugin.deltaforge.product.local.Loopback;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;

/**
 * No store, only enough of Google's API to show that the client loads and signs in: a bucket with the schema {@code sales}.
 */
final class GcsStub
        implements Closeable
{
    private final HttpServer server;
    private final Path keyFile;

    GcsStub(Path directory)
            throws IOException, GeneralSecurityException
    {
        server = HttpServer.create(Loopback.address(0), 0);
        Headers json = Headers.of("Content-Type", "application/json");
        server.createContext("/token", HttpHandlers.of(200, json, "{\"access_token\": \"token\", \"expires_in\": 3600}"));
        server.createContext("/storage/v1/b/my-bucket/o", exchange -> {
            String body = switch (exchange.getRequestURI().getQuery().replaceFirst(".*\\bprefix=([^&]*).*", "$1")) {
                case "lake/" -> "{\"prefixes\": [\"lake/sales/\"]}";
                case "lake/sales/" -> "{\"items\": [{\"bucket\": \"my-bucket\", \"name\": \"lake/sales/file\", \"size\": \"1\", \"updated\": \"2026-01-01T00:00:00Z\"}]}";
                default -> "{}";
            };
            HttpHandlers.of(200, json, body).handle(exchange);
        });
        server.start();

        String key = Base64.getEncoder().encodeToString(KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
        keyFile = Files.createDirectories(directory).resolve("key.json");
        new JsonMapper().writeValue(keyFile.toFile(), Map.of(
                "type", "service_account",
                "client_id", "1",
                "client_email", "test@localhost",
                "private_key_id", "1",
                "private_key", "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n".formatted(key),
                "token_uri", endpoint() + "/token"));
    }

    Map<String, String> catalogSettings()
    {
        return Map.of("gcs.endpoint", endpoint(), "gcs.json-key-file-path", keyFile.toString());
    }

    @Override
    public void close()
    {
        server.stop(0);
    }

    private String endpoint()
    {
        return Loopback.uri(server.getAddress().getPort()).toString();
    }
}
