package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.action.AddFile;

import java.util.List;
import java.util.Map;

record OptimizeMetrics(long rewrittenFiles, long addedFiles, long rewrittenBytes, long addedBytes, long removedDeletionVectors, long otherProviderFiles, long remainingBytes)
{
    static OptimizeMetrics of(OptimizePlan plan, List<AddFile> added)
    {
        return new OptimizeMetrics(
                plan.inputs().size(),
                added.size(),
                plan.size(),
                added.stream().mapToLong(AddFile::size).sum(),
                plan.inputs().stream().filter(input -> input.file().deletionVector().isPresent()).count(),
                plan.otherProviderFiles(),
                plan.remainingBytes());
    }

    Map<String, Long> byName()
    {
        return ImmutableMap.of(
                "rewritten_data_files_count", rewrittenFiles,
                "added_data_files_count", addedFiles,
                "rewritten_bytes", rewrittenBytes,
                "added_bytes", addedBytes,
                "removed_deletion_vectors_count", removedDeletionVectors,
                "other_provider_files_count", otherProviderFiles,
                "remaining_bytes", remainingBytes);
    }
}
