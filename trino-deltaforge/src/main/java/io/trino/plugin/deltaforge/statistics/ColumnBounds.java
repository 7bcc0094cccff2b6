package io.trino.plugin.deltaforge.statistics;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * The minimum, maximum and null count of one column in each file of a batch. The bounds are
 * already widened: every value of a file lies between them, except NaN.
 */
public final class ColumnBounds
{
    public static final long UNKNOWN = -1;

    static final int NO_NULLS = 1;
    static final int ONLY_NULLS = 1 << 1;
    static final int EXACT = 1 << 2;
    static final int MAY_HIDE_NAN = 1 << 3;

    private final Extremes extremes;
    private final long[] nullCounts;
    private final byte[] flags;

    ColumnBounds(Extremes extremes, long[] nullCounts, byte[] flags)
    {
        this.extremes = extremes;
        this.nullCounts = nullCounts;
        this.flags = flags;
    }

    /**
     * A block of the column's stored type, null where the bound is unknown. It may be built on each call.
     */
    public Block minimums()
    {
        return switch (extremes) {
            case Keys keys -> keys.toBlock(keys.minimums());
            case Values values -> values.minimums();
        };
    }

    /**
     * As {@link #minimums}. A string that may have been cut ends in the byte 0xFF, which sorts after any text.
     */
    public Block maximums()
    {
        return switch (extremes) {
            case Keys keys -> keys.toBlock(keys.maximums());
            case Values values -> values.maximums();
        };
    }

    /**
     * A native value of the column's stored type, or null if unknown.
     */
    public Object minimum(int position)
    {
        return switch (extremes) {
            case Keys keys -> keys.toValue(keys.minimums()[position]);
            case Values values -> readNativeValue(values.type(), values.minimums(), position);
        };
    }

    public Object maximum(int position)
    {
        return switch (extremes) {
            case Keys keys -> keys.toValue(keys.maximums()[position]);
            case Values values -> readNativeValue(values.type(), values.maximums(), position);
        };
    }

    /**
     * The number of nulls, or {@link #UNKNOWN}. It may count deleted rows.
     */
    public long nullCount(int position)
    {
        return nullCounts[position];
    }

    public boolean hasNoNulls(int position)
    {
        return has(position, NO_NULLS);
    }

    public boolean hasOnlyNulls(int position)
    {
        return has(position, ONLY_NULLS);
    }

    /**
     * Whether both bounds are known and are values of live rows, so that they answer min and max.
     */
    public boolean isExact(int position)
    {
        return has(position, EXACT);
    }

    public long retainedBytes()
    {
        return sizeOf(nullCounts) + sizeOf(flags) + switch (extremes) {
            case Keys keys -> sizeOf(keys.minimums()) + sizeOf(keys.maximums());
            case Values values -> values.minimums().getRetainedSizeInBytes() + values.maximums().getRetainedSizeInBytes();
        };
    }

    boolean has(int position, int flag)
    {
        return (flags[position] & flag) != 0;
    }

    Extremes extremes()
    {
        return extremes;
    }

    sealed interface Extremes
            permits Keys, Values {}

    /**
     * An unknown minimum is the least long and an unknown maximum the greatest, so matching needs no special case.
     */
    record Keys(Type type, LongOrder order, long[] minimums, long[] maximums)
            implements Extremes
    {
        private Block toBlock(long[] keys)
        {
            BlockBuilder block = type.createBlockBuilder(null, keys.length);
            for (long key : keys) {
                writeNativeValue(type, block, toValue(key));
            }
            return block.build();
        }

        private Object toValue(long key)
        {
            return key == Long.MIN_VALUE || key == Long.MAX_VALUE ? null : order.value(key);
        }
    }

    record Values(Type type, ValueBlock minimums, ValueBlock maximums)
            implements Extremes {}
}
