package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;

import java.util.List;

/**
 * @param remainingBytes the size of the files that need rewriting but that a limit left for the next run
 * @param otherProviderFiles files that were left alone because another engine clustered them
 */
public record RewritePlan(List<RewriteGroup> groups, long remainingBytes, int otherProviderFiles)
{
    public RewritePlan
    {
        groups = ImmutableList.copyOf(groups);
    }
}
