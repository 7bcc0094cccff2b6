package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.statistics.ColumnBounds.Keys;
import io.trino.plugin.deltaforge.statistics.ColumnBounds.Values;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;

import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.EXACT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Collects the bounds of one file after another. Values are Trino's native ones, and null is unknown.
 */
final class BoundsBuilder
{
    private final Type type;
    private final LongOrder order;
    private final long[] lowKeys;
    private final long[] highKeys;
    private final BlockBuilder lowValues;
    private final BlockBuilder highValues;
    private final long[] nullCounts;
    private final byte[] flags;
    private int position;

    BoundsBuilder(DeltaType deltaType, int count)
    {
        type = storedType(deltaType);
        order = LongOrder.of(deltaType).orElse(null);
        int keyCount = order == null ? 0 : count;
        lowKeys = new long[keyCount];
        highKeys = new long[keyCount];
        lowValues = type.createBlockBuilder(null, count - keyCount, 8);
        highValues = type.createBlockBuilder(null, count - keyCount, 8);
        nullCounts = new long[count];
        flags = new byte[count];
    }

    void add(Object minimum, Object maximum, long nullCount, int fileFlags)
    {
        // Bounds in the wrong order come from a writer that sorts differently, so neither can be trusted
        boolean known = minimum != null && maximum != null;
        if (known && compare(minimum, maximum) > 0) {
            add(null, null, nullCount, fileFlags);
            return;
        }
        if (order == null) {
            writeNativeValue(type, lowValues, minimum);
            writeNativeValue(type, highValues, maximum);
        }
        else {
            lowKeys[position] = minimum == null ? Long.MIN_VALUE : order.key(minimum);
            highKeys[position] = maximum == null ? Long.MAX_VALUE : order.key(maximum);
            known = lowKeys[position] != Long.MIN_VALUE && lowKeys[position] != Long.MAX_VALUE && highKeys[position] != Long.MAX_VALUE;
        }
        nullCounts[position] = nullCount;
        flags[position] = (byte) (known ? fileFlags : fileFlags & ~EXACT);
        position++;
    }

    ColumnBounds build()
    {
        if (order == null) {
            return new ColumnBounds(new Values(type, lowValues.buildValueBlock(), highValues.buildValueBlock()), nullCounts, flags);
        }
        return new ColumnBounds(new Keys(type, order, lowKeys, highKeys), nullCounts, flags);
    }

    private int compare(Object left, Object right)
    {
        if (order != null) {
            return Long.compare(order.key(left), order.key(right));
        }
        return left instanceof Slice text ? text.compareTo((Slice) right) : ((Int128) left).compareTo((Int128) right);
    }
}
