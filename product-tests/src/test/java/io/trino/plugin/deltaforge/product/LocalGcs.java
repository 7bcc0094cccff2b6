package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.trino.plugin.deltaforge.product.local.Loopback;
import io.trino.plugin.deltaforge.product.local.StoreProxy;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * One bucket in memory, behind the calls of Google's JSON API that Trino's client makes. It shows that the client works
 * with the jars that we ship and sends the conditions that a commit needs. It cannot show how the real service answers.
 */
final class LocalGcs
        implements Closeable
{
    private static final JsonMapper JSON = new JsonMapper();
    private static final String BUCKET = "my-bucket";
    private static final String OBJECTS = "/storage/v1/b/" + BUCKET + "/o";
    private static final Pattern BATCHED_DELETE = Pattern.compile("DELETE \\S*" + OBJECTS + "/([^?\\s]+)");
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

    private final NavigableMap<String, Blob> blobs = new TreeMap<>();
    private final List<Upload> uploads = new ArrayList<>();
    private final HttpServer server;
    private final StoreProxy front;
    private final Path keyFile;
    private long generation;

    private record Blob(String name, byte[] content, long generation, Instant updated)
    {
        Map<String, String> describe()
        {
            String checksum = Base64.getEncoder().encodeToString(Ints.toByteArray(Hashing.crc32c().hashBytes(content).asInt()));
            return Map.of("bucket", BUCKET, "name", name, "size", String.valueOf(content.length), "generation", String.valueOf(generation), "updated", updated.toString(), "crc32c", checksum);
        }
    }

    private record Upload(String name, boolean onlyIfAbsent, byte[] content) {}

    private record Answer(int status, Headers headers, byte[] body)
    {
        static Answer json(int status, Object body)
                throws IOException
        {
            return new Answer(status, Headers.of("Content-Type", "application/json"), JSON.writeValueAsBytes(body));
        }

        static Answer error(int status)
                throws IOException
        {
            return json(status, Map.of("error", Map.of("code", status, "message", "Status " + status)));
        }
    }

    LocalGcs(Path directory)
            throws IOException, GeneralSecurityException
    {
        // With no executor the server takes one request at a time, which makes each atomic
        server = HttpServer.create(Loopback.address(0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Answer answer = answer(exchange);
                exchange.getResponseHeaders().putAll(answer.headers());
                exchange.sendResponseHeaders(answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
                exchange.getResponseBody().write(answer.body());
            }
        });
        server.start();
        front = new StoreProxy(Loopback.uri(server.getAddress().getPort()));

        String key = Base64.getEncoder().encodeToString(KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
        keyFile = Files.createDirectories(directory).resolve("key.json");
        JSON.writeValue(keyFile.toFile(), Map.of(
                "type", "service_account",
                "client_id", "1",
                "client_email", "test@localhost",
                "private_key_id", "1",
                "private_key", "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n".formatted(key),
                "token_uri", front.uri() + "/token"));
    }

    Map<String, String> catalogSettings()
    {
        return Map.of("gcs.endpoint", front.uri().toString(), "gcs.json-key-file-path", keyFile.toString());
    }

    StoreProxy front()
    {
        return front;
    }

    @Override
    public void close()
    {
        front.close();
        server.stop(0);
    }

    private Answer answer(HttpExchange exchange)
            throws IOException
    {
        Headers headers = exchange.getRequestHeaders();
        byte[] body = ("gzip".equals(headers.getFirst("Content-Encoding")) ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody()).readAllBytes();
        String path = exchange.getRequestURI().getPath();
        Map<String, String> query = Maps.transformValues(
                Splitter.on('&').omitEmptyStrings().withKeyValueSeparator(Splitter.on('=').limit(2)).split(nullToEmpty(exchange.getRequestURI().getRawQuery())),
                value -> URLDecoder.decode(value, UTF_8));
        if (path.equals("/token")) {
            return Answer.json(200, Map.of("access_token", "token", "expires_in", 3600));
        }
        if (path.startsWith("/batch/")) {
            return deleteAll(new String(body, UTF_8));
        }
        if (path.startsWith("/upload/")) {
            return query.containsKey("upload_id")
                    ? resume(Integer.parseInt(query.get("upload_id")), headers.getFirst("Content-Range"), body)
                    : upload(query, headers.getFirst("Content-Type"), body);
        }
        if (path.equals(OBJECTS)) {
            return list(query);
        }
        Blob blob = blobs.get(path.substring(path.indexOf(OBJECTS) + OBJECTS.length() + 1));
        if (blob == null || !query.getOrDefault("generation", String.valueOf(blob.generation())).equals(String.valueOf(blob.generation()))) {
            return Answer.error(404);
        }
        if (exchange.getRequestMethod().equals("DELETE")) {
            blobs.remove(blob.name());
            return new Answer(204, Headers.of(), new byte[0]);
        }
        return "media".equals(query.get("alt")) ? read(blob, nullToEmpty(headers.getFirst("Range"))) : Answer.json(200, blob.describe());
    }

    private Answer list(Map<String, String> query)
            throws IOException
    {
        String prefix = query.getOrDefault("prefix", "");
        List<Map<String, String>> items = new ArrayList<>();
        Set<String> directories = new TreeSet<>();
        blobs.tailMap(query.getOrDefault("startOffset", prefix)).values().stream().takeWhile(blob -> blob.name().startsWith(prefix)).forEach(blob -> {
            int slash = query.containsKey("delimiter") ? blob.name().indexOf('/', prefix.length()) : -1;
            if (slash < 0) {
                items.add(blob.describe());
            }
            else {
                directories.add(blob.name().substring(0, slash + 1));
            }
        });
        return Answer.json(200, Map.of("items", items, "prefixes", directories));
    }

    private static Answer read(Blob blob, String range)
            throws IOException
    {
        int size = blob.content().length;
        Matcher bounds = RANGE.matcher(range);
        if (!bounds.matches()) {
            return new Answer(200, Headers.of(), blob.content());
        }
        int start = Integer.parseInt(bounds.group(1));
        int end = bounds.group(2).isEmpty() ? size : (int) Math.min(size, Long.parseLong(bounds.group(2)) + 1);
        if (start >= size) {
            return Answer.error(416);
        }
        return new Answer(206, Headers.of("Content-Range", "bytes %s-%s/%s".formatted(start, end - 1, size)), Arrays.copyOfRange(blob.content(), start, end));
    }

    private Answer upload(Map<String, String> query, String contentType, byte[] body)
            throws IOException
    {
        boolean onlyIfAbsent = "0".equals(query.get("ifGenerationMatch"));
        if (query.get("uploadType").equals("resumable")) {
            uploads.add(new Upload(JSON.readTree(body).required("name").asText(), onlyIfAbsent, new byte[0]));
            return new Answer(200, Headers.of("Location", "%s/upload%s?upload_id=%s".formatted(front.uri(), OBJECTS, uploads.size() - 1)), new byte[0]);
        }
        // The description and then the content, each after headers of its own
        List<byte[]> parts = Splitter.on("--" + contentType.replaceFirst(".*boundary=\"?([^\"]*).*", "$1")).splitToList(new String(body, ISO_8859_1)).subList(1, 3).stream()
                .map(part -> part.substring(part.indexOf("\r\n\r\n") + 4, part.length() - 2).getBytes(ISO_8859_1))
                .toList();
        return store(new Upload(JSON.readTree(parts.getFirst()).required("name").asText(), onlyIfAbsent, parts.getLast()));
    }

    private Answer resume(int id, String contentRange, byte[] chunk)
            throws IOException
    {
        Upload before = uploads.get(id);
        Upload upload = new Upload(before.name(), before.onlyIfAbsent(), Bytes.concat(before.content(), chunk));
        uploads.set(id, upload);
        return contentRange.endsWith("/*") ? new Answer(308, Headers.of("Range", "bytes=0-" + (upload.content().length - 1)), new byte[0]) : store(upload);
    }

    private Answer store(Upload upload)
            throws IOException
    {
        if (upload.onlyIfAbsent() && blobs.containsKey(upload.name())) {
            return Answer.error(412);
        }
        generation++;
        Blob blob = new Blob(upload.name(), upload.content(), generation, Instant.ofEpochMilli(System.currentTimeMillis()));
        blobs.put(blob.name(), blob);
        return Answer.json(200, blob.describe());
    }

    private Answer deleteAll(String batch)
    {
        StringBuilder answers = new StringBuilder();
        BATCHED_DELETE.matcher(batch).results().forEach(request -> {
            blobs.remove(URI.create("/" + request.group(1)).getPath().substring(1));
            answers.append("--part\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 204 No Content\r\nContent-Length: 0\r\n\r\n\r\n");
        });
        return new Answer(200, Headers.of("Content-Type", "multipart/mixed; boundary=part"), (answers + "--part--\r\n").getBytes(UTF_8));
    }
}
