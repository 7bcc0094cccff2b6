package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.trino.parquet.ParquetEncoding;
import io.trino.parquet.reader.SimpleSliceInputStream;
import io.trino.parquet.reader.decoders.DeltaBinaryPackedDecoders.DeltaBinaryPackedIntDecoder;

import static io.trino.parquet.ParquetReaderUtils.readUleb128Int;
import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;

/**
 * Trino's decoders of the three delta encodings allocate whatever a page's own numbers ask for. In a page without a checksum those are checked first.
 */
final class DeltaLengths
{
    // Writers use from 128 to 2,048
    private static final int MAX_BLOCK_VALUES = 1 << 20;
    private static final String PROBLEM = "a delta-encoded page gives lengths that it cannot hold";

    private DeltaLengths() {}

    static void check(Slice values, ParquetEncoding encoding, int maxCount)
    {
        if (values.length() == 0) {
            return;
        }
        if (encoding == ParquetEncoding.DELTA_BINARY_PACKED || encoding == ParquetEncoding.DELTA_LENGTH_BYTE_ARRAY) {
            checkedCount(values, maxCount);
        }
        else if (encoding == ParquetEncoding.DELTA_BYTE_ARRAY) {
            checkPrefixes(new SimpleSliceInputStream(values), maxCount);
        }
    }

    private static void checkPrefixes(SimpleSliceInputStream input, int maxCount)
    {
        int[] prefixes = readLengths(input, maxCount);
        int[] suffixes = readLengths(input, maxCount);
        long bytesLeft = input.asSlice().length();
        long previous = 0;
        boolean valid = prefixes.length == suffixes.length;
        for (int i = 0; valid && i < prefixes.length; i++) {
            bytesLeft -= suffixes[i];
            valid = prefixes[i] >= 0 && prefixes[i] <= previous && suffixes[i] >= 0 && bytesLeft >= 0;
            previous = (long) prefixes[i] + suffixes[i];
        }
        checkIntact(valid, PROBLEM);
    }

    private static int[] readLengths(SimpleSliceInputStream input, int maxCount)
    {
        int[] lengths = new int[checkedCount(input.asSlice(), maxCount)];
        DeltaBinaryPackedIntDecoder decoder = new DeltaBinaryPackedIntDecoder();
        decoder.init(input);
        decoder.read(lengths, 0, lengths.length);
        return lengths;
    }

    private static int checkedCount(Slice stream, int maxCount)
    {
        SimpleSliceInputStream header = new SimpleSliceInputStream(stream);
        int blockValues = readUleb128Int(header);
        int miniblocks = readUleb128Int(header);
        int count = readUleb128Int(header);
        checkIntact(blockValues <= MAX_BLOCK_VALUES && miniblocks > 0 && miniblocks <= blockValues && count >= 0 && count <= maxCount, PROBLEM);
        return count;
    }
}
