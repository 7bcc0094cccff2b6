package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.stats.Distribution;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Status;
import io.trino.plugin.deltaforge.optimize.MaintenanceRuns;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.security.AccessDeniedException;

import java.time.Instant;
import java.util.Iterator;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * {@code system.maintenance_runs}. A user gets the runs on those tables that they see in full.
 */
final class MaintenanceRunsTable
        implements SystemTable
{
    private static final List<Column<Status>> COLUMNS = ImmutableList.of(
            Column.text("run_id", Status::id),
            Column.text("schema_name", run -> run.table().getSchemaName()),
            Column.text("table_name", run -> run.table().getTableName()),
            Column.label("started_by", Status::trigger),
            Column.label("state", Status::state),
            Column.time("start_time", run -> run.started().toEpochMilli()),
            Column.time("end_time", run -> run.ended().map(Instant::toEpochMilli).orElse(null)),
            Column.fraction("progress", Status::progress),
            Column.bigint("planned_bytes", Status::plannedBytes),
            Column.bigint("rewritten_bytes", Status::rewrittenBytes),
            Column.bigint("added_bytes", Status::addedBytes),
            Column.bigint("expected_gain", Status::expectedGain),
            Column.text("reason", run -> run.reason().orElse(null)));

    private final MaintenanceRuns runs;
    private final ProcedureTables tables;

    @Inject
    MaintenanceRunsTable(MaintenanceRuns runs, ProcedureTables tables)
    {
        this.runs = requireNonNull(runs, "runs is null");
        this.tables = requireNonNull(tables, "tables is null");
    }

    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        return Column.describe(new SchemaTableName("system", "maintenance_runs"), COLUMNS);
    }

    @Override
    public ConnectorPageSource pageSource(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint, ConnectorAccessControl accessControl)
    {
        Iterator<Status> visible = runs.list().stream().filter(run -> maySee(accessControl, run)).iterator();
        return new FixedPageSource(ImmutableList.copyOf(Column.toPages(COLUMNS, visible)));
    }

    private boolean maySee(ConnectorAccessControl accessControl, Status run)
    {
        try {
            tables.rights(accessControl, run.table()).checkCanSee(run.columns());
            return true;
        }
        catch (AccessDeniedException _) {
            return false;
        }
    }
}
