package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.stream.Collectors.groupingBy;

/**
 * The sample, laid out by some keys into cells that stand for the pages of the table. A sample cannot fill as many cells
 * as a large table has pages, so there the trend from coarse cells to fine ones is carried on.
 */
final class TrialLayout
{
    private static final int ROWS_PER_CELL = 64;
    private static final int CELLS_PER_GROUP = 16;

    private final Cells coarse;
    private final Cells fine;
    // How many more times the cells would have to be cut as finely as from coarse to fine
    private final double furtherSteps;

    TrialLayout(TableSample sample, List<ColumnSample> keys, long pages)
    {
        int cells = Math.clamp(pages, 1, Math.max(1, sample.rowCount() / ROWS_PER_CELL));
        int groups = cells < pages ? Math.max(1, cells / CELLS_PER_GROUP) : 1;
        // Only the order of the values decides the cuts, and ranks compare faster
        Keys rows = new Keys(Collections.nCopies(keys.size(), INTEGER), new Page(keys.stream().map(TrialLayout::rankBlock).toArray(Block[]::new)));
        CellTree tree = CellTree.cut(rows, Region.wholeTable(), groups, cells / groups);
        int[] cellOfRow = tree.locate(rows, 0);
        fine = new Cells(sample, cellOfRow);
        coarse = new Cells(sample, Arrays.stream(cellOfRow).map(cell -> tree.cells().get(cell).group()).toArray());
        furtherSteps = Math.log(Math.max(1, (double) pages / cells)) / Math.log(CELLS_PER_GROUP);
    }

    /**
     * The share of the rows that a probe has to decode, on average.
     */
    double readShare(List<Probe> probes)
    {
        return probes.stream()
                .collect(groupingBy(probe -> probe.conditions().map(Condition::column).collect(toImmutableSet())))
                .values().stream()
                .mapToDouble(alike -> alike.size() * readShareOfAlike(alike))
                .sum() / probes.size();
    }

    private double readShareOfAlike(List<Probe> probes)
    {
        double read = mean(probes, fine::readShare);
        double needed = Math.min(read, mean(probes, Probe::share));
        double coarseWaste = mean(probes, coarse::readShare) - needed;
        double trend = coarseWaste > 0 ? Math.clamp((read - needed) / coarseWaste, 1.0 / CELLS_PER_GROUP, 1) : 1;
        return needed + (read - needed) * Math.pow(trend, furtherSteps);
    }

    private static double mean(List<Probe> probes, ToDoubleFunction<Probe> value)
    {
        return probes.stream().mapToDouble(value).average().orElseThrow();
    }

    private static Block rankBlock(ColumnSample column)
    {
        BlockBuilder block = INTEGER.createFixedSizeBlockBuilder(column.ranks().length);
        for (int rank : column.ranks()) {
            writeNativeValue(INTEGER, block, rank == ColumnSample.NULL ? null : (long) rank);
        }
        return block.build();
    }

    private static final class Cells
    {
        private final int totalRows;
        private final int[] rowCounts;
        private final Map<ColumnSample, Bounds> bounds;

        Cells(TableSample sample, int[] cellOfRow)
        {
            totalRows = cellOfRow.length;
            rowCounts = new int[Arrays.stream(cellOfRow).max().orElseThrow() + 1];
            for (int cell : cellOfRow) {
                rowCounts[cell]++;
            }
            bounds = Maps.toMap(sample.columns(), column -> Bounds.of(column.ranks(), cellOfRow, rowCounts.length));
        }

        double readShare(Probe probe)
        {
            BitSet read = new BitSet();
            for (List<Condition> conditions : probe.alternatives()) {
                BitSet matching = new BitSet();
                matching.set(0, rowCounts.length);
                conditions.forEach(condition -> bounds.get(condition.column()).keepOverlapping(condition, matching));
                read.or(matching);
            }
            return (double) read.stream().map(cell -> rowCounts[cell]).sum() / totalRows;
        }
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

        void keepOverlapping(Condition condition, BitSet cells)
        {
            for (int cell = cells.nextSetBit(0); cell >= 0; cell = cells.nextSetBit(cell + 1)) {
                cells.set(cell, condition.overlaps(lows[cell], highs[cell], hasNulls.get(cell)));
            }
        }
    }
}
