package io.trino.plugin.deltaforge.parquet;

import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.Page;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.min;

/**
 * Does all the work of writing a row group except the I/O. Many threads may share one encoder.
 * It keeps the buffers of each concurrent call, about 20 bytes a row plus the largest chunk, for the next.
 */
public final class RowGroupEncoder
{
    private static final int DEFAULT_PAGE_ROWS = 16_384;

    private final DeltaStruct columns;
    private final ParquetCodec codec;
    private final MessageType schema;
    private final List<ColumnDescriptor> leaves;
    private final Queue<Workspace> idleWorkspaces = new ConcurrentLinkedQueue<>();

    RowGroupEncoder(DeltaStruct columns, ParquetCodec codec)
    {
        this.columns = columns;
        this.codec = codec;
        schema = WriteSchema.messageType(columns);
        leaves = schema.getColumns();
    }

    /**
     * @param rows at least one row, with a block of the stored type for each column
     * @param pageRowCounts the rows of each page, or none to leave the choice to the encoder. A page that would be huge is split further.
     */
    public EncodedRowGroup encode(Page rows, int[] pageRowCounts)
    {
        int rowCount = rows.getPositionCount();
        int[] pages = pageRowCounts.length > 0 ? pageRowCounts : defaultPages(rowCount);
        checkArgument(rowCount > 0, "A row group needs at least one row");
        checkArgument(rows.getChannelCount() == columns.fields().size(), "Expected %s columns, but got %s", columns.fields().size(), rows.getChannelCount());
        checkArgument(IntStream.of(pages).allMatch(count -> count >= 0) && IntStream.of(pages).sum() == rowCount, "Pages do not add up to %s rows", rowCount);

        Workspace workspace = Optional.ofNullable(idleWorkspaces.poll()).orElseGet(Workspace::new);
        try {
            return new RowShredder(leaves, codec, pages, workspace).encode(columns, rows);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        finally {
            idleWorkspaces.add(workspace);
        }
    }

    private static int[] defaultPages(int rowCount)
    {
        return IntStream.range(0, Math.ceilDiv(rowCount, DEFAULT_PAGE_ROWS))
                .map(page -> min(DEFAULT_PAGE_ROWS, rowCount - page * DEFAULT_PAGE_ROWS))
                .toArray();
    }

    DeltaStruct columns()
    {
        return columns;
    }

    MessageType schema()
    {
        return schema;
    }
}
