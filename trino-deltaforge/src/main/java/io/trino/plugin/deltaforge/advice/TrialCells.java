package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.Maps;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The bounds of each column in each cell of a {@link TrialLayout}, by which a reader would skip.
 */
final class TrialCells
{
    private final int totalRows;
    private final int[] rowCounts;
    private final int[] groupOfCell;
    private final Map<ColumnSample, Bounds> bounds;
    private final Map<ColumnSample, Dictionaries> dictionaries;

    TrialCells(TableSample sample, int[] cellOfRow, int[] groupOfCell, Map<ColumnSample, Dictionaries> dictionaries)
    {
        totalRows = cellOfRow.length;
        rowCounts = new int[groupOfCell.length];
        for (int cell : cellOfRow) {
            rowCounts[cell]++;
        }
        this.groupOfCell = groupOfCell;
        bounds = Maps.toMap(sample.columns(), column -> Bounds.of(column.ranks(), cellOfRow, rowCounts.length));
        this.dictionaries = dictionaries;
    }

    double readShare(Probe probe)
    {
        double[] read = new double[rowCounts.length];
        for (List<Condition> conditions : probe.alternatives()) {
            double[] chances = new double[rowCounts.length];
            Arrays.fill(chances, 1);
            for (Condition condition : conditions) {
                Bounds cells = bounds.get(condition.column());
                double[] inDictionary = dictionaries.get(condition.column()).chances(condition);
                Arrays.setAll(chances, cell -> condition.overlaps(cells.lows()[cell], cells.highs()[cell], cells.hasNulls().get(cell)) ? chances[cell] * inDictionary[groupOfCell[cell]] : 0);
            }
            Arrays.setAll(read, cell -> Math.max(read[cell], chances[cell]));
        }
        return IntStream.range(0, read.length).mapToDouble(cell -> read[cell] * rowCounts[cell]).sum() / totalRows;
    }

    private record Bounds(int[] lows, int[] highs, BitSet hasNulls)
    {
        static Bounds of(int[] ranks, int[] cellOfRow, int cells)
        {
            Bounds bounds = new Bounds(new int[cells], new int[cells], new BitSet());
            Arrays.fill(bounds.lows, Integer.MAX_VALUE);
            for (int row = 0; row < ranks.length; row++) {
                int cell = cellOfRow[row];
                if (ranks[row] == ColumnSample.NULL) {
                    bounds.hasNulls.set(cell);
                }
                else {
                    bounds.lows[cell] = Math.min(bounds.lows[cell], ranks[row]);
                    bounds.highs[cell] = Math.max(bounds.highs[cell], ranks[row]);
                }
            }
            return bounds;
        }
    }
}
