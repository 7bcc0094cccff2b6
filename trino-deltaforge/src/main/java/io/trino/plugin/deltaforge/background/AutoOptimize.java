package io.trino.plugin.deltaforge.background;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.background.Watchlist.Entry;
import io.trino.plugin.deltaforge.background.Watchlist.Outlook;
import io.trino.plugin.deltaforge.optimize.LocalRewrite;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;
import io.trino.plugin.deltaforge.optimize.OptimizeHandle;
import io.trino.plugin.deltaforge.optimize.OptimizeOptions;
import io.trino.plugin.deltaforge.optimize.OptimizePlan;
import io.trino.plugin.deltaforge.optimize.OptimizePlanner;
import io.trino.plugin.deltaforge.scan.RowFilter;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.math.LongMath.saturatedMultiply;
import static io.airlift.units.DataSize.succinctBytes;
import static io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger.AUTO_OPTIMIZE;
import static java.util.Objects.requireNonNull;

/**
 * Optimizes one batch of a table, as {@code CALL system.optimize} would.
 */
final class AutoOptimize
{
    // Fewer than a CALL takes: other tables are waiting, and a statement may undo the work
    private static final int FILES_PER_BATCH = 64;

    private final OptimizePlanner planner;
    private final LocalRewrite rewrite;
    private final Budget budget;

    enum Outcome
    {
        DONE,
        MORE_TO_DO,
        OVER_BUDGET,
    }

    @Inject
    AutoOptimize(OptimizePlanner planner, LocalRewrite rewrite, Budget budget)
    {
        this.planner = requireNonNull(planner, "planner is null");
        this.rewrite = rewrite.on(budget.pool());
        this.budget = budget;
    }

    /**
     * Empty if no rewrite pays.
     */
    Optional<Outlook> assess(Entry entry, Job job)
    {
        return Optional.of(entry.outlook(job.snapshot(), () -> {
            OptimizePlan plan = plan(job);
            if (plan.groups().isEmpty()) {
                String others = plan.otherProviderFiles() == 0 ? "" : " Another engine clustered %s files, which only mode => 'full' takes over.".formatted(plan.otherProviderFiles());
                job.end(AUTO_OPTIMIZE, State.SKIPPED, "No rewrite pays at version %s.%s".formatted(job.snapshot().version(), others));
            }
            return plan;
        })).filter(outlook -> outlook.files() > 0);
    }

    Outcome run(Entry entry, Job job)
    {
        OptimizePlan plan = plan(job);
        if (plan.groups().isEmpty()) {
            return Outcome.DONE;
        }
        MaintenanceRun run = job.list(AUTO_OPTIMIZE);
        run.expect(plan.size());
        if (!budget.trySpend(plan.size(), Instant.now())) {
            job.end(AUTO_OPTIMIZE, State.SKIPPED, "Too little is left of the %s that deltaforge.background.max-rewrite-size-per-hour allows.".formatted(succinctBytes(budget.bytesPerHour())));
            return Outcome.OVER_BUDGET;
        }
        rewrite.run(job.session(), plan, run, job.cancellation(), Optional.of(job::awaitTurn));
        run.end(State.FINISHED, Optional.empty());
        entry.succeeded();
        return plan.remainingBytes() > 0 ? Outcome.MORE_TO_DO : Outcome.DONE;
    }

    private OptimizePlan plan(Job job)
    {
        OptimizeHandle optimize = planner.prepare(job.session(), job.table(), job.snapshot(), OptimizeOptions.DEFAULTS);
        long batchSize = Math.min(budget.bytesPerHour(), saturatedMultiply(optimize.target().options().targetFileSize(), FILES_PER_BATCH));
        OptimizeOptions options = new OptimizeOptions(false, OptionalLong.of(batchSize), OptionalLong.empty(), ImmutableList.of());
        return OptimizePlanner.plan(new OptimizeHandle(job.table(), optimize.target(), options), job.snapshot(), RowFilter.ALL);
    }
}
