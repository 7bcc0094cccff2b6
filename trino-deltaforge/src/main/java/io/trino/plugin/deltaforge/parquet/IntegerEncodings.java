package io.trino.plugin.deltaforge.parquet;

import java.util.Arrays;

import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Parquet's two packed encodings, over ranges of an array. The library's encoders take one value per call.
 */
final class IntegerEncodings
{
    private static final int GROUP = 8;
    // A shorter run saves less than the two headers that it costs
    private static final int MIN_RUN_BITS = 48;

    private static final int BLOCK = 256;
    private static final int MINIBLOCK = 64;
    private static final int SAMPLED_BLOCKS = 16;

    private final long[] deltas = new long[BLOCK];

    static int bitWidth(long value)
    {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /**
     * The hybrid of runs and bit packing, which levels and dictionary ids use.
     */
    static void writeHybrid(long[] values, int from, int to, int width, ByteSink output)
    {
        int literalStart = from;
        int position = from;
        while (position + GROUP <= to) {
            long value = values[position];
            int end = position;
            if (((values[position + 1] ^ value) | (values[position + 3] ^ value) | (values[position + 5] ^ value) | (values[position + 7] ^ value)) == 0) {
                while (end < to && values[end] == value) {
                    end++;
                }
            }
            if (end - position >= GROUP && (end == to || (long) (end - position) * width >= MIN_RUN_BITS)) {
                writeLiterals(values, literalStart, position, width, output);
                writeRun(value, end - position, width, output);
                literalStart = end;
                position = end;
            }
            else {
                position += GROUP;
            }
        }
        writeLiterals(values, literalStart, to, width, output);
    }

    static void writeRun(long value, int count, int width, ByteSink output)
    {
        output.writeVarint((long) count << 1);
        output.writeFixed(value, (width + 7) / 8);
    }

    private static void writeLiterals(long[] values, int from, int to, int width, ByteSink output)
    {
        if (from < to) {
            output.writeVarint(Math.ceilDiv(to - from, GROUP) * 2L + 1);
            output.writePacked(values, from, to, width);
        }
    }

    /**
     * DELTA_BINARY_PACKED, of at least one value.
     *
     * @param size bytes of the physical type, at which differences wrap around
     */
    void writeDeltas(long[] values, int from, int to, int size, ByteSink output)
    {
        output.writeVarint(BLOCK);
        output.writeVarint(BLOCK / MINIBLOCK);
        output.writeVarint(to - from);
        output.writeZigZag(values[from]);
        for (int start = from + 1; start < to; start += BLOCK) {
            int count = min(BLOCK, to - start);
            output.writeZigZag(loadDeltas(values, start, count, size));
            int widths = output.size();
            output.writeFixed(0, BLOCK / MINIBLOCK);
            for (int first = 0; first < count; first += MINIBLOCK) {
                int width = miniblockWidth(first);
                output.array()[widths + first / MINIBLOCK] = (byte) width;
                output.writePacked(deltas, first, first + MINIBLOCK, width);
            }
        }
    }

    /**
     * The bits that {@link #writeDeltas} would spend on a value, judged from a few blocks.
     */
    double estimateDeltaBits(long[] values, int count, int size)
    {
        long bits = 0;
        int sampled = 0;
        for (int start = 1; start < count; start += max(BLOCK, count / SAMPLED_BLOCKS)) {
            int length = min(BLOCK, count - start);
            loadDeltas(values, start, length, size);
            for (int first = 0; first < length; first += MINIBLOCK) {
                bits += (long) miniblockWidth(first) * MINIBLOCK;
            }
            sampled += length;
        }
        return sampled == 0 ? size * Byte.SIZE : (double) bits / sampled;
    }

    /**
     * Fills the block with differences above their minimum, which it returns.
     */
    private long loadDeltas(long[] values, int start, int count, int size)
    {
        long[] deltas = this.deltas;
        int unused = Long.SIZE - size * Byte.SIZE;
        long minimum = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            long delta = (values[start + i] - values[start + i - 1]) << unused >> unused;
            deltas[i] = delta;
            minimum = min(minimum, delta);
        }
        for (int i = 0; i < count; i++) {
            deltas[i] -= minimum;
        }
        Arrays.fill(deltas, count, BLOCK, 0);
        return minimum;
    }

    private int miniblockWidth(int first)
    {
        long bits = 0;
        for (int i = first; i < first + MINIBLOCK; i++) {
            bits |= deltas[i];
        }
        return bitWidth(bits);
    }
}
