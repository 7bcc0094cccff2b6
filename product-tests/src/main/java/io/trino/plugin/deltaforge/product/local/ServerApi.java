package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A server's HTTP interface, for what SQL does not offer.
 */
public record ServerApi(URI server)
{
    private static final ObjectMapper JSON = new ObjectMapper();

    public JsonNode json(String path)
    {
        try {
            return JSON.readTree(request("GET", path, "application/json"));
        }
        catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String request(String method, String path, String mediaType)
    {
        try {
            HttpURLConnection request = (HttpURLConnection) server.resolve(path).toURL().openConnection();
            request.setRequestMethod(method);
            request.setRequestProperty("X-Trino-User", TrinoSession.USER);
            request.setRequestProperty("Accept", mediaType);
            try (InputStream response = request.getInputStream()) {
                return new String(response.readAllBytes(), UTF_8);
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
