package io.trino.plugin.deltaforge.parquet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ColumnChunk;
import io.trino.parquet.reader.ColumnReader;
import io.trino.parquet.reader.ColumnReaderFactory;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageLocation;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Reads one column of a file. The decoder is given only the pages that hold selected rows and knows nothing of the gaps,
 * so row numbers are kept here alone.
 */
final class LeafReader
        implements FieldReader
{
    private final int leaf;
    private final FileField field;
    private final PrimitiveField decoded;
    private final ValueConversion conversion;

    private BitSet loadedRows;
    // Empty if the whole chunk is loaded
    private Optional<int[]> loadedPageRows;
    private int nextRow;
    private Supplier<ColumnReader> decoder;

    LeafReader(FileField field, ValueConversion conversion)
    {
        leaf = field.firstLeaf();
        this.field = field;
        decoded = new PrimitiveField(conversion.fileType(), field.isRequired(), field.descriptor(), leaf);
        this.conversion = conversion;
    }

    int leaf()
    {
        return leaf;
    }

    /**
     * Moves to a row group.
     *
     * @return the bytes to pass to {@link #open}
     */
    List<DiskRange> select(FileRowGroup rowGroup, BitSet rows)
            throws IOException
    {
        nextRow = 0;
        loadedRows = new BitSet();
        List<PageLocation> pages = pages(rowGroup, rows);
        int[] selected = selectedPages(rowGroup, pages, rows);
        loadedPageRows = pages.isEmpty()
                ? Optional.empty()
                : Optional.of(IntStream.of(selected).map(page -> rowGroup.pageStart(pages, page + 1) - rowGroup.pageStart(pages, page)).toArray());
        for (int page : selected) {
            loadedRows.set(rowGroup.pageStart(pages, page), rowGroup.pageStart(pages, page + 1));
        }
        return ranges(rowGroup, rows);
    }

    /**
     * The bytes that hold these rows.
     */
    List<DiskRange> ranges(FileRowGroup rowGroup, BitSet rows)
            throws IOException
    {
        long start = rowGroup.start(leaf);
        DiskRange chunk = rowGroup.range(start, rowGroup.chunk(leaf).getTotal_compressed_size());
        List<PageLocation> pages = pages(rowGroup, rows);
        if (pages.isEmpty()) {
            return ImmutableList.of(chunk);
        }

        List<DiskRange> ranges = new ArrayList<>();
        if (start < pages.getFirst().getOffset()) {
            // The dictionary
            ranges.add(rowGroup.range(start, pages.getFirst().getOffset() - start));
        }
        for (int page : selectedPages(rowGroup, pages, rows)) {
            DiskRange range = rowGroup.range(pages.get(page).getOffset(), pages.get(page).getCompressed_page_size());
            ranges.add(!ranges.isEmpty() && ranges.getLast().end() == range.offset() ? ranges.removeLast().span(range) : range);
        }
        return ImmutableList.copyOf(ranges);
    }

    /**
     * Empty if the whole chunk is read.
     */
    private List<PageLocation> pages(FileRowGroup rowGroup, BitSet rows)
            throws IOException
    {
        return rows.nextClearBit(0) < rowGroup.rowCount() ? rowGroup.pages(leaf) : ImmutableList.of();
    }

    private static int[] selectedPages(FileRowGroup rowGroup, List<PageLocation> pages, BitSet rows)
    {
        return IntStream.range(0, pages.size())
                .filter(page -> !rows.get(rowGroup.pageStart(pages, page), rowGroup.pageStart(pages, page + 1)).isEmpty())
                .toArray();
    }

    /**
     * Nothing is read or decoded until a row is asked for.
     */
    void open(ParquetDataSourceId file, FileRowGroup rowGroup, ChunkedInputStream bytes, ParquetReaderOptions options, AggregatedMemoryContext memory)
    {
        decoder = Suppliers.memoize(() -> {
            ColumnMetaData chunk = rowGroup.chunk(leaf);
            boolean hasNoNulls = !options.isIgnoreStatistics() && chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count() && chunk.getStatistics().getNull_count() == 0;
            ColumnReader reader = new ColumnReaderFactory(DateTimeZone.UTC, options).create(decoded, memory);
            reader.setPageReader(new ChunkPages(rowGroup, field, bytes, loadedPageRows).toReader(file, hasNoNulls), Optional.empty());
            return reader;
        });
    }

    @Override
    public ColumnChunk read(int firstRow, int rowCount)
    {
        ColumnReader reader = decoder.get();
        // Rows that are prepared but never read are skipped
        reader.prepareNextRead(loadedPageRows.isEmpty() ? firstRow - nextRow : loadedRows.get(nextRow, firstRow).cardinality());
        reader.prepareNextRead(rowCount);
        nextRow = firstRow + rowCount;
        ColumnChunk chunk = reader.readPrimitive();
        return new ColumnChunk(conversion.function().apply(chunk.getBlock()), chunk.getDefinitionLevels(), chunk.getRepetitionLevels());
    }
}
