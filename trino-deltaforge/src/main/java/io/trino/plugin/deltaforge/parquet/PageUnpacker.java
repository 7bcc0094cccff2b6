package io.trino.plugin.deltaforge.parquet;

import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.DataPageV2;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetCompressionUtils;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetEncoding;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Set;

import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;

/**
 * Decompresses the pages that Trino's decoders cannot read, or not safely. It does so even for a page that is then skipped,
 * which is why all others are left to the decoders.
 */
record PageUnpacker(ParquetDataSourceId file, CompressionCodec codec, ColumnDescriptor column)
{
    private static final Set<Encoding> DELTAS = EnumSet.of(Encoding.DELTA_BINARY_PACKED, Encoding.DELTA_LENGTH_BYTE_ARRAY, Encoding.DELTA_BYTE_ARRAY);

    static boolean isNeeded(ColumnMetaData chunk, boolean checksummed)
    {
        return chunk.getCodec() == CompressionCodec.LZ4_RAW
                || chunk.getCodec() == CompressionCodec.LZ4
                || (chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT) && chunk.getType() != Type.FLOAT && chunk.getType() != Type.DOUBLE)
                || (!checksummed && chunk.getEncodings().stream().anyMatch(DELTAS::contains));
    }

    Page unpack(Page page)
    {
        return switch (page) {
            case DictionaryPage dictionary -> new DictionaryPage(decompress(page.getSlice(), page.getUncompressedSize()), dictionary.getDictionarySize(), dictionary.getEncoding());
            case DataPageV1 data -> unpackWithLevels(data);
            default -> unpackValues((DataPageV2) page);
        };
    }

    private Page unpackWithLevels(DataPageV1 page)
    {
        Slice body = decompress(page.getSlice(), page.getUncompressedSize());
        int levels = skipLevels(body, skipLevels(body, 0, column.getMaxRepetitionLevel()), column.getMaxDefinitionLevel());
        ParquetEncoding encoding = prepare(body.slice(levels, body.length() - levels), page.getValueEncoding(), page.getValueCount());
        return new DataPageV1(body, page.getValueCount(), body.length(), page.getFirstRowIndex(), page.getRepetitionLevelEncoding(), page.getDefinitionLevelEncoding(), encoding, page.getPageIndex());
    }

    private Page unpackValues(DataPageV2 page)
    {
        int size = page.getUncompressedSize() - page.getRepetitionLevels().length() - page.getDefinitionLevels().length();
        Slice values = page.isCompressed() ? decompress(page.getSlice(), size) : page.getSlice().copy();
        return new DataPageV2(
                page.getRowCount(),
                page.getNullCount(),
                page.getValueCount(),
                page.getRepetitionLevels(),
                page.getDefinitionLevels(),
                prepare(values, page.getDataEncoding(), page.getValueCount()),
                values,
                page.getUncompressedSize(),
                page.getFirstRowIndex(),
                null,
                false,
                page.getPageIndex());
    }

    private static int skipLevels(Slice body, int position, int maxLevel)
    {
        return maxLevel == 0 ? position : position + Integer.BYTES + body.getInt(position);
    }

    /**
     * Returns the encoding of the values, which may have been changed in place.
     */
    private ParquetEncoding prepare(Slice values, ParquetEncoding encoding, int maxCount)
    {
        if (encoding == ParquetEncoding.BYTE_STREAM_SPLIT) {
            joinStreams(values);
            return ParquetEncoding.PLAIN;
        }
        DeltaLengths.check(values, encoding, maxCount);
        return encoding;
    }

    private void joinStreams(Slice values)
    {
        int width = switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            default -> column.getPrimitiveType().getTypeLength();
        };
        checkIntact(width > 0 && values.length() % width == 0, "the byte streams of a page differ in length");
        byte[] streams = values.getBytes();
        int count = streams.length / width;
        for (int stream = 0; stream < width; stream++) {
            for (int value = 0; value < count; value++) {
                values.setByte(value * width + stream, streams[stream * count + value]);
            }
        }
    }

    /**
     * The result shares no bytes with the file's buffers.
     */
    private Slice decompress(Slice input, int size)
    {
        if (input.length() == 0 || codec == CompressionCodec.UNCOMPRESSED) {
            return input.copy();
        }
        if (codec == CompressionCodec.LZ4_RAW || (codec == CompressionCodec.LZ4 && !hasHadoopFrame(input, size))) {
            byte[] output = new byte[size];
            int length = Lz4Decompressor.create().decompress(input.byteArray(), input.byteArrayOffset(), input.length(), output, 0, size);
            checkIntact(length == size, "a page has %s of its %s bytes", length, size);
            return Slices.wrappedBuffer(output);
        }
        try {
            return ParquetCompressionUtils.decompress(file, codec, input, size);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Older versions of Arrow wrote bare blocks under the name LZ4. A frame starts with its size, where a block's first byte makes that 256 MB or more.
     */
    private static boolean hasHadoopFrame(Slice input, int size)
    {
        return input.length() >= 2 * Integer.BYTES && Integer.toUnsignedLong(Integer.reverseBytes(input.getInt(0))) <= size;
    }
}
