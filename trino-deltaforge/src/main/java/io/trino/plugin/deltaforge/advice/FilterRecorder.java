package io.trino.plugin.deltaforge.advice;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.SchemaTableName;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Holds the latest filters on each table in bounded memory, until {@link Workloads} has measured and saved them.
 */
public final class FilterRecorder
{
    private static final long MAX_SIZE = 32 << 20;
    // So that one table cannot take more than half
    private static final long MAX_FILTER_SIZE = MAX_SIZE / 2 / Recent.CAPACITY;

    private final boolean enabled;
    private final Duration halfLife;
    // The table that was queried last comes last
    @GuardedBy("this")
    private final SequencedMap<SchemaTableName, Unsaved> tables = new LinkedHashMap<>();
    @GuardedBy("this")
    private long size;

    private record Unsaved(String tableId, Instant since, Recent<SeenFilter> filters)
    {
        long size()
        {
            return filters.events().stream().mapToLong(event -> event.value().retainedSize()).sum();
        }
    }

    @Inject
    FilterRecorder(WorkloadConfig config)
    {
        enabled = config.isRecordingEnabled();
        halfLife = config.getHalfLife().toJavaTime();
    }

    /**
     * @param filter that of the query, and what its joins added
     */
    public void record(SchemaTableName table, Snapshot snapshot, RowFilter filter, Set<ColumnHandle> joinColumns)
    {
        if (enabled) {
            SeenFilter.of(filter, joinColumns.stream().filter(ScanColumn.class::isInstance).map(ScanColumn.class::cast).collect(toImmutableSet()))
                    .filter(seen -> seen.retainedSize() <= MAX_FILTER_SIZE)
                    .ifPresent(seen -> add(table, snapshot.definition().metadata().id(), Recent.of(seen, Instant.now(), ThreadLocalRandom.current())));
        }
    }

    /**
     * The tables that have had unsaved filters since before the time.
     */
    public synchronized List<SchemaTableName> unsavedSince(Instant time)
    {
        return tables.entrySet().stream().filter(entry -> !entry.getValue().since().isAfter(time)).map(Map.Entry::getKey).toList();
    }

    public synchronized void postpone(SchemaTableName table)
    {
        tables.computeIfPresent(table, (_, unsaved) -> new Unsaved(unsaved.tableId(), Instant.now(), unsaved.filters()));
    }

    public synchronized void forget(SchemaTableName table)
    {
        size -= Optional.ofNullable(tables.remove(table)).map(Unsaved::size).orElse(0L);
    }

    synchronized Recent<SeenFilter> peek(SchemaTableName table, String tableId)
    {
        return find(table, tableId).map(Unsaved::filters).orElseGet(Recent::empty);
    }

    synchronized Recent<SeenFilter> take(SchemaTableName table, String tableId)
    {
        Recent<SeenFilter> filters = peek(table, tableId);
        forget(table);
        return filters;
    }

    synchronized void add(SchemaTableName table, String tableId, Recent<SeenFilter> filters)
    {
        Instant since = find(table, tableId).map(Unsaved::since).orElseGet(Instant::now);
        Unsaved unsaved = new Unsaved(tableId, since, take(table, tableId).merge(filters, halfLife));
        tables.put(table, unsaved);
        size += unsaved.size();
        while (size > MAX_SIZE) {
            forget(tables.firstEntry().getKey());
        }
    }

    private synchronized Optional<Unsaved> find(SchemaTableName table, String tableId)
    {
        return Optional.ofNullable(tables.get(table)).filter(unsaved -> unsaved.tableId().equals(tableId));
    }
}
