package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.optimize.FileSampler;
import io.trino.plugin.deltaforge.optimize.TableLayout;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.connector.ConnectorSession;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Some columns of rows that were drawn evenly from a table, and the table's files.
 */
record TableSample(Snapshot snapshot, List<FileBatch> files, long tableRows, long tableSize, List<ColumnSample> columns)
{
    private static final int ROWS = 1 << 17;
    private static final int MAX_FILES = 512;
    // The sampler reads more of a table that is to be cut into more cells
    private static final int EFFORT_IN_CELLS = 8;

    static TableSample read(ConnectorSession session, Snapshot snapshot, FileSampler sampler, List<FieldPath> columns)
    {
        List<FileBatch> batches = snapshot.files(columns).toList();
        long stride = Math.max(1, Math.ceilDiv(batches.stream().mapToLong(FileBatch::liveCount).sum(), MAX_FILES));
        List<AddFile> opened = new ArrayList<>();
        long openedRows = 0;
        long tableRows = 0;
        long tableSize = 0;
        long number = 0;
        for (FileBatch batch : batches) {
            for (int position : batch.livePositions()) {
                long rows = TableLayout.estimateLiveRows(batch, position);
                tableRows += rows;
                tableSize += batch.size(position);
                if (number++ % stride == 0) {
                    opened.add(batch.file(position));
                    openedRows += rows;
                }
            }
        }
        if (columns.isEmpty() || openedRows == 0) {
            return new TableSample(snapshot, batches, tableRows, tableSize, ImmutableList.of());
        }
        Keys rows = sampler.sample(session, snapshot, columns, opened, openedRows, ROWS, EFFORT_IN_CELLS).sample(ROWS);
        return new TableSample(snapshot, batches, tableRows, tableSize, IntStream.range(0, rows.rowCount() == 0 ? 0 : columns.size())
                .mapToObj(channel -> new ColumnSample(columns.get(channel), rows.types().get(channel), rows.columns().getBlock(channel)))
                .toList());
    }

    boolean isEmpty()
    {
        return columns.isEmpty();
    }

    int rowCount()
    {
        return columns.getFirst().ranks().length;
    }

    Optional<ColumnSample> column(List<String> physicalNames)
    {
        return columns.stream().filter(column -> column.path().physicalNames().equals(physicalNames)).findFirst();
    }
}
