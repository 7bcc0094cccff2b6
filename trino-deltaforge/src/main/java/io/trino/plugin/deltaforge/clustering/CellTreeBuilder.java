package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.CellTree.Cell;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingDouble;

/**
 * Halves a sample at its quantiles, along the key that is widest in table-wide rank, until the parts have the wanted size.
 */
final class CellTreeBuilder
{
    // The curve's own key is cut unless another is clearly wider, so that noise does not break the curve
    private static final double NEARLY_WIDEST = 0.75;
    // To keep equal values together, a cell may be this small or this large against the wanted size
    private static final double SMALLEST_CELL = 0.55;
    private static final double LARGEST_CELL = 1.15;

    private final List<SampledKey> keys;
    private final Curve start;
    private final double rowsPerGroup;
    private final double rowsPerCell;

    // Sample rows in the low half. The high half is the rank by which a range was last sorted.
    private final long[] rows;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Cell> cells = new ArrayList<>();
    private int groups;
    private int depth;

    CellTreeBuilder(Keys sample, Region region, int groups, int cellsPerGroup)
    {
        checkArgument(groups > 0 && cellsPerGroup > 0, "A tree needs at least one cell");
        keys = IntStream.range(0, sample.types().size())
                .mapToObj(key -> SampledKey.of(sample.values(key), region.width(key)))
                .toList();
        start = region.curve(keys.size());
        rows = IntStream.range(0, sample.rowCount()).asLongStream().toArray();
        rowsPerGroup = Math.max(1, (double) rows.length / groups);
        rowsPerCell = Math.max(1, rowsPerGroup / cellsPerGroup);
    }

    CellTree build()
    {
        cut(0, rows.length, start, false, 0);

        int[] nodeKeys = new int[nodes.size()];
        long[] thresholds = new long[nodes.size()];
        float[] tieShares = new float[nodes.size()];
        int[] children = new int[2 * nodes.size()];
        int[] cellOfNode = new int[nodes.size()];
        List<int[]> cutRanks = IntStream.range(0, keys.size()).mapToObj(this::cutRanks).toList();
        for (int node = 0; node < nodes.size(); node++) {
            switch (nodes.get(node)) {
                case Leaf(int cell) -> {
                    cellOfNode[node] = cell;
                    Arrays.fill(children, 2 * node, 2 * node + 2, node);
                }
                case Branch(Cut cut, int low, int high) -> {
                    nodeKeys[node] = cut.key();
                    thresholds[node] = keys.get(cut.key()).threshold(cut.rank(), cutRanks.get(cut.key()));
                    tieShares[node] = cut.tieShare();
                    children[2 * node] = low;
                    children[2 * node + 1] = high;
                }
            }
        }
        List<List<byte[]>> textCuts = IntStream.range(0, keys.size()).mapToObj(key -> keys.get(key).texts(cutRanks.get(key))).toList();
        return new CellTree(depth, nodeKeys, thresholds, tieShares, children, cellOfNode, textCuts, cells);
    }

    private int cut(int from, int to, Curve curve, boolean insideGroup, int level)
    {
        double wantedRows = insideGroup ? rowsPerCell : rowsPerGroup;
        int parts = (int) Math.ceil((to - from) / wantedRows - (LARGEST_CELL - 1));
        if (parts <= 1 && !insideGroup) {
            groups++;
            return cut(from, to, curve, true, level);
        }

        int node = nodes.size();
        nodes.add(new Leaf(cells.size()));
        double[] widths = keys.stream().mapToDouble(key -> key.width(rows, from, to)).toArray();
        if (parts <= 1) {
            cells.add(new Cell(groups - 1, Region.of(curve, widths)));
            depth = Math.max(depth, level);
            return node;
        }

        int lowParts = parts / 2;
        int quantile = Math.clamp(from + Math.round((double) (to - from) * lowParts / parts), from + 1, to - 1);
        Cut cut = choose(from, to, quantile, SMALLEST_CELL * wantedRows, byPreference(widths, curve));
        Curve turned = curve;
        while (turned.nextKey() != cut.key()) {
            turned = turned.firstHalf();
        }
        if (turned.visitsLowHalfFirst()) {
            int low = cut(from, cut.index(), turned.firstHalf(), insideGroup, level + 1);
            nodes.set(node, new Branch(cut, low, cut(cut.index(), to, turned.secondHalf(), insideGroup, level + 1)));
        }
        else {
            int high = cut(cut.index(), to, turned.firstHalf(), insideGroup, level + 1);
            nodes.set(node, new Branch(cut, cut(from, cut.index(), turned.secondHalf(), insideGroup, level + 1), high));
        }
        return node;
    }

