package io.trino.plugin.deltaforge.clustering;

import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.longs.LongArrays;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;

/**
 * Values that fit a long whose order is theirs.
 */
record NumberValues(long[] codes, boolean floating)
        implements KeyValues
{
    private static final long NULL = Long.MIN_VALUE;

    static NumberValues of(Type type, Block block)
    {
        ValueBlock values = block.getUnderlyingValueBlock();
        boolean floating = type.equals(DOUBLE) || type.equals(REAL);
        boolean mayHaveNull = values.mayHaveNull();
        long[] codes = new long[block.getPositionCount()];
        for (int row = 0; row < codes.length; row++) {
            int position = block.getUnderlyingValuePosition(row);
            codes[row] = mayHaveNull && values.isNull(position) ? NULL : Math.max(NULL + 1, code(values, position, floating));
        }
        return new NumberValues(codes, floating);
    }

    private static long code(ValueBlock values, int position, boolean floating)
    {
        if (values instanceof LongArrayBlock longs) {
            return floating ? code(Double.longBitsToDouble(longs.getLong(position))) : longs.getLong(position);
        }
        if (values instanceof IntArrayBlock ints) {
            return floating ? code(Float.intBitsToFloat(ints.getInt(position))) : ints.getInt(position);
        }
        if (values instanceof Fixed12Block zoned) {
            return unpackMillisUtc(zoned.getFixed12First(position)) * MICROSECONDS_PER_MILLISECOND + zoned.getFixed12Second(position) / PICOSECONDS_PER_MICROSECOND;
        }
        if (values instanceof ShortArrayBlock shorts) {
            return shorts.getShort(position);
        }
        return ((ByteArrayBlock) values).getByte(position);
    }

    private static long code(double value)
    {
        // Adding zero turns -0.0 into 0.0
        return flipNegative(Double.doubleToLongBits(value + 0.0));
    }

    private static long flipNegative(long bits)
    {
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    @Override
    public int size()
    {
        return codes.length;
    }

    @Override
    public boolean isNull(int position)
    {
        return codes[position] == NULL;
    }

    @Override
    public int compare(int left, int right)
    {
        return Long.compare(codes[left], codes[right]);
    }

    @Override
    public int[] sortedPositions()
    {
        int[] positions = IntStream.range(0, codes.length).toArray();
        // The sort makes a pass for each leading byte, so those that all values share are shifted out
        LongSummaryStatistics range = Arrays.stream(codes).summaryStatistics();
        int shift = Long.numberOfLeadingZeros(range.getMax() - range.getMin());
        long[] keys = new long[codes.length];
        Arrays.setAll(keys, position -> ((codes[position] - range.getMin()) << shift) ^ Long.MIN_VALUE);
        LongArrays.radixSortIndirect(positions, keys, false);
        return positions;
    }

    @Override
    public double gapLength(int lower, int higher)
    {
        if (floating) {
            double gap = Double.longBitsToDouble(flipNegative(codes[higher])) - Double.longBitsToDouble(flipNegative(codes[lower]));
            return Double.isFinite(gap) ? Math.min(gap, 1e100) : 0;
        }
        long gap = codes[higher] - codes[lower] - 1;
        return gap < 0 ? 0x1p63 : gap;
    }

    @Override
    public double pointLength()
    {
        return floating ? 1e-100 : 1;
    }
}
