package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.AbstractIterator;
import io.airlift.slice.Slice;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.DataPageV2;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetEncoding;
import io.trino.parquet.reader.ChunkedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.OptionalLong;
import java.util.zip.CRC32;

import static io.trino.parquet.ParquetMetadataConverter.getEncoding;
import static io.trino.parquet.ParquetTypeUtils.getParquetEncoding;
import static java.lang.Math.max;

/**
 * The still compressed pages of a column chunk. Unlike Trino's own iterator this checks their CRCs,
 * without which a flipped bit would become a wrong value.
 */
final class ChunkPages
        extends AbstractIterator<Page>
{
    private final ChunkedInputStream input;
    private final ColumnMetaData chunk;
    private final int maxDataPages;

    private int dataPages;
    private long values;

    /**
     * @param maxDataPages how many the input holds, if it leaves some out
     */
    ChunkPages(ChunkedInputStream input, ColumnMetaData chunk, int maxDataPages)
    {
        this.input = input;
        this.chunk = chunk;
        this.maxDataPages = maxDataPages;
    }

    @Override
    protected Page computeNext()
    {
        try {
            while (values < chunk.getNum_values() && dataPages < maxDataPages) {
                PageHeader header = Util.readPageHeader(input);
                check(header.getCompressed_page_size() <= chunk.getTotal_compressed_size() && header.getUncompressed_page_size() <= max(chunk.getTotal_uncompressed_size(), 1 << 28), "is larger than its chunk");
                Slice body = input.getSlice(header.getCompressed_page_size());
                if (header.isSetCrc()) {
                    CRC32 crc = new CRC32();
                    crc.update(body.byteArray(), body.byteArrayOffset(), body.length());
                    check((int) crc.getValue() == header.getCrc(), "does not match its checksum");
                }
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
            DictionaryPageHeader dictionary = header.getDictionary_page_header();
            return new DictionaryPage(body, size, dictionary.getNum_values(), encoding(dictionary.getEncoding()));
        }
        if (header.getType() == PageType.DATA_PAGE) {
            DataPageHeader data = header.getData_page_header();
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

    private int countDataPage(int valueCount)
    {
        values += valueCount;
        check(valueCount >= 0 && values <= chunk.getNum_values(), "has more values than its chunk");
        return dataPages++;
    }

    private void check(boolean condition, String problem)
    {
        if (!condition) {
            throw new IllegalStateException("The file is damaged: a page of column %s %s".formatted(String.join(".", chunk.getPath_in_schema()), problem));
        }
    }

    private static ParquetEncoding encoding(Encoding encoding)
    {
        return getParquetEncoding(getEncoding(encoding));
    }
}