    private List<Integer> byPreference(double[] widths, Curve curve)
    {
        double widest = Arrays.stream(widths).max().orElseThrow();
        while (widths[curve.nextKey()] < NEARLY_WIDEST * widest) {
            curve = curve.firstHalf();
        }
        int first = curve.nextKey();
        return IntStream.range(0, widths.length)
                .filter(key -> key == first || widths[key] > 0)
                .boxed()
                .sorted(comparingDouble(key -> key == first ? Double.NEGATIVE_INFINITY : -widths[key]))
                .toList();
    }

    /**
     * Cuts between two values of the first key that allows it, or else through the rows that share one value.
     */
    private Cut choose(int from, int to, int quantile, double fewestRows, List<Integer> preference)
    {
        for (int key : preference) {
            Ties ties = sortBy(key, from, to, quantile);
            boolean below = ties.from() - from >= fewestRows && to - ties.from() >= fewestRows;
            boolean above = ties.to() - from >= fewestRows && to - ties.to() >= fewestRows;
            if (below || above) {
                int index = !above || (below && quantile - ties.from() <= ties.to() - quantile) ? ties.from() : ties.to();
                return new Cut(key, index, rankAt(index - 1), 0);
            }
        }
        int key = preference.getFirst();
        Ties ties = sortBy(key, from, to, quantile);
        return new Cut(key, quantile, rankAt(quantile), (float) (ties.to() - quantile) / (ties.to() - ties.from()));
    }

    private Ties sortBy(int key, int from, int to, int quantile)
    {
        int[] ranks = keys.get(key).ranks().ofPosition();
        for (int i = from; i < to; i++) {
            int row = (int) rows[i];
            rows[i] = ((long) ranks[row] << Integer.SIZE) | row;
        }
        Arrays.sort(rows, from, to);
        long lowest = (long) rankAt(quantile) << Integer.SIZE;
        return new Ties(firstAbove(from, to, lowest - 1), firstAbove(from, to, lowest | 0xFFFF_FFFFL));
    }

    // The bound is never in the array, since no row has the number 2^32 - 1
    private int firstAbove(int from, int to, long bound)
    {
        return -Arrays.binarySearch(rows, from, to, bound) - 1;
    }

    private int rankAt(int index)
    {
        return (int) (rows[index] >>> Integer.SIZE);
    }

    private int[] cutRanks(int key)
    {
        return nodes.stream()
                .mapToInt(node -> node instanceof Branch branch && branch.cut().key() == key ? branch.cut().rank() : -1)
                .filter(rank -> rank >= 0 && !keys.get(key).isNull(rank))
                .distinct()
                .sorted()
                .toArray();
    }

    private sealed interface Node {}

    private record Leaf(int cell)
            implements Node {}

    private record Branch(Cut cut, int low, int high)
            implements Node {}

    private record Cut(int key, int index, int rank, float tieShare) {}

    private record Ties(int from, int to) {}

    /**
     * @param places where in the table each rank lies. Nulls take no room, because a point filter never asks for one.
     */
    private record SampledKey(KeyValues values, Ranks ranks, double[] places)
    {
        static SampledKey of(KeyValues values, double width)
        {
            Ranks ranks = Ranks.of(values);
            double[] places = new double[ranks.count()];
            int present = 0;
            for (int position = 0; position < values.size(); position++) {
                if (!values.isNull(position)) {
                    places[ranks.ofPosition()[position]]++;
                    present++;
                }
            }
            double below = 0;
            for (int rank = 0; rank < places.length; rank++) {
                double count = places[rank];
                places[rank] = width * (below + count / 2) / Math.max(1, present);
                below += count;
            }
            return new SampledKey(values, ranks, places);
        }

        double width(long[] rows, int from, int to)
        {
            int lowest = Integer.MAX_VALUE;
            int highest = -1;
            for (int i = from; i < to; i++) {
                int rank = ranks.ofPosition()[(int) rows[i]];
                lowest = Math.min(lowest, rank);
                highest = Math.max(highest, rank);
            }
            return highest < 0 ? 0 : places[highest] - places[lowest];
        }

        boolean isNull(int rank)
        {
            return values.isNull(ranks.examples()[rank]);
        }

        long threshold(int rank, int[] cutRanks)
        {
            return switch (values) {
                case NumberValues numbers -> numbers.codes()[ranks.examples()[rank]];
                case TextValues _ -> isNull(rank) ? -1 : 2L * Arrays.binarySearch(cutRanks, rank) + 1;
            };
        }

        List<byte[]> texts(int[] cutRanks)
        {
            return switch (values) {
                case NumberValues _ -> ImmutableList.of();
                case TextValues texts -> Arrays.stream(cutRanks).mapToObj(rank -> texts.bytes(ranks.examples()[rank])).toList();
            };
        }
    }
}
