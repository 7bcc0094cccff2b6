package io.trino.plugin.deltaforge.parquet;

import org.apache.parquet.format.Encoding;

import static java.lang.Math.max;

/**
 * @param entries the body of the dictionary page
 * @param ids the entry of each value
 */
@SuppressWarnings("ArrayRecordComponent")
record ChunkDictionary(ByteSink entries, int size, long[] ids)
{
    // A reader that wants one page must still decode the whole dictionary
    static final int MAX_SIZE = 1 << 15;

    private static final int TRIAL_VALUES = 2048;
    private static final int MIN_TRIAL_REPEATS = 32;

    /**
     * Whether so few of the first values repeat that the dictionary is all but sure to outgrow {@link #MAX_SIZE}.
     */
    static boolean isHopeless(int values, int distinct)
    {
        return values == TRIAL_VALUES && values - distinct < MIN_TRIAL_REPEATS;
    }

    /**
     * A power of two that keeps a hash table at most half full.
     */
    static int tableSize(int maxEntries)
    {
        return Integer.highestOneBit(max(maxEntries, 256)) * 4;
    }

    Encoding writeIds(int from, int to, ByteSink output)
    {
        int width = max(1, IntegerEncodings.bitWidth(size - 1));
        output.write(width);
        IntegerEncodings.writeHybrid(ids, from, to, width, output);
        return Encoding.RLE_DICTIONARY;
    }
}
