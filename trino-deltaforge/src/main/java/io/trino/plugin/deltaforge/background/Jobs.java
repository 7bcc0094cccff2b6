package io.trino.plugin.deltaforge.background;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.optimize.MaintenanceRuns;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * Runs one {@link Job} at a time, and keeps them away from tables that a statement is moving, dropping or setting up.
 */
final class Jobs
{
    private final ProcedureTables tables;
    private final MaintenanceRuns runs;
    private final Foreground foreground;
    private final List<PropertyMetadata<?>> properties;
    private final String user;

    @GuardedBy("this")
    private final List<Predicate<SchemaTableName>> barred = new ArrayList<>();
    @GuardedBy("this")
    private Optional<Job> active = Optional.empty();

    @Inject
    Jobs(ProcedureTables tables, MaintenanceRuns runs, Foreground foreground, Set<SessionPropertiesProvider> properties, BackgroundConfig config)
    {
        this.tables = requireNonNull(tables, "tables is null");
        this.runs = requireNonNull(runs, "runs is null");
        this.foreground = requireNonNull(foreground, "foreground is null");
        this.properties = properties.stream().flatMap(provider -> provider.getSessionProperties().stream()).collect(toImmutableList());
        user = config.getUser();
    }

    ConnectorSession newSession()
    {
        return new BackgroundSession("background_" + randomUUID().toString().replace("-", ""), user, Instant.now(), properties);
    }

    /**
     * Empty if the table is barred.
     */
    <T> Optional<T> run(SchemaTableName table, Function<Job, Optional<T>> work)
    {
        Job job = new Job(table, newSession(), tables, runs, foreground);
        synchronized (this) {
            if (barred.stream().anyMatch(predicate -> predicate.test(table))) {
                return Optional.empty();
            }
            active = Optional.of(job);
        }
        try {
            return work.apply(job);
        }
        finally {
            synchronized (this) {
                active = Optional.empty();
                notifyAll();
            }
        }
    }

    /**
     * Cancels a job on these tables, and waits until it has deleted its files.
     */
    synchronized Turn bar(Predicate<SchemaTableName> affected)
    {
        barred.add(affected);
        try {
            while (active.filter(job -> affected.test(job.table())).isPresent()) {
                active.orElseThrow().cancellation().cancel();
                wait();
            }
        }
        catch (InterruptedException e) {
            admit(affected);
            Thread.currentThread().interrupt();
            throw new RuntimeException(e);
        }
        return () -> admit(affected);
    }

    synchronized void cancel()
    {
        active.ifPresent(job -> job.cancellation().cancel());
    }

    private synchronized void admit(Predicate<SchemaTableName> affected)
    {
        barred.remove(affected);
    }
}
