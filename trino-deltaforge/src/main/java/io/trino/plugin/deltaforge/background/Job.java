package io.trino.plugin.deltaforge.background;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger;
import io.trino.plugin.deltaforge.optimize.MaintenanceRuns;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * One piece of background work on one table.
 */
final class Job
{
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final SchemaTableName table;
    private final ConnectorSession session;
    private final ProcedureTables tables;
    private final MaintenanceRuns runs;
    private final Foreground foreground;
    private final CallCancellation cancellation = new CallCancellation();
    private Optional<Snapshot> snapshot = Optional.empty();
    private Optional<MaintenanceRun> run = Optional.empty();

    Job(SchemaTableName table, ConnectorSession session, ProcedureTables tables, MaintenanceRuns runs, Foreground foreground)
    {
        this.table = requireNonNull(table, "table is null");
        this.session = requireNonNull(session, "session is null");
        this.tables = requireNonNull(tables, "tables is null");
        this.runs = requireNonNull(runs, "runs is null");
        this.foreground = requireNonNull(foreground, "foreground is null");
    }

    SchemaTableName table()
    {
        return table;
    }

    ConnectorSession session()
    {
        return session;
    }

    CallCancellation cancellation()
    {
        return cancellation;
    }

    Snapshot snapshot()
    {
        snapshot = snapshot.or(() -> Optional.of(tables.latest(session, table)));
        return snapshot.orElseThrow();
    }

    /**
     * Puts the job on the list of runs.
     */
    MaintenanceRun list(Trigger trigger)
    {
        run = run.or(() -> Optional.of(runs.start(session, table, snapshot.map(latest -> latest.definition().schema().fields()).orElse(ImmutableList.of()), trigger)));
        return run.orElseThrow();
    }

    void end(Trigger trigger, State state, String reason)
    {
        list(trigger).end(state, Optional.of(reason));
    }

    /**
     * Waits until a commit cannot fail any statement of this server.
     */
    Turn awaitTurn()
    {
        return cancellation.interruptibly(() -> {
            try {
                Instant start = Instant.now();
                for (Duration waited = Duration.ZERO; waited.compareTo(PATIENCE) < 0; waited = Duration.between(start, Instant.now())) {
                    Optional<Turn> turn = foreground.tryAlone(snapshot().location());
                    if (turn.isPresent()) {
                        return turn.get();
                    }
                    // Each try delays new statements a little, so the tries thin out
                    Thread.sleep(Comparators.min(waited, LONGEST_PAUSE));
                }
            }
            catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RuntimeException(e);
            }
            throw new TrinoException(TRANSACTION_CONFLICT, "Statements kept changing %s for %s minutes".formatted(table, PATIENCE.toMinutes()));
        });
    }
}
