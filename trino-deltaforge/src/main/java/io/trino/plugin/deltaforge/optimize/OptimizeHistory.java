package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import io.airlift.json.JsonCodec;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What an optimize says about itself in the table's history. The names are Delta Spark's, but for two.
 */
final class OptimizeHistory
{
    private static final String COMPLETED_FOR = "completedFor";
    private static final String OTHER_PROVIDER_FILES = "numOtherProviderFiles";
    private static final JsonCodec<List<String>> LIST = JsonCodec.listJsonCodec(String.class);

    private OptimizeHistory() {}

    static Operation describe(OptimizePlan plan, List<AddFile> added, OptimizeMetrics metrics, boolean background)
    {
        OptimizeHandle optimize = plan.optimize();
        List<FieldPath> tableKeys = optimize.target().definition().clusteringKeys();
        ImmutableMap.Builder<String, String> parameters = ImmutableMap.<String, String>builder()
                .put("predicate", LIST.toJson(plan.filter().equals(RowFilter.ALL) ? ImmutableList.of() : ImmutableList.of(plan.filter().toString())))
                .put("zOrderBy", names(tableKeys.isEmpty() ? optimize.target().keys() : ImmutableList.of()))
                .put("clusterBy", names(tableKeys))
                .put("auto", String.valueOf(background));
        if (!tableKeys.isEmpty()) {
            parameters.put("isFull", String.valueOf(optimize.options().full()));
        }
        if (plan.isComplete()) {
            parameters.put(COMPLETED_FOR, request(optimize));
        }

        ImmutableMap.Builder<String, Long> counts = ImmutableMap.<String, Long>builder()
                .put("numAddedFiles", metrics.addedFiles())
                .put("numRemovedFiles", metrics.rewrittenFiles())
                .put("numAddedBytes", metrics.addedBytes())
                .put("numRemovedBytes", metrics.rewrittenBytes())
                .put("numDeletionVectorsRemoved", metrics.removedDeletionVectors())
                .put(OTHER_PROVIDER_FILES, metrics.otherProviderFiles());
        long[] sizes = added.stream().mapToLong(AddFile::size).sorted().toArray();
        List<String> quartiles = ImmutableList.of("minFileSize", "p25FileSize", "p50FileSize", "p75FileSize", "maxFileSize");
        for (int quartile = 0; quartile < quartiles.size() && sizes.length > 0; quartile++) {
            counts.put(quartiles.get(quartile), sizes[Math.min(sizes.length - 1, sizes.length * quartile / 4)]);
        }
        return new Operation("OPTIMIZE", parameters.buildOrThrow(), counts.buildOrThrow());
    }

    /**
     * An empty plan if the table's last change was this very optimize, run to its end. The planner predicts its own output
     * only closely, and a merge that nearly paid before must not make a repeated statement rewrite anything.
     */
    static Optional<OptimizePlan> ifRepeated(OptimizeHandle optimize, Snapshot snapshot)
    {
        return snapshot.commitInfo()
                .filter(commit -> commit.readVersion().equals(OptionalLong.of(snapshot.version() - 1)))
                .filter(commit -> request(optimize).equals(commit.operationParameters().get(COMPLETED_FOR)))
                .map(commit -> Ints.tryParse(commit.operationMetrics().getOrDefault(OTHER_PROVIDER_FILES, "")))
                .map(otherProviderFiles -> new OptimizePlan(optimize, snapshot, RowFilter.ALL, ImmutableList.of(), 0, otherProviderFiles));
    }

    private static String request(OptimizeHandle optimize)
    {
        long targetSize = optimize.target().options().targetFileSize();
        OptimizeOptions options = optimize.options();
        return "%s keys=%s targetSize=%s threshold=%s".formatted(
                options.full() ? "full" : "incremental",
                names(optimize.target().keys()),
                targetSize,
                options.fileSizeThreshold().isPresent() ? options.fileSizeThreshold().getAsLong() : "default");
    }

    private static String names(List<FieldPath> keys)
    {
        return LIST.toJson(keys.stream().map(FieldNames::sparkName).toList());
    }
}
