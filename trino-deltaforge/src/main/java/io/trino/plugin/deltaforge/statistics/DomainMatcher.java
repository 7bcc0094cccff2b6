package io.trino.plugin.deltaforge.statistics;

import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;

import java.util.Arrays;

import static io.trino.plugin.deltaforge.statistics.ColumnBounds.MAY_HIDE_NAN;
import static io.trino.plugin.deltaforge.statistics.FileMatch.ALL_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.NO_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.SOME_ROWS;

/**
 * A predicate on one column, prepared once and then matched against the bounds of many files.
 * A file costs a binary search over the predicate's ranges. Instances are thread-safe.
 */
public final class DomainMatcher
{
    private final boolean nullAllowed;
    private final boolean allValues;
    private final RangeMatcher ranges;

    public DomainMatcher(DeltaType type, Domain domain)
    {
        nullAllowed = domain.isNullAllowed();
        allValues = domain.getValues().isAll();
        ranges = rangeMatcher(type, domain.getValues());
    }

    public FileMatch match(ColumnBounds bounds, int position)
    {
        FileMatch nulls = nullAllowed ? ALL_ROWS : NO_ROWS;
        if (bounds.hasOnlyNulls(position)) {
            return nulls;
        }
        FileMatch values = ranges.match(bounds.extremes(), position);
        // Only a domain of all values holds NaN
        if (values == ALL_ROWS && !allValues && bounds.has(position, MAY_HIDE_NAN)) {
            return SOME_ROWS;
        }
        return values == nulls || bounds.hasNoNulls(position) ? values : SOME_ROWS;
    }

    /**
     * Those of the positions whose file may hold a matching row.
     */
    public int[] candidates(ColumnBounds bounds, int[] positions)
    {
        int[] kept = new int[positions.length];
        int count = 0;
        for (int position : positions) {
            if (match(bounds, position) != NO_ROWS) {
                kept[count++] = position;
            }
        }
        return count == kept.length ? kept : Arrays.copyOf(kept, count);
    }

    private static RangeMatcher rangeMatcher(DeltaType type, ValueSet values)
    {
        if (values.isAll()) {
            return (_, _) -> ALL_ROWS;
        }
        if (values.isNone()) {
            return (_, _) -> NO_ROWS;
        }
        return LongOrder.of(type)
                .<RangeMatcher>map(order -> new KeyRanges(order, values.getRanges().getOrderedRanges()))
                .or(() -> ValueRanges.of(type, values))
                .orElse((_, _) -> SOME_ROWS);
    }

    interface RangeMatcher
    {
        /**
         * The answer for the rows that are not null.
         */
        FileMatch match(ColumnBounds.Extremes extremes, int position);
    }
}
