package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.plugin.deltaforge.clustering.RewritePolicy;
import io.trino.plugin.deltaforge.clustering.RewriteReason;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.Procedures;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.util.List;
import java.util.Optional;

import static com.google.common.math.LongMath.saturatedMultiply;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.FILE_SIZE_THRESHOLD;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MAX_REWRITE_SIZE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MODE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.NAMES;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.ZORDER_BY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * {@code CALL system.optimize}. It runs on the coordinator and commits batch by batch, so a cancelled run keeps its progress.
 */
public final class OptimizeProcedure
        implements Provider<Procedure>
{
    private static final int FILES_PER_BATCH = 256;
    // Merging the batches takes further passes. A call must still end while others keep appending.
    private static final int MAX_PASSES = 5;

    private final ProcedureTables tables;
    private final OptimizePlanner planner;
    private final LocalRewrite rewrite;
    private final MaintenanceRuns runs;
    private final Foreground foreground;

    @Inject
    OptimizeProcedure(ProcedureTables tables, OptimizePlanner planner, LocalRewrite rewrite, MaintenanceRuns runs, Foreground foreground)
    {
        this.tables = requireNonNull(tables, "tables is null");
        this.planner = requireNonNull(planner, "planner is null");
        this.rewrite = requireNonNull(rewrite, "rewrite is null");
        this.runs = requireNonNull(runs, "runs is null");
        this.foreground = requireNonNull(foreground, "foreground is null");
    }

    @Override
    public Procedure get()
    {
        return Procedures.of(
                "optimize",
                ImmutableList.of(
                        new Argument("SCHEMA_NAME", VARCHAR),
                        new Argument("TABLE_NAME", VARCHAR),
                        new Argument(MODE.toUpperCase(ENGLISH), VARCHAR, false, null),
                        new Argument(MAX_REWRITE_SIZE.toUpperCase(ENGLISH), VARCHAR, false, null),
                        new Argument(FILE_SIZE_THRESHOLD.toUpperCase(ENGLISH), VARCHAR, false, null),
                        new Argument(ZORDER_BY.toUpperCase(ENGLISH), NAMES, false, null)),
                this);
    }

    public void call(ConnectorSession session, ConnectorAccessControl accessControl, String schema, String table, String mode, String maxRewriteSize, String fileSizeThreshold, List<?> zorderBy)
    {
        CallCancellation cancellation = CallCancellation.ofThisCall();
        SchemaTableName name = ProcedureTables.name(schema, table);
        OptimizeOptions options = OptimizeOptions.parse(mode, maxRewriteSize, fileSizeThreshold, zorderBy);
        TableRights rights = tables.rights(accessControl, name);
        rights.checkCanRewrite(OptimizeStatement.PROCEDURE);
        TableLog log = tables.log(session, name);
        try (Turn _ = foreground.hold(log.location())) {
            Snapshot snapshot = log.latest();
            OptimizeHandle optimize = planner.prepare(session, name, snapshot, options);
            rights.checkCanLayOut(optimize.target());
            runListed(session, optimize, snapshot, cancellation);
        }
    }

    private void runListed(ConnectorSession session, OptimizeHandle optimize, Snapshot snapshot, CallCancellation cancellation)
    {
        MaintenanceRun run = runs.start(session, optimize.table(), snapshot.definition().schema().fields(), Trigger.CALL);
        try {
            runBatches(session, optimize, snapshot, run, cancellation);
        }
        catch (RuntimeException | Error e) {
            run.end(cancellation.isCancelled() ? State.CANCELLED : State.FAILED, cancellation.isCancelled() ? Optional.of("The call was cancelled") : Optional.ofNullable(e.getMessage()));
            throw e;
        }
        boolean idle = run.status().rewrittenBytes() == 0;
        run.end(idle ? State.SKIPPED : State.FINISHED, Optional.of("No rewrite pays at version %s.".formatted(snapshot.version())).filter(_ -> idle));
    }

    private void runBatches(ConnectorSession session, OptimizeHandle optimize, Snapshot snapshot, MaintenanceRun run, CallCancellation cancellation)
    {
        RewritePolicy allowed = OptimizePlanner.policy(optimize);
        // A full run makes one layout, and so one batch
        long batchSize = allowed.full() ? Long.MAX_VALUE : saturatedMultiply(allowed.targetFileSize(), FILES_PER_BATCH);
        OptimizePlan plan = OptimizePlanner.plan(optimize, snapshot, RowFilter.ALL, allowed.limitedTo(batchSize));
        boolean oneBatch = allowed.full() || plan.remainingBytes() == 0;
        allowed = allowed.limitedTo(saturatedMultiply(plan.size() + plan.remainingBytes(), MAX_PASSES));

        while (!plan.groups().isEmpty()) {
            OptimizePlan batch = plan;
            run.expect(oneBatch ? batch.size() : Math.clamp(allowed.maxRewriteSize(), 0, batch.size() + batch.remainingBytes()));
            rewrite.run(session, batch, run, cancellation, Optional.empty());
            if (oneBatch) {
                return;
            }
            allowed = allowed.after(batch.size(), batch.inputs().stream().filter(input -> input.reason() == RewriteReason.OTHER_KEYS).mapToLong(input -> input.file().size()).sum());
            Snapshot latest = tables.latest(session, optimize.table());
            plan = OptimizePlanner.plan(planner.prepare(session, optimize.table(), latest, optimize.options()), latest, RowFilter.ALL, allowed.limitedTo(batchSize));
            if (plan.size() > allowed.maxRewriteSize()) {
                return;
            }
        }
    }
}
