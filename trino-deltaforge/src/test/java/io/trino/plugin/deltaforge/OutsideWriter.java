package io.trino.plugin.deltaforge;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.LogConfig;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ParquetReaderConfig;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.testing.QueryRunner;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.tableDirectory;

/**
 * Changes a table behind the server's back, in ways that no statement offers.
 */
public final class OutsideWriter
{
    private static final Operation WRITE = new Operation("WRITE", Map.of(), Map.of());

    private final Path directory;
    private final TrinoFileSystem fileSystem;
    private final Location location;
    private final TableLog log;

    public OutsideWriter(QueryRunner runner, String table)
    {
        directory = tableDirectory(runner, table);
        fileSystem = new DiskFileSystem(directory);
        location = Location.of("file://" + directory);
        log = new TableLogs(new ParquetFiles(new ParquetReaderConfig()), new LogConfig()).open(fileSystem, location);
    }

    public Path directory()
    {
        return directory;
    }

    public Snapshot latest()
    {
        return log.latest();
    }

    /**
     * In the order in which they were added.
     */
    public List<AddFile> files()
    {
        return latest().files(List.of()).flatMap(batch -> batch.filesWithStatistics(batch.livePositions()).stream()).toList();
    }

    public void configure(String key, String value)
    {
        Snapshot snapshot = latest();
        snapshot.newTransaction(WriteKind.METADATA).setDefinition(snapshot.definition().withConfiguration(Map.of(key, value))).commit(WRITE).versionOrThrow();
    }

    public void replace(List<AddFile> removed, List<AddFile> added)
    {
        latest().newTransaction(WriteKind.UPDATE).remove(removed).add(added).commit(WRITE).versionOrThrow();
    }

    /**
     * Gives each file a deletion vector of these rows. The vectors share one file.
     */
    public void deleteRows(List<AddFile> files, long... positions)
    {
        List<DeletionVectorDescriptor> vectors = DeletionVectors.write(fileSystem, location, files.stream().map(_ -> Roaring64NavigableMap.bitmapOf(positions)).toList());
        replace(files, IntStream.range(0, files.size()).mapToObj(index -> files.get(index).withDeletionVector(vectors.get(index), files.get(index).recordCount().orElseThrow())).toList());
    }

    /**
     * Writes the next commit without any check.
     */
    public void commit(List<? extends Action> actions)
    {
        try {
            Files.write(directory.resolve("_delta_log/%020d.json".formatted(latest().version() + 1)), ActionJson.write(List.copyOf(actions)));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void createFile(String relativePath)
            throws IOException
    {
        Files.createDirectories(directory.resolve(relativePath).getParent());
        Files.writeString(directory.resolve(relativePath), "content");
    }

    /**
     * Moves the time of every file back, the log's included.
     */
    public void age(Duration age)
            throws IOException
    {
        for (String file : TableDirectories.files(directory)) {
            Instant modified = Files.getLastModifiedTime(directory.resolve(file)).toInstant();
            Files.setLastModifiedTime(directory.resolve(file), FileTime.from(modified.minus(age)));
        }
    }
}
