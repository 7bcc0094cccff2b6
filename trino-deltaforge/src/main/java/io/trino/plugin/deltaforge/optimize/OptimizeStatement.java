package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.write.SinkPartitioning;
import io.trino.plugin.deltaforge.write.SinkPartitioningProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.session.PropertyMetadata;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.FILE_SIZE_THRESHOLD;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MAX_REWRITE_SIZE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MODE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.NAMES;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.ZORDER_BY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.connector.TableProcedureExecutionMode.distributedWithFilteringAndRepartitioning;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Objects.requireNonNull;

/**
 * {@code ALTER TABLE ... EXECUTE optimize}, a distributed query. One instance serves one transaction.
 */
public final class OptimizeStatement
{
    static final TableProcedureMetadata PROCEDURE = new TableProcedureMetadata(
            "OPTIMIZE",
            distributedWithFilteringAndRepartitioning(),
            ImmutableList.of(
                    stringProperty(MODE, "'incremental', or 'full' to merge all selected files into one layout", null, false),
                    stringProperty(MAX_REWRITE_SIZE, "Rewrite at most this much, worst files first", null, false),
                    stringProperty(FILE_SIZE_THRESHOLD, "Files below this size count as small", null, false),
                    new PropertyMetadata<>(ZORDER_BY, "Columns to co-locate rows by, in a table without clustered_by", NAMES, List.class, null, false, List.class::cast, value -> value)));

    private final ProcedureTables tables;
    private final OptimizePlanner planner;
    private final OptimizeCommit commit;
    private final SinkPartitioningProvider partitionings;
    private volatile Running running;

    private record Running(OptimizeHandle optimize, SinkPartitioning partitioning, PlanOfAllAttempts plan) {}

    @Inject
    OptimizeStatement(ProcedureTables tables, OptimizePlanner planner, OptimizeCommit commit, SinkPartitioningProvider partitionings)
    {
        this.tables = requireNonNull(tables, "tables is null");
        this.planner = requireNonNull(planner, "planner is null");
        this.commit = requireNonNull(commit, "commit is null");
        this.partitionings = requireNonNull(partitionings, "partitionings is null");
    }

    public ConnectorTableExecuteHandle prepare(ConnectorSession session, ConnectorAccessControl accessControl, ScanHandle table, Snapshot snapshot, Map<String, Object> arguments, RetryMode retryMode)
    {
        OptimizeOptions options = OptimizeOptions.parse((String) arguments.get(MODE), (String) arguments.get(MAX_REWRITE_SIZE), (String) arguments.get(FILE_SIZE_THRESHOLD), (List<?>) arguments.get(ZORDER_BY));
        TableRights rights = tables.rights(accessControl, table.name());
        rights.checkCanRewrite(PROCEDURE);
        OptimizeHandle optimize = planner.prepare(session, table.name(), snapshot, options);
        rights.checkCanLayOut(optimize.target());
        running = new Running(optimize, partitionings.choose(SinkPartitioning.Routing.OUTPUT_FILE, retryMode), new PlanOfAllAttempts());
        return optimize;
    }

    /**
     * The engine pushes into the scan of an optimize as into any other, so only this transaction's state tells them apart.
     */
    public Optional<RewriteScan> scan(ConnectorSession session, ConnectorTableHandle handle)
    {
        if (handle instanceof ScanHandle table && running != null && running.optimize().table().equals(table.name()) && running.optimize().target().queryId().equals(session.getQueryId())) {
            return Optional.of(RewriteScan.of(table, running.optimize()));
        }
        return handle instanceof RewriteScan scan ? Optional.of(scan) : Optional.empty();
    }

    public Set<ColumnHandle> columns()
    {
        return ImmutableSet.copyOf(RewriteColumn.of(running.optimize().target().definition()));
    }

    public ConnectorTableLayout layout()
    {
        return new ConnectorTableLayout(running.partitioning(), ImmutableList.of(RewriteColumn.of(running.optimize().target().definition()).getFirst().name()), false);
    }

    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> begin(ConnectorSession session, ConnectorTableHandle source)
    {
        RewriteScan scan = scan(session, source).orElseThrow();
        if (scan.hasUnusableFilter()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot optimize %s with this WHERE clause: it chooses files by their statistics, which say nothing about a computed value. Compare keys, partition columns or \"$path\", \"$file_size\" and \"$file_modified_time\" with constants.".formatted(scan.table().name()));
        }
        return new BeginTableExecuteResult<>(scan.optimize(), scan);
    }

    PlanOfAllAttempts plan()
    {
        return running.plan();
    }

    public Map<String, Long> finish(ConnectorSession session, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        return commit.commit(session, (OptimizePlan) getOnlyElement(splitsInfo), fragments, Optional.empty()).byName();
    }
}
