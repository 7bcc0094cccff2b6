package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.advice.Advice.Action;
import io.trino.plugin.deltaforge.advice.Advice.Prediction;
import io.trino.plugin.deltaforge.advice.KeySearch.Trial;
import io.trino.plugin.deltaforge.advice.Workloads.Workload;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.optimize.FileSampler;
import io.trino.plugin.deltaforge.optimize.OptimizeHandle;
import io.trino.plugin.deltaforge.optimize.OptimizeOptions;
import io.trino.plugin.deltaforge.optimize.OptimizePlan;
import io.trino.plugin.deltaforge.optimize.OptimizePlanner;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.plugin.deltaforge.advice.Advice.percent;
import static io.trino.plugin.deltaforge.advice.KeySearch.CLEARLY_LESS;
import static java.util.Objects.requireNonNull;

/**
 * Weighs the best keys for a table's workload against the table as it is.
 */
public final class Advisor
{
    private static final int FEWEST_SCANS = 10;
    // A smaller gain is not worth a rewrite
    private static final double WORTHWHILE = 0.8;

    private final Workloads workloads;
    private final OptimizePlanner planner;
    private final FileReader reader;

    @Inject
    Advisor(Workloads workloads, OptimizePlanner planner, FileReader reader)
    {
        this.workloads = requireNonNull(workloads, "workloads is null");
        this.planner = requireNonNull(planner, "planner is null");
        this.reader = requireNonNull(reader, "reader is null");
    }

    public Advice advise(ConnectorSession session, SchemaTableName table, Snapshot snapshot, WriterPool pool)
    {
        OptimizeHandle optimize = planner.prepare(session, table, snapshot, OptimizeOptions.DEFAULTS);
        Workload workload = workloads.load(session, table, snapshot, pool);
        TableSample sample = workload.sample();
        long scans = Math.round(workload.scans());
        if (scans < FEWEST_SCANS) {
            return Advice.none(scans, "Too little evidence: advice needs %s recent queries that filter or join the table, and there are %s.".formatted(FEWEST_SCANS, scans));
        }
        if (sample.isEmpty()) {
            return Advice.none(scans, "Too little evidence: the table has no rows in the columns that queries filtered on.");
        }

        List<Probe> probes = Probe.replay(workload);
        KeySearch search = new KeySearch(sample, probes, optimize.target().options().expectedGranularity(sample.tableRows(), sample.tableSize()), pool);
        List<ColumnSample> currentKeys = snapshot.definition().clusteringKeys().stream().map(key -> sample.column(key.physicalNames()).orElseThrow()).toList();
        Optional<Trial> current = currentKeys.isEmpty() ? Optional.empty() : Optional.of(search.tryAll(List.of(currentKeys)).getFirst());
        Optional<Trial> better = search.best().filter(best -> best.readShare() < CLEARLY_LESS * current.map(Trial::readShare).orElse(1.0));
        double now = new CurrentReads(session, sample, new FileSampler(reader, pool)).readShare(probes);

        Optional<Trial> chosen = better.or(() -> current);
        List<ColumnSample> keys = chosen.map(Trial::keys).orElse(ImmutableList.of());
        boolean changesKeys = !Set.copyOf(keys).equals(Set.copyOf(currentKeys));
        OptimizePlan plan = OptimizePlanner.plan(optimize, snapshot, RowFilter.ALL);
        double after = chosen.map(Trial::readShare).orElse(now);
        Action action = action(snapshot, plan, changesKeys, after < WORTHWHILE * now);
        long rewriteBytes = changesKeys || action == Action.OPTIMIZE_FULL ? sample.tableSize() : action == Action.OPTIMIZE ? plan.size() + plan.remainingBytes() : 0;
        Prediction prediction = new Prediction(now, Math.min(now, current.map(Trial::readShare).orElse(now)), after, rewriteBytes, plan.otherProviderFiles() > 0);

        List<String> names = (changesKeys ? keys : currentKeys).stream().map(key -> FieldNames.format(key.path())).toList();
        String reason = "%s recent queries read %s of the rows. %s".formatted(scans, percent(now), conclusion(snapshot, names, changesKeys, action, prediction));
        return new Advice(names, scans, Optional.of(prediction), action, reason, new ColumnVerdicts(sample, probes, search, keys).explain());
    }

    private static Action action(Snapshot snapshot, OptimizePlan plan, boolean changesKeys, boolean worthwhile)
    {
        if (!worthwhile || !snapshot.definition().partitionColumns().isEmpty()) {
            return Action.NONE;
        }
        if (changesKeys) {
            return Action.CHANGE_KEYS;
        }
        if (plan.otherProviderFiles() > 0) {
            return Action.OPTIMIZE_FULL;
        }
        return plan.groups().isEmpty() ? Action.NONE : Action.OPTIMIZE;
    }

    private static String conclusion(Snapshot snapshot, List<String> keys, boolean changesKeys, Action action, Prediction prediction)
    {
        if (keys.isEmpty()) {
            return "No keys would help: the table is too small, or the filters keep most of it.";
        }
        String gain = "Clustered by %s, they would read %s".formatted(String.join(", ", keys), percent(prediction.after()));
        return switch (action) {
            case CHANGE_KEYS -> gain + ".";
            case OPTIMIZE, OPTIMIZE_FULL -> "The keys suit them, but the files need an optimize. %s.".formatted(gain);
            case NONE -> {
                if (!snapshot.definition().partitionColumns().isEmpty()) {
                    yield gain + ". A partitioned table gets keys only through CREATE OR REPLACE TABLE.";
                }
                yield changesKeys ? gain + ", which is not worth a rewrite." : "No other keys are clearly better.";
            }
        };
    }
}
