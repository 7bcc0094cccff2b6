package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Group;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Input;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.write.Batches;
import io.trino.plugin.deltaforge.write.CellAddress;
import io.trino.plugin.deltaforge.write.LayoutSize;
import io.trino.plugin.deltaforge.write.RowFormat;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.NodeManager;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterators.concat;
import static com.google.common.collect.Iterators.transform;
import static com.google.common.math.LongMath.saturatedMultiply;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * Cuts the groups of a plan into cells, and their files into splits.
 */
public final class RewriteSplits
{
    // Up to here one sink cuts a group by itself sooner than the files could be sampled
    private static final long SMALL_GROUP = 16 << 20;
    // Compaction leaves a short last file in each bin, and a bin goes to one node
    private static final int FILES_PER_BIN = 16;
    private static final int SPLITS_PER_CORE = 8;
    private static final long MIN_PART_SIZE = 4 << 20;
    private static final long MAX_SPLIT_SIZE = 128 << 20;
    private static final long OPEN_COST = 256 << 10;

    private final Writes writes;
    private final FileSampler sampler;
    private final WriterPool pool;
    private final NodeManager nodes;

    @Inject
    RewriteSplits(Writes writes, FileSampler sampler, WriterPool pool, NodeManager nodes)
    {
        this.writes = requireNonNull(writes, "writes is null");
        this.sampler = requireNonNull(sampler, "sampler is null");
        this.pool = requireNonNull(pool, "pool is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
    }

    public ConnectorSplitSource create(ConnectorSession session, Snapshot snapshot, RewriteScan scan, OptimizeStatement statement)
    {
        return new RewriteSplitSource(statement.plan(), () -> OptimizePlanner.plan(scan.optimize(), snapshot, scan.filter()), plan -> of(session, plan));
    }

    /**
     * Samples each group only when its first split is asked for.
     */
    Iterator<RewriteSplit> of(ConnectorSession session, OptimizePlan plan)
    {
        RowFormat format = writes.format(plan.optimize().target());
        long cores = (long) pool.threads() * Math.max(1, nodes.getWorkerNodes().size());
        long splitSize = Math.min(MAX_SPLIT_SIZE, (plan.size() + OPEN_COST * plan.inputs().size()) / (cores * SPLITS_PER_CORE));
        return concat(transform(IntStream.range(0, plan.groups().size()).iterator(), number -> splitGroup(session, plan, format, number, splitSize).iterator()));
    }

    private List<RewriteSplit> splitGroup(ConnectorSession session, OptimizePlan plan, RowFormat format, int number, long splitSize)
    {
        Group group = plan.groups().get(number);
        Region region = group.choice().region();
        long targetSize = format.target().options().targetFileSize();
        // Files written one after another tend to hold neighbouring rows
        List<Input> inputs = ImmutableList.sortedCopyOf(comparingLong(input -> input.file().modificationTime()), group.inputs());

        if (format.keyTypes().isEmpty()) {
            List<List<Input>> bins = Batches.of(inputs, input -> input.file().size(), saturatedMultiply(targetSize, FILES_PER_BIN));
            return IntStream.range(0, bins.size()).boxed()
                    .flatMap(bin -> splits(plan, bins.get(bin), splitSize, new CellAddress(number, bin, 0, false, region), Optional.empty()).stream())
                    .toList();
        }

        List<Page> trialRows = group.choice().size() <= Math.min(SMALL_GROUP, targetSize) ? ImmutableList.of() : sampler.trialRows(session, plan.snapshot(), inputs);
        if (trialRows.stream().allMatch(page -> page.getPositionCount() == 0)) {
            return splits(plan, inputs, splitSize, new CellAddress(number, 0, 0, false, region), Optional.empty());
        }
        long rows = inputs.stream().mapToLong(input -> Math.max(0, input.liveRows())).sum()
                + sampler.countRows(session, plan.snapshot(), inputs.stream().filter(input -> input.liveRows() < 0).map(Input::file).toList());
        LayoutSize size = LayoutSize.measure(format, Math.max(1, rows), trialRows);
        List<AddFile> files = inputs.stream().map(Input::file).toList();
        CellTree tree = size.cut(sampler.sample(session, plan.snapshot(), format.target().keys(), files, Math.max(1, rows), size.sampleRows(), (long) size.groups() * size.cellsPerGroup()), region);
        return splits(plan, inputs, splitSize, new CellAddress(number, 0, 0, size.oneFilePerGroup(), region), Optional.of(tree));
    }

    private static List<RewriteSplit> splits(OptimizePlan plan, List<Input> inputs, long splitSize, CellAddress firstCell, Optional<CellTree> tree)
    {
        List<FileRange> ranges = inputs.stream()
                .flatMap(input -> FileRange.of(plan.snapshot(), input.file()).divide(Math.max(MIN_PART_SIZE, splitSize)).stream())
                .toList();
        return Batches.of(ranges, range -> range.length() + OPEN_COST, splitSize).stream().map(part -> new RewriteSplit(part, firstCell, tree)).toList();
    }
}
