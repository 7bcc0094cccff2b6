package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.plugin.deltaforge.write.WriteOptions.Granularity;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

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

    private final TrialCells coarse;
    private final TrialCells fine;
    // How many more times the cells would have to be cut as finely as from coarse to fine
    private final double furtherSteps;

    TrialLayout(TableSample sample, List<ColumnSample> keys, Granularity wanted)
    {
        int cells = Math.clamp(wanted.pages(), 1, Math.max(1, sample.rowCount() / ROWS_PER_CELL));
        int groups = Math.clamp(cells < wanted.pages() ? cells / CELLS_PER_GROUP : wanted.rowGroups(), 1, cells);
        // Only the order of the values decides the cuts, and ranks compare faster
        Keys rows = new Keys(Collections.nCopies(keys.size(), INTEGER), new Page(keys.stream().map(TrialLayout::rankBlock).toArray(Block[]::new)));
        CellTree tree = CellTree.cut(rows, Region.wholeTable(), groups, cells / groups);
        int[] cellOfRow = tree.locate(rows, 0);
        int[] groupOfCell = tree.cells().stream().mapToInt(CellTree.Cell::group).toArray();
        int[] groupOfRow = Arrays.stream(cellOfRow).map(cell -> groupOfCell[cell]).toArray();
        int groupCount = groupOfCell[groupOfCell.length - 1] + 1;
        Map<ColumnSample, Dictionaries> dictionaries = Maps.toMap(sample.columns(), column -> new Dictionaries(column, groupOfRow, groupCount));
        fine = new TrialCells(sample, cellOfRow, groupOfCell, dictionaries);
        coarse = new TrialCells(sample, groupOfRow, IntStream.range(0, groupCount).toArray(), dictionaries);
        furtherSteps = Math.log(Math.max(1, (double) wanted.pages() / cells)) / Math.log(CELLS_PER_GROUP);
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
}
