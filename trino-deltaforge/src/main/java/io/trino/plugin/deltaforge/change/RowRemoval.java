package io.trino.plugin.deltaforge.change;

import com.google.common.collect.Streams;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.write.CopyWriter;
import io.trino.plugin.deltaforge.write.CopyWriter.Remainder;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.connector.ConnectorSession;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes rows out of files: with a deletion vector where the table enables those, and else by copying the other rows.
 */
final class RowRemoval
{
    // Bounds the memory that vectors take before they are written, and the offsets in their file
    private static final long VECTOR_FILE_SIZE = 4 << 20;

    private final ConnectorSession session;
    private final ChangeHandle handle;
    private final TrinoFileSystem fileSystem;
    private final Writes writes;
    private final ChangedFiles files;
    private final CopyWriter copies;
    private final List<AddFile> removed = new ArrayList<>();
    private final List<AddFile> marked = new ArrayList<>();
    private final List<ChangedFile> toMark = new ArrayList<>();
    private long toMarkSize;
    private long copiedRows;

    RowRemoval(ConnectorSession session, ChangeHandle handle, TrinoFileSystem fileSystem, Writes writes, ChangedFiles files)
    {
        this.session = session;
        this.handle = handle;
        this.fileSystem = fileSystem;
        this.writes = writes;
        this.files = files;
        copies = writes.copyWriter(session, handle.target());
    }

    /**
     * @param feed gets the rows that are taken out
     */
    ChangeSet remove(Long2ObjectMap<RemovedRows> rowsByFile, Optional<FeedWriter> feed)
    {
        files.forEach(session, handle, rowsByFile, file -> {
            feed.ifPresent(writer -> {
                report(file, file.removed().deleted(), ChangeType.DELETE, writer);
                report(file, file.removed().updated(), ChangeType.UPDATE_PREIMAGE, writer);
            });
            removed.add(file.file().withStats(Optional.empty()));
            if (file.remainingRows() > 0 && handle.writesDeletionVectors()) {
                mark(file);
            }
            else if (file.remainingRows() > 0) {
                copy(file);
            }
        });
        writeVectors();
        return new ChangeSet(removed, marked, copies.finish(), List.of(), new RowCounts(0, 0, 0, copiedRows, 0));
    }

    void abort()
    {
        copies.abort();
        writes.discard(session, handle.location(), new ChangeSet(List.of(), marked, List.of(), List.of(), RowCounts.NONE).newFiles(handle.location()));
    }

    private void report(ChangedFile file, Roaring64NavigableMap positions, ChangeType type, FeedWriter feed)
    {
        List<ScanColumn> columns = ScanColumn.visibleColumns(handle.definition());
        Streams.forEachPair(file.rowGroups().stream(), file.byRowGroup(positions).stream(), (rowGroup, rows) -> {
            if (!rows.isEmpty()) {
                files.read(session, handle, file.file(), rowGroup, rows, columns, page -> {
                    // A few rows must not hold on to their whole batch
                    page.compact();
                    feed.append(page, type);
                });
            }
        });
    }

    private void mark(ChangedFile file)
    {
        toMark.add(file);
        toMarkSize += file.gone().getLongSizeInBytes();
        if (toMarkSize > VECTOR_FILE_SIZE) {
            writeVectors();
        }
    }

    private void writeVectors()
    {
        if (toMark.isEmpty()) {
            return;
        }
        List<DeletionVectorDescriptor> vectors = DeletionVectors.write(fileSystem, handle.location(), toMark.stream().map(ChangedFile::gone).toList());
        Streams.forEachPair(toMark.stream(), vectors.stream(), (file, vector) -> marked.add(file.file().withDeletionVector(vector, file.rowCount())));
        toMark.clear();
        toMarkSize = 0;
    }

    private void copy(ChangedFile file)
    {
        List<ScanColumn> columns = ScanColumn.storedColumns(handle.definition());
        List<Remainder> remainders = new ArrayList<>();
        Streams.forEachPair(file.rowGroups().stream(), file.byRowGroup(file.gone()).stream(), (rowGroup, kept) -> {
            kept.flip(0, rowGroup.rowCount());
            if (!kept.isEmpty()) {
                remainders.add(new Remainder(rowGroup, kept, consumer -> files.read(session, handle, file.file(), rowGroup, kept, columns, consumer)));
            }
        });
        copies.copy(file.file(), remainders);
        copiedRows += file.remainingRows();
    }
}
