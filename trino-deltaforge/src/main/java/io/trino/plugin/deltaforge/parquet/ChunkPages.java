package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.airlift.slice.Slice;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.DataPageV2;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetEncoding;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.parquet.ParquetMetadataConverter.getEncoding;
import static io.trino.parquet.ParquetTypeUtils.getParquetEncoding;
import static java.lang.Math.max;

/**
 * The still compressed pages of a column chunk. Unlike Trino's own iterator this checks their CRCs, without which a flipped
 * bit would become a wrong value. No CRC covers a page's header, so that is held against the footer and the offset index.
 */
final class ChunkPages
        extends AbstractIterator<Page>
{
    // Not all writers get the chunk's uncompressed size right
    private static final int PLAUSIBLE_PAGE_SIZE = 64 << 20;

    private final FileRowGroup rowGroup;
    private final FileField field;
    private final ColumnMetaData chunk;
    private final ChunkedInputStream input;
    private final Optional<int[]> pageRows;
    private int dataPages;
    private long values;
    private boolean checksummed;

    /**
     * @param pageRows the rows of each data page in the input, if that leaves some pages out
     */
    ChunkPages(FileRowGroup rowGroup, FileField field, ChunkedInputStream input, Optional<int[]> pageRows)
    {
        this.rowGroup = rowGroup;
        this.field = field;
        this.input = input;
        this.pageRows = pageRows;
        chunk = rowGroup.chunk(field.firstLeaf());
    }

    /**
     * Reads the first page.
     */
    PageReader toReader(ParquetDataSourceId file, boolean hasNoNulls)
    {
        check(hasNext(), "is missing");
        CompressionCodec codec = chunk.getCodec();
        checkArgument(codec != CompressionCodec.BROTLI, "Its codec is BROTLI, which Delta readers need not have. Rewrite it with ZSTD or SNAPPY, in the engine that wrote it.");
        boolean unpack = PageUnpacker.isNeeded(chunk, checksummed);
        Iterator<Page> pages = unpack ? Iterators.transform(this, new PageUnpacker(file, codec, field.descriptor())::unpack) : this;
        return new PageReader(file, unpack ? CompressionCodec.UNCOMPRESSED : codec, pages, rowGroup.isAllDictionary(field.firstLeaf()), hasNoNulls, Optional.empty(), 0, field.firstLeaf());
    }

    @Override
    protected Page computeNext()
    {
        try {
            while (values < chunk.getNum_values() && (pageRows.isEmpty() || dataPages < pageRows.orElseThrow().length)) {
                PageHeader header = BoundedThrift.read(new PageHeader(), "the header of a page", input, chunk.getTotal_compressed_size());
                check(isWithin(header.getCompressed_page_size(), chunk.getTotal_compressed_size())
                        && isWithin(header.getUncompressed_page_size(), max(chunk.getTotal_uncompressed_size(), PLAUSIBLE_PAGE_SIZE)), "is larger than its chunk");
                Slice body = input.getSlice(header.getCompressed_page_size());
                checksummed = header.isSetCrc();
                check(!checksummed || Checksums.of(body) == header.getCrc(), "does not match its checksum");
                if (header.getType() != PageType.INDEX_PAGE) {
                    return toPage(header, body);
                }
            }
            return endOfData();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Page toPage(PageHeader header, Slice body)
    {
        int size = header.getUncompressed_page_size();
        if (header.getType() == PageType.DICTIONARY_PAGE) {
            check(header.isSetDictionary_page_header(), "is of no known kind");
            DictionaryPageHeader dictionary = header.getDictionary_page_header();
            int entries = dictionary.getNum_values();
            check(isWithin(entries, size) && (!rowGroup.isSealed() || entries == chunk.getStatistics().getDistinct_count()), "miscounts its dictionary");
            return new DictionaryPage(body, size, entries, encoding(dictionary.getEncoding()));
        }
        if (header.getType() == PageType.DATA_PAGE) {
            check(header.isSetData_page_header(), "is of no known kind");
            DataPageHeader data = header.getData_page_header();
            check(!rowGroup.isSealed() || isAsWritten(data), "has an encoding that its chunk lacks");
            return new DataPageV1(
                    body,
                    data.getNum_values(),
                    size,
                    OptionalLong.empty(),
                    encoding(data.getRepetition_level_encoding()),
                    encoding(data.getDefinition_level_encoding()),
                    encoding(data.getEncoding()),
                    countDataPage(data.getNum_values()));
        }
        check(header.isSetData_page_header_v2(), "is of no known kind");
        DataPageHeaderV2 data = header.getData_page_header_v2();
        int repetitions = data.getRepetition_levels_byte_length();
        int levels = repetitions + data.getDefinition_levels_byte_length();
        return new DataPageV2(
                data.getNum_rows(),
                data.getNum_nulls(),
                data.getNum_values(),
                body.slice(0, repetitions),
                body.slice(repetitions, levels - repetitions),
                encoding(data.getEncoding()),
                body.slice(levels, body.length() - levels),
                size,
                OptionalLong.empty(),
                null,
                data.isIs_compressed(),
                countDataPage(data.getNum_values()));
    }

    // Only our own lists of encodings are sure to be complete
    private boolean isAsWritten(DataPageHeader data)
    {
        return data.getRepetition_level_encoding() == Encoding.RLE
                && data.getDefinition_level_encoding() == Encoding.RLE
                && chunk.getEncoding_stats().stream().anyMatch(count -> count.getPage_type() == PageType.DATA_PAGE && count.getEncoding() == data.getEncoding());
    }

    private int countDataPage(int valueCount)
    {
        values += valueCount;
        check(valueCount >= 0 && values <= chunk.getNum_values(), "has more values than its chunk");
        check(pageRows.isEmpty() || field.canHold(pageRows.orElseThrow()[dataPages], valueCount), "has other rows than its index says");
        return dataPages++;
    }

    private void check(boolean condition, String problem)
    {
        if (!condition) {
            throw new DamagedFileException("a page of column %s %s", String.join(".", chunk.getPath_in_schema()), problem);
        }
    }

    private static boolean isWithin(int size, long limit)
    {
        return size >= 0 && size <= limit;
    }

    private static ParquetEncoding encoding(Encoding encoding)
    {
        return getParquetEncoding(getEncoding(encoding));
    }
}
