package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import it.unimi.dsi.fastutil.HashCommon;

import java.util.List;

/**
 * Cuts space into cells that hold equal shares of a sample, and numbers them along the Hilbert curve.
 * The nodes are in arrays, with the root first. A leaf is its own child, so that all rows can descend a level at a time.
 *
 * @param thresholds a row goes to the high child if its key is above this
 * @param tieShares the share of the rows at the threshold that go to the high child too, for a value too heavy for one cell
 * @param children the low and then the high child of each node
 * @param textCuts for each key that compares as bytes, the values that its thresholds are places among
 */
public record CellTree(int depth, int[] keys, long[] thresholds, float[] tieShares, int[] children, int[] cellOfNode, List<List<byte[]>> textCuts, List<Cell> cells)
{
    private static final int SAMPLE_ROWS_PER_CELL = 64;
    // Ties are broken for short stretches of rows, so that neighbours, which compress well, stay together
    private static final int TIE_STRETCH_BITS = 4;

    /**
     * @param group the cells of one group are adjacent, and together form one cell of the coarser level
     */
    public record Cell(int group, Region region) {}

    public CellTree
    {
        textCuts = ImmutableList.copyOf(textCuts);
        cells = ImmutableList.copyOf(cells);
    }

    /**
     * Cuts into about {@code groups} parts, such as files, and each of those into about {@code cellsPerGroup}, such as row groups.
     * There can be a few more, where that keeps equal values together.
     */
    public static CellTree cut(Keys sample, Region region, int groups, int cellsPerGroup)
    {
        return new CellTreeBuilder(sample, region, groups, cellsPerGroup).build();
    }

    /**
     * Orders rows that are all at hand into cells of about the given size.
     */
    public static Grouping order(Keys rows, Region region, int rowsPerCell)
    {
        int cells = Math.ceilDiv(rows.rowCount(), rowsPerCell);
        CellTree tree = cut(rows.sample(cells * SAMPLE_ROWS_PER_CELL), region, 1, cells);
        return Grouping.byCell(tree.locate(rows, 0), tree.cells().size());
    }

    /**
     * The cell of each row.
     *
     * @param firstRow numbers the rows for breaking ties; different batches should not share numbers
     */
    public int[] locate(Keys rows, long firstRow)
    {
        long[][] codes = new long[rows.types().size()][];
        for (int key = 0; key < codes.length; key++) {
            codes[key] = switch (rows.values(key)) {
                case NumberValues numbers -> numbers.codes();
                case TextValues texts -> texts.placesAmong(textCuts.get(key));
            };
        }

        int[] nodes = new int[rows.rowCount()];
        for (int level = 0; level < depth; level++) {
            descend(nodes, codes, firstRow);
        }
        for (int row = 0; row < nodes.length; row++) {
            nodes[row] = cellOfNode[nodes[row]];
        }
        return nodes;
    }

    private void descend(int[] nodes, long[][] codes, long firstRow)
    {
        for (int row = 0; row < nodes.length; row++) {
            int node = nodes[row];
            long code = codes[keys[node]][row];
            int side = code > thresholds[node] ? 1 : 0;
            if (tieShares[node] > 0 && code == thresholds[node]) {
                side = draw(firstRow + row, node) < tieShares[node] ? 1 : 0;
            }
            nodes[row] = children[2 * node + side];
        }
    }

    private static float draw(long row, int node)
    {
        return (HashCommon.murmurHash3((row >>> TIE_STRETCH_BITS) + HashCommon.murmurHash3(node + 1L)) >>> 40) * 0x1p-24f;
    }
}
