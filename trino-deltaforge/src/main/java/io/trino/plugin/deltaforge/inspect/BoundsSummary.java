package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.scan.BoundOrder;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.type.Type;

import java.util.BitSet;

/**
 * The bounds of one column over the files of each of several groups. What one file leaves unknown is unknown for its group.
 */
final class BoundsSummary
{
    private final BoundOrder order;
    private final BitSet hasValues = new BitSet();
    private final Object[] minimums;
    private final Object[] maximums;
    private final long[] nullCounts;

    BoundsSummary(Type type, int groups)
    {
        order = new BoundOrder(type, true);
        minimums = new Object[groups];
        maximums = new Object[groups];
        nullCounts = new long[groups];
    }

    void add(int group, ColumnBounds bounds, int position)
    {
        nullCounts[group] = FileTotals.addCounts(nullCounts[group], bounds.nullCount(position));
        if (bounds.hasOnlyNulls(position)) {
            return;
        }
        boolean first = !hasValues.get(group);
        hasValues.set(group);
        minimums[group] = first ? bounds.minimum(position) : outer(minimums[group], bounds.minimum(position), -1);
        maximums[group] = first ? bounds.maximum(position) : outer(maximums[group], bounds.maximum(position), 1);
    }

    Object minimum(int group)
    {
        return minimums[group];
    }

    Object maximum(int group)
    {
        return maximums[group];
    }

    long nullCount(int group)
    {
        return nullCounts[group];
    }

    private Object outer(Object bound, Object other, int direction)
    {
        if (bound == null || other == null) {
            return null;
        }
        return order.compare(other, bound) == direction ? other : bound;
    }
}
