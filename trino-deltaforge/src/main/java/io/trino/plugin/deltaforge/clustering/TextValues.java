package io.trino.plugin.deltaforge.clustering;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariableWidthBlockBuilder;
import it.unimi.dsi.fastutil.ints.IntArrays;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values that compare as unsigned bytes.
 */
record TextValues(Block block, VariableWidthBlock values)
        implements KeyValues
{
    private static final int DECIMAL_BYTES = 16;

    static TextValues ofStrings(Block block)
    {
        return new TextValues(block, (VariableWidthBlock) block.getUnderlyingValueBlock());
    }

    static TextValues ofLongDecimals(Block block)
    {
        Int128ArrayBlock decimals = (Int128ArrayBlock) block.getUnderlyingValueBlock();
        VariableWidthBlockBuilder builder = new VariableWidthBlockBuilder(null, block.getPositionCount(), block.getPositionCount() * DECIMAL_BYTES);
        Slice bytes = Slices.allocate(DECIMAL_BYTES);
        for (int row = 0; row < block.getPositionCount(); row++) {
            int position = block.getUnderlyingValuePosition(row);
            if (decimals.isNull(position)) {
                builder.appendNull();
                continue;
            }
            bytes.setLong(0, Long.reverseBytes(decimals.getInt128High(position) ^ Long.MIN_VALUE));
            bytes.setLong(Long.BYTES, Long.reverseBytes(decimals.getInt128Low(position)));
            builder.writeEntry(bytes);
        }
        return ofStrings(builder.build());
    }

    @Override
    public int size()
    {
        return block.getPositionCount();
    }

    @Override
    public boolean isNull(int position)
    {
        return block.isNull(position);
    }

    @Override
    public int compare(int left, int right)
    {
        int first = block.getUnderlyingValuePosition(left);
        int second = block.getUnderlyingValuePosition(right);
        if (values.isNull(first) || values.isNull(second)) {
            return Boolean.compare(values.isNull(second), values.isNull(first));
        }
        int start = start(second);
        return compareTo(first, values.getRawSlice().byteArray(), start, start + values.getSliceLength(second));
    }

    @Override
    public int[] sortedPositions()
    {
        int[] positions = IntStream.range(0, size()).toArray();
        IntArrays.quickSort(positions, this::compare);
        return positions;
    }

    @Override
    public double gapLength(int lower, int higher)
    {
        byte[] low = bytes(lower);
        byte[] high = bytes(higher);
        int common = Arrays.mismatch(low, high);
        double difference = 0;
        for (int i = common; i < common + DECIMAL_BYTES; i++) {
            difference = difference * 256 + (i < high.length ? high[i] & 0xFF : 0) - (i < low.length ? low[i] & 0xFF : 0);
        }
        // Past 64 common bytes the gaps stay equally small, since a double would run out of range
        return Math.scalb(difference, -Byte.SIZE * (Math.min(common, 64) + DECIMAL_BYTES));
    }

    @Override
    public double pointLength()
    {
        return 1e-200;
    }

    byte[] bytes(int position)
    {
        return values.getSlice(block.getUnderlyingValuePosition(position)).getBytes();
    }

    /**
     * Each value's place among some sorted cuts: 2i + 1 if it is cut i, 2i if it lies just below that, and -1 for null.
     */
    long[] placesAmong(List<byte[]> cuts)
    {
        long[] places = new long[size()];
        if (values.getPositionCount() < places.length) {
            long[] dictionaryPlaces = ofStrings(values).placesAmong(cuts);
            Arrays.setAll(places, row -> dictionaryPlaces[block.getUnderlyingValuePosition(row)]);
        }
        else {
            Arrays.setAll(places, row -> place(block.getUnderlyingValuePosition(row), cuts));
        }
        return places;
    }

    private long place(int position, List<byte[]> cuts)
    {
        if (values.isNull(position)) {
            return -1;
        }
        int low = 0;
        int high = cuts.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            byte[] cut = cuts.get(middle);
            int order = compareTo(position, cut, 0, cut.length);
            if (order == 0) {
                return 2L * middle + 1;
            }
            if (order < 0) {
                high = middle;
            }
            else {
                low = middle + 1;
            }
        }
        return 2L * low;
    }

    private int compareTo(int position, byte[] other, int from, int to)
    {
        int start = start(position);
        return Arrays.compareUnsigned(values.getRawSlice().byteArray(), start, start + values.getSliceLength(position), other, from, to);
    }

    private int start(int position)
    {
        return values.getRawSlice().byteArrayOffset() + values.getRawSliceOffset(position);
    }
}
