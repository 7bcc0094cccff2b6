package io.trino.plugin.deltaforge.advice;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Which values of one column each row group of a {@link TrialLayout} has. A reader skips a row group whose dictionary
 * lacks the wanted values, which on skewed or correlated columns saves much that bounds do not.
 */
final class Dictionaries
{
    // A reader does not check large dictionaries
    private static final int MAX_VALUES = 2048;

    private final BitSet[] seen;
    // The chance that the row group has a value between its bounds that its sampled rows lack
    private final double[] unseen;

    Dictionaries(ColumnSample column, int[] groupOfRow, int groups)
    {
        seen = new BitSet[groups];
        Arrays.setAll(seen, _ -> new BitSet());
        unseen = new double[groups];
        Arrays.fill(unseen, 1);
        if (column.distinctValues() > MAX_VALUES) {
            return;
        }
        int[][] counts = new int[groups][column.distinctValues()];
        for (int row = 0; row < groupOfRow.length; row++) {
            int rank = column.ranks()[row];
            if (rank != ColumnSample.NULL) {
                counts[groupOfRow[row]][rank]++;
                seen[groupOfRow[row]].set(rank);
            }
        }
        for (int group = 0; group < groups; group++) {
            // Chao's estimate of the values that a sample missed
            long once = Arrays.stream(counts[group]).filter(count -> count == 1).count();
            long twice = Arrays.stream(counts[group]).filter(count -> count == 2).count();
            int gaps = seen[group].length() - seen[group].nextSetBit(0) - seen[group].cardinality();
            unseen[group] = Math.min(1, once * (once - 1) / (2.0 * (twice + 1)) / Math.max(1, gaps));
        }
    }

    /**
     * For each row group, the chance that its dictionary does not rule the condition out.
     */
    double[] chances(Condition condition)
    {
        int values = condition.spans().stream().mapToInt(span -> span.high() - span.low() + 1).sum();
        double[] chances = new double[seen.length];
        Arrays.setAll(chances, group -> condition.nulls() || hasSeen(seen[group], condition) ? 1 : 1 - Math.pow(1 - unseen[group], values));
        return chances;
    }

    private static boolean hasSeen(BitSet ranks, Condition condition)
    {
        for (Condition.Span span : condition.spans()) {
            int next = ranks.nextSetBit(span.low());
            if (next >= 0 && next <= span.high()) {
                return true;
            }
        }
        return false;
    }
}
