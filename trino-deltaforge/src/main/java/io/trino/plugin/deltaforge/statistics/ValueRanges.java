package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.statistics.ColumnBounds.Extremes;
import io.trino.plugin.deltaforge.statistics.ColumnBounds.Values;
import io.trino.plugin.deltaforge.statistics.DomainMatcher.RangeMatcher;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Int128;

import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.statistics.FileMatch.ALL_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.NO_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.SOME_ROWS;

/**
 * Sorted ranges of strings, bytes or long decimals, compared with bounds in place.
 */
final class ValueRanges
        implements RangeMatcher
{
    private final End[] lows;
    private final End[] highs;

    static Optional<RangeMatcher> of(DeltaType type, ValueSet values)
    {
        if (type == DeltaPrimitive.STRING || type == DeltaPrimitive.BINARY || type instanceof DeltaDecimal) {
            return Optional.of(new ValueRanges(values.getRanges().getOrderedRanges()));
        }
        return Optional.empty();
    }

    private ValueRanges(List<Range> ranges)
    {
        lows = ranges.stream().map(range -> new End(range.getLowValue().orElse(null), range.isLowInclusive(), -1)).toArray(End[]::new);
        highs = ranges.stream().map(range -> new End(range.getHighValue().orElse(null), range.isHighInclusive(), 1)).toArray(End[]::new);
    }

    @Override
    public FileMatch match(Extremes extremes, int position)
    {
        ValueBlock minimums = ((Values) extremes).minimums();
        ValueBlock maximums = ((Values) extremes).maximums();
        int range = 0;
        int end = highs.length;
        while (range < end) {
            int middle = (range + end) >>> 1;
            if (highs[middle].admits(minimums, position, -1)) {
                end = middle;
            }
            else {
                range = middle + 1;
            }
        }
        if (range == highs.length || !lows[range].admits(maximums, position, 1)) {
            return NO_ROWS;
        }
        return lows[range].admits(minimums, position, -1) && highs[range].admits(maximums, position, 1) ? ALL_ROWS : SOME_ROWS;
    }

    /**
     * @param value null when the range is open on this side
     * @param outward the sign of a comparison with a value beyond this end
     */
    private record End(Object value, boolean inclusive, int outward)
    {
        /**
         * @param unknownSign how a missing bound compares with any value
         */
        boolean admits(ValueBlock bounds, int position, int unknownSign)
        {
            if (value == null) {
                return true;
            }
            int sign = bounds.isNull(position) ? unknownSign : Integer.signum(compare(bounds, position));
            return sign == 0 ? inclusive : sign != outward;
        }

        private int compare(ValueBlock bounds, int position)
        {
            if (bounds instanceof VariableWidthBlock texts) {
                Slice text = (Slice) value;
                return texts.getRawSlice().compareTo(texts.getRawSliceOffset(position), texts.getSliceLength(position), text, 0, text.length());
            }
            return ((Int128ArrayBlock) bounds).getInt128(position).compareTo((Int128) value);
        }
    }
}
