package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import io.airlift.slice.Slice;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.DiskRange;
import io.trino.parquet.reader.ChunkedInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import shaded.parquet.org.apache.thrift.TBase;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.comparingInt;

/**
 * A row group of a file that is being read. Its page indexes are loaded when first needed.
 */
final class FileRowGroup
{
    private final FileSource source;
    private final RowGroup metadata;
    private final long firstRow;
    private final boolean sealed;
    private final Map<Integer, List<PageLocation>> pages = new HashMap<>();

    FileRowGroup(FileSource source, RowGroup metadata, long firstRow, boolean sealed)
    {
        this.source = source;
        this.metadata = metadata;
        this.firstRow = firstRow;
        this.sealed = sealed;
    }

    /**
     * Whether the file is one of ours, with {@link Checksums} on its footer and its page indexes.
     */
    boolean isSealed()
    {
        return sealed;
    }

    DiskRange range(long offset, long length)
    {
        return source.range(offset, length);
    }

    long firstRow()
    {
        return firstRow;
    }

    int rowCount()
    {
        return toIntExact(metadata.getNum_rows());
    }

    ColumnMetaData chunk(int leaf)
    {
        ColumnChunk chunk = metadata.getColumns().get(leaf);
        checkArgument(!chunk.isSetCrypto_metadata(), "Encrypted columns are not supported");
        return chunk.getMeta_data();
    }

    long start(int leaf)
    {
        // Writers without a dictionary leave its offset unset or zero
        ColumnMetaData chunk = chunk(leaf);
        return chunk.getDictionary_page_offset() > 0 ? min(chunk.getDictionary_page_offset(), chunk.getData_page_offset()) : chunk.getData_page_offset();
    }

    boolean isAllDictionary(int leaf)
    {
        ColumnMetaData chunk = chunk(leaf);
        return chunk.isSetEncoding_stats()
                && chunk.getEncoding_stats().stream().anyMatch(count -> count.getPage_type() == PageType.DICTIONARY_PAGE)
                && chunk.getEncoding_stats().stream().allMatch(count -> count.getPage_type() == PageType.DICTIONARY_PAGE || count.getEncoding() == Encoding.RLE_DICTIONARY || count.getEncoding() == Encoding.PLAIN_DICTIONARY);
    }

    Optional<ColumnIndex> columnIndex(int leaf)
            throws IOException
    {
        ColumnChunk chunk = metadata.getColumns().get(leaf);
        if (!chunk.isSetColumn_index_offset()) {
            return Optional.empty();
        }
        DiskRange range = indexRange(chunk.getColumn_index_offset(), chunk.getColumn_index_length());
        return Optional.of(readIndex(new ColumnIndex(), source.readFully(range.offset(), toIntExact(range.length()))));
    }

    /**
     * Loads the offset indexes of some leaves with as few reads as can be.
     */
    void loadPages(List<Integer> leaves)
            throws IOException
    {
        ListMultimap<Integer, DiskRange> ranges = ArrayListMultimap.create();
        for (int leaf : leaves) {
            ColumnChunk chunk = metadata.getColumns().get(leaf);
            if (pages.putIfAbsent(leaf, ImmutableList.of()) == null && chunk.isSetOffset_index_offset()) {
                ranges.put(leaf, indexRange(chunk.getOffset_index_offset(), chunk.getOffset_index_length()));
            }
        }
        for (Map.Entry<Integer, ChunkedInputStream> index : source.planRead(ranges, AggregatedMemoryContext.newSimpleAggregatedMemoryContext()).entrySet()) {
            Slice bytes = index.getValue().getSlice(toIntExact(ranges.get(index.getKey()).getFirst().length()));
            List<PageLocation> locations = readIndex(new OffsetIndex(), bytes).getPage_locations();
            if (isOrdered(locations)) {
                pages.put(index.getKey(), locations);
            }
        }
    }

    /**
     * Empty if the file does not say where the pages are.
     */
    List<PageLocation> pages(int leaf)
            throws IOException
    {
        loadPages(ImmutableList.of(leaf));
        return pages.get(leaf);
    }

    /**
     * The first row of a page, or the end of the last one.
     */
    int pageStart(List<PageLocation> locations, int page)
    {
        return page == locations.size() ? rowCount() : toIntExact(locations.get(page).getFirst_row_index());
    }

    RowGroupOutline outline()
            throws IOException
    {
        // Large values split a column's pages further, so the one with the fewest shows where the writer meant them to end
        List<ColumnChunk> chunks = metadata.getColumns();
        List<PageLocation> locations = pages(IntStream.range(0, chunks.size()).boxed().min(comparingInt(leaf -> chunks.get(leaf).getOffset_index_length())).orElseThrow());
        List<Integer> pageEnds = IntStream.rangeClosed(1, locations.size()).mapToObj(page -> pageStart(locations, page)).toList();
        return new RowGroupOutline(start(0), firstRow, rowCount(), metadata.getTotal_byte_size(), pageEnds);
    }

    private DiskRange indexRange(long offset, long length)
    {
        return range(offset, sealed ? length + Integer.BYTES : length);
    }

    private <T extends TBase<?, ?>> T readIndex(T index, Slice bytes)
    {
        Slice content = sealed ? Checksums.verified(bytes, "a page index") : bytes;
        return BoundedThrift.read(index, "a page index", content.getInput(), content.length());
    }

    private boolean isOrdered(List<PageLocation> locations)
    {
        return pageStart(locations, 0) == 0 && IntStream.range(0, locations.size()).allMatch(page -> pageStart(locations, page) < pageStart(locations, page + 1));
    }
}
