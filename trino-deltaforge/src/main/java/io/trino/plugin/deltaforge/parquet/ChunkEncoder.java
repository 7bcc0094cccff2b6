package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import io.airlift.slice.Slice;
import io.trino.spi.block.ValueBlock;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;

import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Writes the pages of one column chunk.
 */
final class ChunkEncoder
{
    private static final int MAX_PAGE_SIZE = 1 << 20;
    private static final Compressor ZSTD = ZstdCompressor.create();

    private final ColumnDescriptor column;
    private final ParquetCodec codec;
    private final Slots slots;
    private final Workspace workspace;
    private final ChunkValues values;
    private final ChunkStatistics statistics;
    private final ByteSink output;
    private final List<PageLocation> pages = new ArrayList<>();
    private final Map<Encoding, Integer> pagesByEncoding = new EnumMap<>(Encoding.class);

    private long uncompressedSize;
    private int nextRow;
    private int nextEntry;
    private int nextValue;

    ChunkEncoder(ColumnDescriptor column, ParquetCodec codec, Slots slots, ValueBlock block, Workspace workspace)
    {
        this.column = column;
        this.codec = codec;
        this.slots = slots;
        this.workspace = workspace;
        values = ChunkValues.gather(column.getPrimitiveType(), block, slots.valuePositions(), slots.valueCount(0, slots.count()), workspace);
        statistics = new ChunkStatistics(column.getPrimitiveType());
        output = workspace.emptyChunk();
    }

    EncodedChunk encode(int[] pageRowCounts)
            throws IOException
    {
        if (values.dictionary().isPresent()) {
            ChunkDictionary dictionary = values.dictionary().orElseThrow();
            writePage(new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)), dictionary.entries());
        }
        for (int rows : pageRowCounts) {
            writeRows(rows);
        }
        return new EncodedChunk(wrappedBuffer(output.toByteArray()), metadata(), pages, serializedColumnIndex());
    }

    ChunkStatistics statistics()
    {
        return statistics;
    }

    private void writeRows(int rows)
            throws IOException
    {
        if (rows == 0) {
            return;
        }
        int entryEnd = slots.skipRows(nextEntry, rows);
        int entryCount = entryEnd - nextEntry;
        int valueCount = slots.valueCount(nextEntry, entryEnd);
        int valueEnd = nextValue + valueCount;
        if (rows > 1 && values.size(nextValue, valueEnd) + entryCount > MAX_PAGE_SIZE) {
            writeRows(rows / 2);
            writeRows(rows - rows / 2);
            return;
        }

        ByteSink page = workspace.emptyPage();
        slots.writeLevels(nextEntry, entryEnd, workspace, page);
        Encoding encoding = writeValues(valueEnd, page);
        statistics.addPage(values, nextValue, valueEnd, entryCount - valueCount);

        int start = output.size();
        writePage(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(new DataPageHeader(entryCount, encoding, Encoding.RLE, Encoding.RLE)), page);
        pages.add(new PageLocation(start, output.size() - start, nextRow));
        pagesByEncoding.merge(encoding, 1, Integer::sum);
        nextRow += rows;
        nextEntry = entryEnd;
        nextValue = valueEnd;
    }

    private Encoding writeValues(int valueEnd, ByteSink page)
    {
        if (values.dictionary().isPresent()) {
            return values.dictionary().orElseThrow().writeIds(nextValue, valueEnd, page);
        }
        return nextValue == valueEnd ? Encoding.PLAIN : values.write(nextValue, valueEnd, page);
    }

    private void writePage(PageHeader header, ByteSink body)
            throws IOException
    {
        ByteSink stored = switch (codec) {
            case NONE -> body;
            case SNAPPY -> compress(SnappyCompressor.create(), body);
            case ZSTD -> compress(ZSTD, body);
            case GZIP -> gzip(body);
        };
        int start = output.size();
        Util.writePageHeader(header.setUncompressed_page_size(body.size()).setCompressed_page_size(stored.size()).setCrc(Checksums.of(stored.asSlice())), output);
        uncompressedSize += output.size() - start + body.size();
        output.write(stored);
    }

    private ByteSink compress(Compressor compressor, ByteSink body)
    {
        ByteSink compressed = workspace.emptyCompressed();
        int capacity = compressor.maxCompressedLength(body.size());
        compressed.setSize(compressor.compress(body.array(), 0, body.size(), compressed.reserve(capacity), 0, capacity));
        return compressed;
    }

    private ByteSink gzip(ByteSink body)
            throws IOException
    {
        ByteSink compressed = workspace.emptyCompressed();
        try (OutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write(body.array(), 0, body.size());
        }
        return compressed;
    }

    private ColumnMetaData metadata()
    {
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        List<PageEncodingStats> pageCounts = new ArrayList<>();
        ColumnMetaData metadata = new ColumnMetaData().setStatistics(statistics.footerStatistics());
        if (values.dictionary().isPresent()) {
            metadata.setDictionary_page_offset(0);
            // The reader holds the dictionary's header against this
            metadata.getStatistics().setDistinct_count(values.dictionary().orElseThrow().size());
            pageCounts.add(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
        }
        pagesByEncoding.forEach((encoding, count) -> pageCounts.add(new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
        pageCounts.forEach(count -> encodings.add(count.getEncoding()));
        return metadata.setType(WriteSchema.physicalType(column.getPrimitiveType()))
                .setPath_in_schema(ImmutableList.copyOf(column.getPath()))
                .setCodec(codec.format())
                .setEncodings(ImmutableList.copyOf(encodings))
                .setEncoding_stats(pageCounts)
                .setNum_values(slots.count())
                .setTotal_uncompressed_size(uncompressedSize)
                .setTotal_compressed_size(output.size())
                .setData_page_offset(pages.getFirst().getOffset());
    }

    private Optional<Slice> serializedColumnIndex()
            throws IOException
    {
        Optional<ColumnIndex> index = statistics.columnIndex();
        if (index.isEmpty()) {
            return Optional.empty();
        }
        ByteSink bytes = workspace.emptyPage();
        Util.writeColumnIndex(index.orElseThrow(), bytes);
        return Optional.of(wrappedBuffer(bytes.toByteArray()));
    }
}
