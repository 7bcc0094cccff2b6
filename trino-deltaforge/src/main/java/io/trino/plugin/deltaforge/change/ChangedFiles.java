package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.RowGroupOutline;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.scan.FileSelector;
import io.trino.plugin.deltaforge.scan.RowSelection;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.write.OrderedTasks;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Finds the files that {@link RowAddress}es name, and reads chosen rows from them. It works on any node, from that node's own cache of the log.
 */
final class ChangedFiles
{
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final ParquetFiles parquet;
    private final FileReader reader;
    private final WriterPool pool;

    @Inject
    ChangedFiles(TrinoFileSystemFactory fileSystems, TableLogs logs, ParquetFiles parquet, FileReader reader, WriterPool pool)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.parquet = requireNonNull(parquet, "parquet is null");
        this.reader = requireNonNull(reader, "reader is null");
        this.pool = requireNonNull(pool, "pool is null");
    }

    /**
     * Calls the consumer on this thread, once for each file.
     *
     * @param rowsByFile by the hash of the file
     */
    void forEach(ConnectorSession session, ChangeHandle handle, Long2ObjectMap<RemovedRows> rowsByFile, Consumer<ChangedFile> consumer)
    {
        if (rowsByFile.isEmpty()) {
            return;
        }
        TrinoFileSystem fileSystem = fileSystems.create(session);
        Location table = handle.location();
        Snapshot snapshot = logs.open(fileSystem, table).snapshotAt(handle.table().version());
        LongSet found = new LongOpenHashSet();
        try (OrderedTasks<ChangedFile> opening = pool.tasks(consumer)) {
            new FileSelector(snapshot, handle.table().filter()).select(List.of()).forEachOrdered(candidates -> {
                FileBatch batch = candidates.batch();
                int[] positions = Arrays.stream(candidates.positions()).filter(position -> rowsByFile.containsKey(hash(table, batch.file(position)))).toArray();
                for (AddFile file : positions.length == 0 ? List.<AddFile>of() : batch.filesWithStatistics(positions)) {
                    long hash = hash(table, file);
                    if (!found.add(hash)) {
                        throw new TrinoException(DELTAFORGE_INVALID_LOG, "Cannot tell the file %s from another live file of %s. Nothing was changed; optimize the table with mode => 'full'.".formatted(file.path(), handle.table().name()));
                    }
                    opening.submit(() -> open(fileSystem, table, file, rowsByFile.get(hash)));
                }
            });
            opening.drain();
        }
        if (found.size() < rowsByFile.size()) {
            throw new TrinoException(TRANSACTION_CONFLICT, "Table %s was replaced while this statement ran. Nothing was changed; retry the statement.".formatted(handle.table().name()));
        }
    }

    /**
     * Gives some live rows of a row group, in order and in stored types. Other rows are decoded only where they share a batch with those.
     *
     * @param wanted counted from the start of the row group
     */
    void read(ConnectorSession session, ChangeHandle handle, AddFile file, RowGroupOutline rowGroup, BitSet wanted, List<ScanColumn> columns, Consumer<Page> consumer)
    {
        FileRange range = new FileRange(handle.target().location(), handle.definition().mappingMode(), file, rowGroup.start(), 1);
        List<ScanColumn> withPosition = ImmutableList.<ScanColumn>builder().addAll(columns).add(ScanColumn.ROW_POSITION).build();
        int[] channels = IntStream.range(0, columns.size()).toArray();
        try (ConnectorPageSource source = reader.open(session, range, withPosition, MemoryContext.NO_LIMIT)) {
            while (!source.isFinished()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("The statement was cancelled");
                }
                SourcePage page = source.getNextSourcePage();
                if (page != null && RowSelection.keep(page, columns.size(), row -> wanted.get(toIntExact(row - rowGroup.firstRow())))) {
                    consumer.accept(page.getColumns(channels));
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ChangedFile open(TrinoFileSystem fileSystem, Location table, AddFile file, RemovedRows removed)
    {
        Roaring64NavigableMap gone = file.deletionVector().map(vector -> DeletionVectors.read(fileSystem, table, vector)).orElseGet(Roaring64NavigableMap::new);
        gone.or(removed.deleted());
        gone.or(removed.updated());
        ChangedFile changed = new ChangedFile(file, parquet.outline(file.open(fileSystem, table)), removed, gone);
        if (gone.last() >= changed.rowCount()) {
            throw new TrinoException(DELTAFORGE_BAD_DATA, "The deletion vector of %s is damaged: it names row %s, and the file has %s rows".formatted(file.location(table), gone.last(), changed.rowCount()));
        }
        return changed;
    }

    private static long hash(Location table, AddFile file)
    {
        return RowAddress.fileHash(utf8Slice(file.location(table).toString()));
    }
}
