package io.trino.plugin.deltaforge.log;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.Workers.Pipeline;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ApplicationTransaction;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.parquet.EncodedRowGroup;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.parquet.ParquetCodec;
import io.trino.plugin.deltaforge.parquet.ParquetFileWriter;
import io.trino.plugin.deltaforge.parquet.RowGroupEncoder;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.UUID.randomUUID;

/**
 * Writes a classic checkpoint, which is legal on every table. Rows stream from the log to the file, a few row groups at a time.
 */
final class CheckpointWriter
{
    private static final long ROW_GROUP_BYTES = 16 * 1024 * 1024;
    private static final int TOMBSTONES_PER_PAGE = 4096;

    private final LogStorage storage;
    private final Snapshot snapshot;
    private final CheckpointRows rows;
    private final RowGroupEncoder encoder;
    private final long now = System.currentTimeMillis();
    private final List<Page> pending = new ArrayList<>();

    private long pendingBytes;
    private long actionCount;
    private long fileCount;

    CheckpointWriter(LogStorage storage, Snapshot snapshot)
    {
        this.storage = storage;
        this.snapshot = snapshot;
        rows = new CheckpointRows(snapshot.definition());
        encoder = storage.parquet().encoder(rows.columns(), ParquetCodec.SNAPPY);
    }

    void write()
    {
        Location target = storage.directory().appendPath(LogStorage.versionName(snapshot.version()) + ".checkpoint.parquet");
        // Readers may be loading columns from it, by row position
        if (storage.exists(target)) {
            return;
        }
        TrinoFileSystem fileSystem = storage.fileSystem();
        try {
            // An object appears, whole, when its stream is closed. After a failure the stream is left open.
            long size = ObjectStore.holds(target) ? writeTo(fileSystem.newOutputFile(target).create()) : writeAndRename(fileSystem, target);
            String hint = JsonNodeFactory.instance.objectNode()
                    .put("version", snapshot.version())
                    .put("size", actionCount)
                    .put("sizeInBytes", size)
                    .put("numOfAddFiles", fileCount)
                    .toString();
            fileSystem.newOutputFile(storage.hintLocation()).createOrOverwrite(hint.getBytes(UTF_8));
        }
        catch (IOException | RuntimeException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot write checkpoint %s: %s".formatted(target, e.getMessage()), e);
        }
    }

    private long writeAndRename(TrinoFileSystem fileSystem, Location target)
            throws IOException
    {
        Location temporary = target.sibling(".%s.%s.tmp".formatted(target.fileName(), randomUUID()));
        try (Closeable _ = () -> fileSystem.deleteFile(temporary); OutputStream output = fileSystem.newOutputFile(temporary).create()) {
            long size = writeTo(output);
            fileSystem.renameFile(temporary, target);
            return size;
        }
    }

    /**
     * Closes the stream only once the file is complete.
     */
    private long writeTo(OutputStream output)
            throws IOException
    {
        ParquetFileWriter writer = new ParquetFileWriter(output, encoder);
        Pipeline<EncodedRowGroup> encoding = storage.workers().pipeline(rowGroup -> append(writer, rowGroup));
        // In a row group of their own, so that a reader finds the definition without passing the files
        add(encoding, rows.ofActions(tableActions()));
        flush(encoding);
        addFiles(encoding);
        addTombstones(encoding);
        flush(encoding);
        encoding.finish();
        return writer.finish().size();
    }

    private List<Action> tableActions()
    {
        TableActions table = snapshot.actions();
        List<Action> actions = new ArrayList<>(List.of(snapshot.definition().protocol(), snapshot.definition().metadata()));
        actions.addAll(table.domains().values());
        table.transactions().values().stream().filter(this::isRetained).forEach(actions::add);
        return actions;
    }

    private boolean isRetained(ApplicationTransaction transaction)
    {
        return snapshot.definition().properties().transactionRetention()
                .map(retention -> transaction.lastUpdated().orElse(Long.MIN_VALUE) > now - retention.toMillis())
                .orElse(true);
    }

    private void addFiles(Pipeline<EncodedRowGroup> encoding)
    {
        Pipeline<Page> converting = storage.workers().pipeline(page -> add(encoding, page));
        snapshot.files(List.of()).forEach(batch -> batch.readWithStatistics(CheckpointRows.COPIED_FIELDS, (page, first) -> {
            int[] live = IntStream.range(0, page.getPositionCount()).filter(row -> batch.isLive(first + row)).toArray();
            if (live.length > 0) {
                fileCount += live.length;
                converting.submit(() -> rows.ofFiles(
                        live.length == page.getPositionCount() ? page : page.copyPositions(live, 0, live.length),
                        Arrays.stream(live).mapToObj(row -> batch.partitionValues(first + row)).toList()));
            }
        }));
        converting.finish();
    }

    private void addTombstones(Pipeline<EncodedRowGroup> encoding)
    {
        TableProperties properties = snapshot.definition().properties();
        long cutoff = now - properties.deletedFileRetention().toMillis();
        List<Action> tombstones = new ArrayList<>();
        snapshot.forEachTombstone(tombstone -> {
            if (tombstone.deletionTimestamp().orElse(0) > cutoff) {
                tombstones.add(tombstone.withoutDataChange());
            }
            if (tombstones.size() == TOMBSTONES_PER_PAGE) {
                add(encoding, rows.ofActions(tombstones));
                tombstones.clear();
            }
        });
        add(encoding, rows.ofActions(tombstones));
    }

    private void add(Pipeline<EncodedRowGroup> encoding, Page page)
    {
        if (page.getPositionCount() == 0) {
            return;
        }
        pending.add(page);
        pendingBytes += page.getSizeInBytes();
        actionCount += page.getPositionCount();
        if (pendingBytes >= ROW_GROUP_BYTES) {
            flush(encoding);
        }
    }

    private void flush(Pipeline<EncodedRowGroup> encoding)
    {
        if (pending.isEmpty()) {
            return;
        }
        List<Page> pages = List.copyOf(pending);
        pending.clear();
        pendingBytes = 0;
        encoding.submit(() -> encoder.encode(Pages.concat(rows.types(), pages), new int[0]));
    }

    private static void append(ParquetFileWriter writer, EncodedRowGroup rowGroup)
    {
        try {
            writer.append(rowGroup);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
