package io.trino.plugin.deltaforge.background;

import com.google.common.collect.Comparators;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.optimize.OptimizePlan;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

/**
 * The tables that may ask for background work, and when each is next due. Looking at all tables each time would cost too
 * many requests, so a table gets here when a statement or a search of the catalog meets it.
 */
public final class Watchlist
{
    private static final Logger log = Logger.get(Watchlist.class);
    private static final Duration LONGEST_BACKOFF = Duration.ofHours(6);

    private final Catalog catalog;
    private final ProcedureTables tables;
    private final Duration interval;
    private final Map<SchemaTableName, Entry> entries = new ConcurrentHashMap<>();

    /**
     * What is known of one table. A statement that changes its properties starts it afresh.
     */
    final class Entry
    {
        private final SchemaTableName table;
        private Duration backoff = interval;
        private Instant notBefore = Instant.MIN;
        private Instant nextAdvice = Instant.MIN;
        private Optional<Outlook> outlook = Optional.empty();

        private Entry(SchemaTableName table)
        {
            this.table = table;
        }

        SchemaTableName table()
        {
            return table;
        }

        boolean isDue()
        {
            return !Instant.now().isBefore(notBefore);
        }

        /**
         * Returns how long the table is left alone. One setback, such as a DELETE that came first, costs no look.
         */
        Duration backOff()
        {
            Duration pause = backoff;
            notBefore = Instant.now().plus(pause);
            backoff = Comparators.min(pause.multipliedBy(2), LONGEST_BACKOFF);
            return pause;
        }

        void succeeded()
        {
            backoff = interval;
        }

        boolean isAdviceDue()
        {
            return !Instant.now().isBefore(nextAdvice);
        }

        void postponeAdvice(Instant time)
        {
            nextAdvice = time;
        }

        /**
         * Plans only once for each version of the table.
         */
        Outlook outlook(Snapshot snapshot, Supplier<OptimizePlan> planner)
        {
            String version = snapshot.definition().metadata().id() + "@" + snapshot.version();
            if (outlook.filter(known -> known.version().equals(version)).isEmpty()) {
                OptimizePlan plan = planner.get();
                outlook = Optional.of(new Outlook(version, plan.inputs().size(), plan.expectedGain()));
            }
            return outlook.orElseThrow();
        }

        void drop()
        {
            entries.remove(table, this);
        }
    }

    record Outlook(String version, int files, double gain)
    {
        // Compaction has no gain in bytes, so there the number of files decides
        static final Comparator<Outlook> BEST_FIRST = comparingDouble(Outlook::gain).thenComparingInt(Outlook::files).reversed();
    }

    @Inject
    Watchlist(Catalog catalog, ProcedureTables tables, BackgroundConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.tables = requireNonNull(tables, "tables is null");
        interval = config.getInterval().toJavaTime();
    }

    static boolean asksForWork(TableDefinition table)
    {
        return isOn(table, TableProperties.AUTO_OPTIMIZE) || isOn(table, TableProperties.AUTO_CLUSTER);
    }

    // Every query comes by here, so a value that another engine mistyped must not fail
    static boolean isOn(TableDefinition table, String property)
    {
        return Boolean.parseBoolean(table.properties().values().get(property));
    }

    public void notice(SchemaTableName table, TableDefinition definition)
    {
        if (asksForWork(definition)) {
            entries.computeIfAbsent(table, Entry::new);
        }
    }

    void lookAgain(SchemaTableName table)
    {
        entries.put(table, new Entry(table));
    }

    boolean watches(SchemaTableName table)
    {
        return entries.containsKey(table);
    }

    List<Entry> due()
    {
        return entries.values().stream().filter(Entry::isDue).toList();
    }

    void discover(ConnectorSession session, BooleanSupplier stopped)
    {
        for (String schema : catalog.listSchemas(session)) {
            quietly(schema, () -> catalog.listTables(session, schema).stream()
                    .takeWhile(_ -> !stopped.getAsBoolean())
                    .forEach(table -> quietly(table, () -> notice(table, tables.latest(session, table).definition()))));
        }
    }

    // Tables of other formats and damaged ones are common, and nobody asked for work on them
    private static void quietly(Object name, Runnable look)
    {
        try {
            look.run();
        }
        catch (RuntimeException e) {
            log.debug(e, "Cannot look at %s for background work", name);
        }
    }
}
