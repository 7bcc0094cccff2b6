package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.RewriteGroup;
import io.trino.plugin.deltaforge.clustering.RewriteReason;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.scan.RowFilter;

import java.util.List;

/**
 * The files that one commit of an optimize rewrites.
 *
 * @param remainingBytes what a limit left for the next run
 */
public record OptimizePlan(OptimizeHandle optimize, Snapshot snapshot, RowFilter filter, List<Group> groups, long remainingBytes, int otherProviderFiles)
{
    /**
     * Files that become one layout.
     */
    public record Group(RewriteGroup choice, List<Input> inputs) {}

    /**
     * @param liveRows negative if the log does not say
     * @param health as in {@link io.trino.plugin.deltaforge.clustering.Layout#health}
     * @param expectedGain as in {@link RewriteGroup#expectedGain}
     */
    public record Input(AddFile file, long liveRows, RewriteReason reason, double health, double expectedGain) {}

    public OptimizePlan
    {
        groups = ImmutableList.copyOf(groups);
    }

    public List<Input> inputs()
    {
        return groups.stream().flatMap(group -> group.inputs().stream()).toList();
    }

    public long size()
    {
        return groups.stream().mapToLong(group -> group.choice().size()).sum();
    }

    /**
     * The bytes that a filter on one value of one key no longer has to open, on average.
     */
    public double expectedGain()
    {
        return optimize.target().keys().isEmpty() ? 0 : inputs().stream().mapToDouble(Input::expectedGain).sum();
    }

    /**
     * Whether the run sees the whole table and leaves nothing.
     */
    boolean isComplete()
    {
        return filter.equals(RowFilter.ALL) && optimize.options().maxRewriteSize().isEmpty() && remainingBytes == 0;
    }
}
