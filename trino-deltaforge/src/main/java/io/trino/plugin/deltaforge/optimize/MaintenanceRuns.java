package io.trino.plugin.deltaforge.optimize;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Status;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.ArrayList;
import java.util.List;

/**
 * The running and the latest runs of one catalog, since the server started.
 */
public final class MaintenanceRuns
{
    private static final int MAX_RUNS = 1000;

    @GuardedBy("this")
    private final List<MaintenanceRun> runs = new ArrayList<>();

    public synchronized MaintenanceRun start(ConnectorSession session, SchemaTableName table, List<DeltaField> columns, Trigger trigger)
    {
        // Only a table's latest skip is of interest, and they would soon push out all else
        runs.removeIf(run -> run.isSkipOf(table, trigger));
        if (runs.size() >= MAX_RUNS) {
            runs.stream().filter(run -> run.status().state() != State.RUNNING).findFirst().ifPresent(runs::remove);
        }
        runs.add(new MaintenanceRun(session.getQueryId(), table, columns, trigger));
        return runs.getLast();
    }

    /**
     * Newest first.
     */
    public synchronized List<Status> list()
    {
        return runs.reversed().stream().map(MaintenanceRun::status).toList();
    }
}
