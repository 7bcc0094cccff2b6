package io.trino.plugin.deltaforge.background;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.plugin.deltaforge.advice.FilterRecorder;
import io.trino.plugin.deltaforge.advice.WorkloadConfig;
import io.trino.plugin.deltaforge.advice.Workloads;
import io.trino.plugin.deltaforge.background.AutoOptimize.Outcome;
import io.trino.plugin.deltaforge.background.Watchlist.Entry;
import io.trino.plugin.deltaforge.background.Watchlist.Outlook;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.State;
import io.trino.plugin.deltaforge.optimize.MaintenanceRun.Trigger;
import io.trino.plugin.deltaforge.security.SecurityConfig;
import io.trino.plugin.deltaforge.security.SecurityConfig.Security;
import io.trino.spi.Node;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.airlift.units.Duration.succinctNanos;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.Executors.newSingleThreadScheduledExecutor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * The thread that does all background work of a catalog, in rounds.
 */
public final class Background
{
    private static final Logger log = Logger.get(Background.class);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

    private final Watchlist watchlist;
    private final Jobs jobs;
    private final AutoOptimize autoOptimize;
    private final AutoCluster autoCluster;
    private final FilterRecorder recorder;
    private final Workloads workloads;
    private final Budget budget;
    private final boolean enabled;
    private final boolean saveInAllTables;
    private final Duration interval;
    private final Duration discoveryInterval;
    private final Duration saveInterval;
    private final ScheduledExecutorService thread = newSingleThreadScheduledExecutor(daemonThreadsNamed("deltaforge-background"));

    // The server's access control may forbid all writes, and a connector cannot ask it. It has let a statement write to these.
    private final Set<SchemaTableName> written = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;
    private Instant nextDiscovery = Instant.MIN;

    @Inject
    Background(Watchlist watchlist, Jobs jobs, AutoOptimize autoOptimize, AutoCluster autoCluster, FilterRecorder recorder, Workloads workloads, Budget budget, Node node, BackgroundConfig config, WorkloadConfig workloadConfig, SecurityConfig security)
    {
        this.watchlist = requireNonNull(watchlist, "watchlist is null");
        this.jobs = requireNonNull(jobs, "jobs is null");
        this.autoOptimize = requireNonNull(autoOptimize, "autoOptimize is null");
        this.autoCluster = requireNonNull(autoCluster, "autoCluster is null");
        this.recorder = requireNonNull(recorder, "recorder is null");
        this.workloads = requireNonNull(workloads, "workloads is null");
        this.budget = requireNonNull(budget, "budget is null");
        enabled = config.isEnabled() && node.isCoordinator() && security.getSecurity() != Security.READ_ONLY;
        saveInAllTables = config.isSaveInAllTables();
        interval = config.getInterval().toJavaTime();
        discoveryInterval = config.getDiscoveryInterval().toJavaTime();
        saveInterval = workloadConfig.getSaveInterval().toJavaTime();
    }

    @PostConstruct
    @SuppressWarnings("FutureReturnValueIgnored")
    public void start()
    {
        if (enabled) {
            thread.scheduleWithFixedDelay(this::round, interval.toMillis(), interval.toMillis(), MILLISECONDS);
        }
    }

    @PreDestroy
    public void stop()
            throws InterruptedException
    {
        stopping = true;
        if (enabled) {
            jobs.cancel();
            thread.execute(() -> saveFilters(Instant.MAX));
        }
        // No interrupt, which would leave the outcome of a commit unknown
        thread.shutdown();
        thread.awaitTermination(TIME_TO_STOP.toMillis(), MILLISECONDS);
    }

    public void notice(SchemaTableName table, TableDefinition definition)
    {
        if (enabled) {
            watchlist.notice(table, definition);
        }
    }

    public void noticeWrite(SchemaTableName table, TableDefinition definition)
    {
        if (enabled) {
            written.add(table);
            watchlist.notice(table, definition);
        }
    }

    /**
     * Runs a statement that may change what a table asks for, or where its files are.
     */
    public void changeTable(SchemaTableName table, SchemaTableName nameAfter, Runnable statement)
    {
        try (Turn _ = jobs.bar(table::equals)) {
            statement.run();
        }
        if (enabled) {
            watchlist.lookAgain(nameAfter);
        }
    }

