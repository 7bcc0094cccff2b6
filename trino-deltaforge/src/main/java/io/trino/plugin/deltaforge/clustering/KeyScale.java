package io.trino.plugin.deltaforge.clustering;

import java.util.Arrays;

/**
 * Places the files of a table on one key, in rank: from 0 to 1 over the table's rows that are not null. It knows only the
 * files' bounds, and takes the rows of each file to be spread evenly between them.
 * <p>
 * The axis is cut into slots: each value that is some file's bound, and each gap between two such values.
 */
public final class KeyScale
{
    private static final int UNKNOWN = -1;
    private static final int EMPTY = -2;

    private final int[] firstSlots;
    private final int[] lastSlots;
    // The share of the rows below each slot, and last 1
    private final double[] below;

    /**
     * @param bounds the minimum of each file and then the maximum of each; null where the log has none
     * @param valueCounts how many rows of each file may have a value for the key
     */
    public KeyScale(KeyValues bounds, long[] valueCounts)
    {
        int files = valueCounts.length;
        Ranks ranks = Ranks.of(bounds);
        firstSlots = new int[files];
        lastSlots = new int[files];
        for (int file = 0; file < files; file++) {
            firstSlots[file] = 2 * ranks.ofPosition()[file];
            lastSlots[file] = 2 * ranks.ofPosition()[files + file];
            if (valueCounts[file] == 0) {
                firstSlots[file] = EMPTY;
            }
            else if (bounds.isNull(file) || firstSlots[file] > lastSlots[file]) {
                firstSlots[file] = UNKNOWN;
            }
        }

        double[] rows = spread(slotLengths(bounds, ranks), valueCounts);
        double total = Math.max(1, Arrays.stream(rows).sum());
        below = new double[rows.length + 1];
        for (int slot = 0; slot < rows.length; slot++) {
            below[slot + 1] = Math.min(1, below[slot] + rows[slot] / total);
        }
    }

    /**
     * Where the file starts. A file without bounds spans everything, and one with only nulls ends before it starts.
     */
    double low(int file)
    {
        return switch (firstSlots[file]) {
            case UNKNOWN -> 0;
            case EMPTY -> 1;
            default -> below[firstSlots[file]];
        };
    }

    double high(int file)
    {
        return switch (firstSlots[file]) {
            case UNKNOWN -> 1;
            case EMPTY -> 0;
            default -> below[lastSlots[file] + 1];
        };
    }

    /**
     * The width that no cut is known to get below: that of the heavier of the file's two bounds.
     */
    double grain(int file)
    {
        return firstSlots[file] < 0 ? 0 : Math.max(share(firstSlots[file]), share(lastSlots[file]));
    }

    /**
     * The most files that a filter on one value has to open.
     */
    int maxDepth()
    {
        int[] changes = new int[below.length + 1];
        for (int file = 0; file < firstSlots.length; file++) {
            if (firstSlots[file] == UNKNOWN) {
                changes[0]++;
            }
            else if (firstSlots[file] != EMPTY) {
                changes[firstSlots[file]]++;
                changes[lastSlots[file] + 1]--;
            }
        }
        Arrays.parallelPrefix(changes, Integer::sum);
        return Arrays.stream(changes).max().orElseThrow();
    }

    private double share(int slot)
    {
        return below[slot + 1] - below[slot];
    }

    private static double[] slotLengths(KeyValues bounds, Ranks ranks)
    {
        double[] lengths = new double[2 * ranks.count()];
        int[] examples = ranks.examples();
        for (int rank = 0; rank < examples.length; rank++) {
            lengths[2 * rank] = bounds.pointLength();
            if (rank + 1 < examples.length && !bounds.isNull(examples[rank])) {
                lengths[2 * rank + 1] = bounds.gapLength(examples[rank], examples[rank + 1]);
            }
        }
        return lengths;
    }

    // A segment tree only ever adds. Prefix sums would subtract, and lose the gaps between strings with a long common prefix.
    private double[] spread(double[] slotLengths, long[] valueCounts)
    {
        int slots = slotLengths.length;
        double[] lengths = new double[2 * slots];
        System.arraycopy(slotLengths, 0, lengths, slots, slots);
        for (int node = slots - 1; node > 0; node--) {
            lengths[node] = lengths[2 * node] + lengths[2 * node + 1];
        }

        double[] densities = new double[2 * slots];
        int[] cover = new int[2 * Integer.SIZE];
        for (int file = 0; file < valueCounts.length; file++) {
            if (firstSlots[file] < 0) {
                continue;
            }
            int count = cover(slots + firstSlots[file], slots + lastSlots[file] + 1, cover);
            double length = 0;
            for (int i = 0; i < count; i++) {
                length += lengths[cover[i]];
            }
            for (int i = 0; i < count; i++) {
                densities[cover[i]] += valueCounts[file] / length;
            }
        }
        for (int node = 2; node < densities.length; node++) {
            densities[node] += densities[node / 2];
        }

        double[] rows = new double[slots];
        Arrays.setAll(rows, slot -> densities[slots + slot] * slotLengths[slot]);
        return rows;
    }

    private static int cover(int from, int to, int[] nodes)
    {
        int count = 0;
        for (; from < to; from = (from + 1) / 2, to /= 2) {
            if (from % 2 == 1) {
                nodes[count++] = from;
            }
            if (to % 2 == 1) {
                nodes[count++] = to - 1;
            }
        }
        return count;
    }
}
