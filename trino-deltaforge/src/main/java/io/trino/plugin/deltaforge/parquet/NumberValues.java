package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.ValueBlock;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

import java.util.Optional;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Integers, and floating point numbers as their bits.
 */
final class NumberValues
        implements ChunkValues
{
    private static final long HASH_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private final PrimitiveTypeName type;
    private final int size;
    private final long[] values;
    private final IntegerEncodings encodings;
    private final boolean deltas;
    private final Optional<ChunkDictionary> dictionary;

    NumberValues(PrimitiveTypeName type, ValueBlock block, int[] positions, int count, Workspace workspace)
    {
        this.type = type;
        size = type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.FLOAT ? Integer.BYTES : Long.BYTES;
        values = workspace.values(count);
        encodings = workspace.encodings();
        gather(block, positions, count, values);

        int plainBits = size * Byte.SIZE;
        // Trino's decoders for tinyint and smallint fail on a difference that is beyond the type
        boolean narrow = block instanceof ByteArrayBlock || block instanceof ShortArrayBlock;
        double bits = !narrow && (type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64) ? encodings.estimateDeltaBits(values, count, size) : plainBits;
        deltas = bits < plainBits - 2;
        dictionary = buildDictionary(count, affordableEntries(count, min(bits, plainBits)), workspace);
    }

    private static void gather(ValueBlock block, int[] positions, int count, long[] values)
    {
        switch (block) {
            case LongArrayBlock longs -> gather(longs.getRawValues(), longs.getRawValuesOffset(), positions, count, values);
            case IntArrayBlock ints -> gather(ints.getRawValues(), ints.getRawValuesOffset(), positions, count, values);
            case ShortArrayBlock shorts -> {
                for (int i = 0; i < count; i++) {
                    values[i] = shorts.getShort(positions[i]);
                }
            }
            case ByteArrayBlock bytes -> {
                for (int i = 0; i < count; i++) {
                    values[i] = bytes.getByte(positions[i]);
                }
            }
            // A zoned timestamp has 52 bits of milliseconds, so its microseconds always fit
            case Fixed12Block timestamps -> {
                for (int i = 0; i < count; i++) {
                    values[i] = unpackMillisUtc(timestamps.getFixed12First(positions[i])) * MICROSECONDS_PER_MILLISECOND + timestamps.getFixed12Second(positions[i]) / PICOSECONDS_PER_MICROSECOND;
                }
            }
            default -> throw new IllegalArgumentException("Not a block of numbers: " + block);
        }
    }

    private static void gather(long[] source, int offset, int[] positions, int count, long[] values)
    {
        for (int i = 0; i < count; i++) {
            values[i] = source[offset + positions[i]];
        }
    }

    private static void gather(int[] source, int offset, int[] positions, int count, long[] values)
    {
        for (int i = 0; i < count; i++) {
            values[i] = source[offset + positions[i]];
        }
    }

    /**
     * The most entries with which a dictionary is no larger than the other encoding. It wins ties, as it decodes faster.
     */
    private int affordableEntries(int count, double otherBits)
    {
        // Entries compress to about half
        double entryBits = size * Byte.SIZE / 2.0;
        int entries = 1;
        for (int width = 1; 1 << width <= ChunkDictionary.MAX_SIZE; width++) {
            entries = max(entries, (int) min(1 << width, (otherBits + 0.5 - width) * count / entryBits));
        }
        return min(entries, count / 2);
    }

    private Optional<ChunkDictionary> buildDictionary(int count, int maxEntries, Workspace workspace)
    {
        long[] values = this.values;
        long[] ids = workspace.ids(count);
        long[] entries = workspace.dictionaryEntries(maxEntries);
        int mask = ChunkDictionary.tableSize(maxEntries) - 1;
        int shift = Long.numberOfLeadingZeros(mask);
        // Each slot holds an id plus one
        int[] table = workspace.zeroedTable(mask + 1);
        int distinct = 0;
        for (int i = 0; i < count; i++) {
            long value = values[i];
            int slot = (int) ((value * HASH_MULTIPLIER) >>> shift);
            int id = table[slot] - 1;
            while (id >= 0 && entries[id] != value) {
                slot = (slot + 1) & mask;
                id = table[slot] - 1;
            }
            if (id < 0) {
                if (distinct == maxEntries || ChunkDictionary.isHopeless(i, distinct)) {
                    return Optional.empty();
                }
                id = distinct++;
                entries[id] = value;
                table[slot] = distinct;
            }
            ids[i] = id;
        }
        ByteSink body = workspace.emptyDictionary();
        body.writeFixed(entries, 0, distinct, size);
        return distinct == 0 ? Optional.empty() : Optional.of(new ChunkDictionary(body, distinct, ids));
    }

    @Override
    public Optional<ChunkDictionary> dictionary()
    {
        return dictionary;
    }

    @Override
    public Encoding write(int from, int to, ByteSink output)
    {
        if (deltas) {
            encodings.writeDeltas(values, from, to, size, output);
            return Encoding.DELTA_BINARY_PACKED;
        }
        output.writeFixed(values, from, to, size);
        return Encoding.PLAIN;
    }

    @Override
    public boolean addBounds(int from, int to, Statistics<?> statistics)
    {
        // Flipping the magnitude of a negative floating point number makes its bits sort as it does, with NaN outermost
        long magnitude = switch (type) {
            case FLOAT -> Integer.MAX_VALUE;
            case DOUBLE -> Long.MAX_VALUE;
            default -> 0;
        };
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long key = flip(values[i], magnitude);
            least = min(least, key);
            greatest = max(greatest, key);
        }
        return addBound(flip(least, magnitude), statistics) && addBound(flip(greatest, magnitude), statistics);
    }

    private static long flip(long bits, long magnitude)
    {
        return bits ^ ((bits >> 63) & magnitude);
    }

    private boolean addBound(long bits, Statistics<?> statistics)
    {
        switch (type) {
            case INT32 -> statistics.updateStats((int) bits);
            case FLOAT -> {
                float value = Float.intBitsToFloat((int) bits);
                statistics.updateStats(value);
                return !Float.isNaN(value);
            }
            case DOUBLE -> {
                double value = Double.longBitsToDouble(bits);
                statistics.updateStats(value);
                return !Double.isNaN(value);
            }
            default -> statistics.updateStats(bits);
        }
        return true;
    }
}