    public void changeSchema(String schema, Runnable statement)
    {
        try (Turn _ = jobs.bar(table -> table.getSchemaName().equals(schema))) {
            statement.run();
        }
    }

    private void round()
    {
        try {
            do {
                saveFilters(Instant.now().minus(saveInterval));
                if (Instant.now().isAfter(nextDiscovery)) {
                    watchlist.discover(jobs.newSession(), () -> stopping);
                    nextDiscovery = Instant.now().plus(discoveryInterval);
                }
                watchlist.due().forEach(this::reviewKeys);
            }
            while (optimizeInOrderOfGain());
        }
        catch (RuntimeException | Error e) {
            // The executor would end all rounds without a word
            log.error(e, "A round of background work failed");
        }
    }

    private void saveFilters(Instant unsavedSince)
    {
        for (SchemaTableName table : recorder.unsavedSince(unsavedSince)) {
            if (!saveInAllTables && !written.contains(table) && !watchlist.watches(table)) {
                recorder.postpone(table);
                continue;
            }
            jobs.run(table, job -> {
                try {
                    job.cancellation().interruptibly(() -> workloads.save(job.session(), table, job.snapshot(), budget.pool()));
                }
                catch (TableNotFoundException _) {
                    recorder.forget(table);
                    written.remove(table);
                }
                catch (RuntimeException e) {
                    // Many tables may be read and not written
                    log.debug(e, "The recorded filters of %s stay in memory", table);
                    recorder.postpone(table);
                }
                return Optional.empty();
            });
        }
    }

    private void reviewKeys(Entry entry)
    {
        if (entry.isAdviceDue()) {
            attempt(entry, Trigger.AUTO_CLUSTER, job -> {
                entry.postponeAdvice(Instant.now().plus(saveInterval));
                if (Watchlist.isOn(job.snapshot().definition(), TableProperties.AUTO_CLUSTER)) {
                    autoCluster.run(entry, job);
                }
                return Optional.empty();
            });
        }
    }

    /**
     * Gives each table one batch, as far as the budget goes. Returns whether more can be done at once.
     */
    private boolean optimizeInOrderOfGain()
    {
        Map<Entry, Outlook> outlooks = new HashMap<>();
        watchlist.due().forEach(entry -> attempt(entry, Trigger.AUTO_OPTIMIZE, job -> autoOptimize.assess(entry, job)).ifPresent(outlook -> outlooks.put(entry, outlook)));
        boolean more = false;
        for (Entry entry : ImmutableList.sortedCopyOf(Comparator.comparing(outlooks::get, Outlook.BEST_FIRST), outlooks.keySet())) {
            Outcome outcome = attempt(entry, Trigger.AUTO_OPTIMIZE, job -> Optional.of(autoOptimize.run(entry, job))).orElse(Outcome.DONE);
            if (outcome == Outcome.OVER_BUDGET) {
                return false;
            }
            more |= outcome == Outcome.MORE_TO_DO;
        }
        return more;
    }

    private <T> Optional<T> attempt(Entry entry, Trigger trigger, Function<Job, Optional<T>> work)
    {
        return jobs.run(entry.table(), job -> {
            try {
                if (!stopping && Watchlist.asksForWork(job.snapshot().definition())) {
                    return work.apply(job);
                }
                entry.drop();
            }
            catch (TableNotFoundException _) {
                entry.drop();
            }
            catch (RuntimeException | Error e) {
                report(entry, job, trigger, e);
            }
            return Optional.empty();
        });
    }

    private static void report(Entry entry, Job job, Trigger trigger, Throwable failure)
    {
        if (job.cancellation().isCancelled()) {
            job.end(trigger, State.CANCELLED, "A statement changed the table's name or properties, or dropped it, or the server is stopping.");
            return;
        }
        String outlook = "next try in %s".formatted(succinctNanos(entry.backOff().toNanos()));
        if (failure instanceof TrinoException known && known.getErrorCode().equals(TRANSACTION_CONFLICT.toErrorCode())) {
            job.end(trigger, State.CANCELLED, "It yielded to another writer of the table (%s)".formatted(outlook));
        }
        else {
            log.warn(failure, "Background work on %s failed", entry.table());
            job.end(trigger, State.FAILED, "%s (%s)".formatted(requireNonNullElse(failure.getMessage(), failure), outlook));
        }
    }
}
