package io.trino.plugin.deltaforge.product.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A table's JSON commits, read and written with no help from either engine.
 */
public record DeltaLog(Path table)
{
    private static final ObjectMapper JSON = new ObjectMapper();

    public Path directory()
    {
        return table.resolve("_delta_log");
    }

    public Path file(long version, String extension)
    {
        return directory().resolve("%020d.%s".formatted(version, extension));
    }

    public long version()
    {
        try (Stream<Path> files = Files.list(directory())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("\\d+\\.json"))
                    .mapToLong(name -> Long.parseLong(name.substring(0, name.indexOf('.'))))
                    .max()
                    .orElseThrow();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The bodies of a commit's actions of one kind, such as {@code add}.
     */
    public List<JsonNode> actions(long version, String kind)
    {
        try (MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(file(version, "json").toFile())) {
            return lines.readAll().stream().map(line -> line.get(kind)).filter(Objects::nonNull).toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Takes the table back in time. It must not have been vacuumed.
     */
    public void dropVersionsAfter(long version)
            throws IOException
    {
        for (long later = version(); later > version; later--) {
            Files.delete(file(later, "json"));
            Files.deleteIfExists(file(later, "checkpoint.parquet"));
        }
        Files.deleteIfExists(directory().resolve("_last_checkpoint"));
    }

    public long appendedBytes(long firstVersion)
    {
        return size(actionsFrom(firstVersion, "add").filter(add -> add.required("dataChange").asBoolean()));
    }

    public long rewrittenBytes(long firstVersion)
    {
        return size(actionsFrom(firstVersion, "remove"));
    }

    /**
     * Needs every commit from the first.
     */
    public List<JsonNode> liveFiles()
    {
        Map<String, JsonNode> files = new HashMap<>();
        long latest = version();
        for (long version = 0; version <= latest; version++) {
            actions(version, "remove").forEach(remove -> files.remove(remove.required("path").asText()));
            actions(version, "add").forEach(add -> files.put(add.required("path").asText(), add));
        }
        return List.copyOf(files.values());
    }

    public long liveBytes()
    {
        return size(liveFiles().stream());
    }

    public void commit(Stream<JsonNode> adds)
            throws IOException
    {
        try (Writer writer = Files.newBufferedWriter(file(version() + 1, "json"))) {
            for (JsonNode add : (Iterable<JsonNode>) adds::iterator) {
                writer.write(JSON.writeValueAsString(Map.of("add", add)) + "\n");
            }
        }
    }

    private Stream<JsonNode> actionsFrom(long firstVersion, String kind)
    {
        return LongStream.rangeClosed(firstVersion, version()).boxed().flatMap(version -> actions(version, kind).stream());
    }

    private static long size(Stream<JsonNode> files)
    {
        return files.mapToLong(file -> file.required("size").asLong()).sum();
    }
}
