package io.trino.plugin.deltaforge.background;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.advice.Advice;
import io.trino.plugin.deltaforge.advice.Advice.Action;
import io.trino.plugin.deltaforge.advice.Advice.Prediction;
import io.trino.plugin.deltaforge.advice.Advisor;
import io.trino.plugin.deltaforge.advice.WorkloadConfig;
import io.trino.plugin.deltaforge.background.Watchlist.Entry;
import io.trino.plugin.deltaforge.ddl.SetProperties;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger.AUTO_CLUSTER;
import static java.util.Objects.requireNonNull;

/**
 * Gives a table the advised keys, if that clearly pays and its keys have had their time.
 */
final class AutoCluster
{
    // Twice the cost of a rewrite, which is taken to be that of ten scans of the whole table
    private static final double FULL_SCANS_TO_SAVE = 20;
    // The way back must be as clear, so a workload that wavers changes nothing
    private static final double CLEARLY_LESS = 0.7;

    private final Advisor advisor;
    private final Budget budget;
    private final Duration restingTime;

    @Inject
    AutoCluster(Advisor advisor, Budget budget, WorkloadConfig config)
    {
        this.advisor = requireNonNull(advisor, "advisor is null");
        this.budget = requireNonNull(budget, "budget is null");
        restingTime = config.getHalfLife().toJavaTime();
    }

    void run(Entry entry, Job job)
    {
        Snapshot snapshot = job.snapshot();
        Advice advice = job.cancellation().interruptibly(() -> advisor.advise(job.session(), job.table(), snapshot, budget.pool()));
        Optional<String> objection = advice.action() == Action.CHANGE_KEYS ? objection(advice.scans(), advice.prediction().orElseThrow()) : Optional.of(advice.reason());
        objection.or(() -> restsUntil(snapshot).map(time -> {
                    entry.postponeAdvice(time);
                    return "The keys were changed lately, and stay until %s.".formatted(time);
                }))
                .ifPresentOrElse(reason -> job.end(AUTO_CLUSTER, State.SKIPPED, reason), () -> changeKeys(job, advice));
    }

    private static Optional<String> objection(long scans, Prediction prediction)
    {
        if (prediction.needsFullMode()) {
            return Optional.of("Another engine clustered some files, and new keys would not reach them. Run optimize with mode => 'full' once.");
        }
        double saved = scans * (prediction.withoutChange() - prediction.after());
        if (prediction.after() > CLEARLY_LESS * prediction.withoutChange() || saved < FULL_SCANS_TO_SAVE) {
            return Optional.of("Other keys would not clearly repay the rewrite. They would have saved %s recent queries %s scans of the whole table.".formatted(scans, Math.round(saved)));
        }
        return Optional.empty();
    }

    // The log decides, so this holds across restarts and clusters, and for keys that a user chose
    private Optional<Instant> restsUntil(Snapshot snapshot)
    {
        Instant start = Instant.now().minus(restingTime);
        return snapshot.history(0, snapshot.version())
                .takeWhile(commit -> commit.timestamp().isAfter(start))
                .filter(commit -> commit.commitInfo().flatMap(CommitInfo::operation).equals(Optional.of(SetProperties.CLUSTER_BY)))
                .findFirst()
                .map(commit -> commit.timestamp().plus(restingTime));
    }

    private static void changeKeys(Job job, Advice advice)
    {
        TableDefinition before = job.snapshot().definition();
        TableDefinition after = before.withClusteringKeys(advice.keys());
        Map<String, String> parameters = ImmutableMap.<String, String>builder()
                .putAll(SetProperties.keyChange(before, after))
                .put("auto", "true")
                .put("reason", advice.reason())
                .buildOrThrow();
        job.snapshot().newTransaction(WriteKind.METADATA)
                .setDefinition(after)
                .inTurn(job::awaitTurn)
                .commit(new Operation(SetProperties.CLUSTER_BY, parameters, ImmutableMap.of()))
                .versionOrThrow();
        job.end(AUTO_CLUSTER, State.FINISHED, advice.reason());
    }
}
