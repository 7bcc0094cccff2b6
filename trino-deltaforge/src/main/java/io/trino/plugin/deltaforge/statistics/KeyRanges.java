package io.trino.plugin.deltaforge.statistics;

import io.trino.plugin.deltaforge.statistics.ColumnBounds.Extremes;
import io.trino.plugin.deltaforge.statistics.ColumnBounds.Keys;
import io.trino.spi.predicate.Range;

import java.util.Arrays;
import java.util.List;

import static io.trino.plugin.deltaforge.statistics.FileMatch.ALL_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.NO_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.SOME_ROWS;

/**
 * Sorted, closed ranges of a type that has a {@link LongOrder}.
 */
final class KeyRanges
        implements DomainMatcher.RangeMatcher
{
    private final long[] lows;
    private final long[] highs;
    private final int count;

    KeyRanges(LongOrder order, List<Range> ranges)
    {
        lows = new long[ranges.size()];
        highs = new long[ranges.size()];
        int kept = 0;
        for (Range range : ranges) {
            long low = range.isLowUnbounded() ? Long.MIN_VALUE : order.key(range.getLowBoundedValue());
            long high = range.isHighUnbounded() ? order.greatestKey() : order.key(range.getHighBoundedValue());
            int lowStep = range.isLowUnbounded() || range.isLowInclusive() ? 0 : 1;
            int highStep = range.isHighUnbounded() || range.isHighInclusive() ? 0 : 1;
            if ((low == high && lowStep + highStep > 0) || low + lowStep > high - highStep) {
                continue;
            }
            // Joining neighbours lets IN (1, 2, 3) cover a file that spans 1 to 3
            if (kept == 0 || low + lowStep - 1 > highs[kept - 1]) {
                lows[kept++] = low + lowStep;
            }
            highs[kept - 1] = high - highStep;
        }
        count = kept;
    }

    @Override
    public FileMatch match(Extremes extremes, int position)
    {
        Keys keys = (Keys) extremes;
        long minimum = keys.minimums()[position];
        long maximum = keys.maximums()[position];
        int found = Arrays.binarySearch(highs, 0, count, minimum);
        int range = found < 0 ? ~found : found;
        if (range == count || lows[range] > maximum) {
            return NO_ROWS;
        }
        return lows[range] <= minimum && maximum <= highs[range] ? ALL_ROWS : SOME_ROWS;
    }
}
