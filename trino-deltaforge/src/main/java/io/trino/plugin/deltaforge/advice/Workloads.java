package io.trino.plugin.deltaforge.advice;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.advice.Recent.Weighted;
import io.trino.plugin.deltaforge.log.SideFile;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.optimize.FileSampler;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static io.airlift.json.JsonCodec.jsonCodec;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

/**
 * Keeps the shapes of a table's recent filters in a file beside its log, where they outlive a restart and all clusters add to them.
 */
public final class Workloads
{
    private static final Logger log = Logger.get(Workloads.class);
    private static final SideFile<Saved> FILE = new SideFile<>("_delta_log/_deltaforge_workload", jsonCodec(Saved.class));
    private static final int MAX_COLUMNS = 24;

    private final FilterRecorder recorder;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final FileReader reader;
    private final Duration halfLife;

    public record Saved(String tableId, Recent<FilterShape> filters)
    {
        public Saved
        {
            requireNonNull(tableId, "tableId is null");
            requireNonNull(filters, "filters is null");
        }
    }

    /**
     * @param sample has the columns that the filters use, and the table's keys
     */
    record Workload(List<Weighted<FilterShape>> filters, TableSample sample)
    {
        double scans()
        {
            return filters.stream().mapToDouble(Weighted::weight).sum();
        }
    }

    @Inject
    Workloads(FilterRecorder recorder, TrinoFileSystemFactory fileSystems, TableLogs logs, FileReader reader, WorkloadConfig config)
    {
        this.recorder = requireNonNull(recorder, "recorder is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.reader = requireNonNull(reader, "reader is null");
        halfLife = config.getHalfLife().toJavaTime();
    }

    /**
     * Measures the filters that are in memory on a sample of the table, and adds them to the file. After a failure they stay in memory.
     * Returns whether there was anything to save.
     */
    public boolean save(ConnectorSession session, SchemaTableName table, Snapshot snapshot, WriterPool pool)
    {
        String tableId = snapshot.definition().metadata().id();
        Recent<SeenFilter> unsaved = recorder.take(table, tableId);
        if (unsaved.events().isEmpty()) {
            return false;
        }
        try {
            TableSample sample = TableSample.read(session, snapshot, new FileSampler(reader, pool), mostUsed(snapshot, columns(unsaved, SeenFilter::columns)).toList());
            if (!sample.isEmpty()) {
                Saved saved = new Saved(tableId, merge(read(session, snapshot), unsaved, sample));
                FILE.write(logs, fileSystems.create(session), snapshot.location(), snapshot.definition(), saved);
            }
            return !sample.isEmpty();
        }
        catch (IOException | RuntimeException e) {
            recorder.add(table, tableId, unsaved);
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot save the recorded filters of %s: %s".formatted(table, e), e);
        }
    }

    /**
     * The saved filters and those in memory. This writes nothing.
     */
    Workload load(ConnectorSession session, SchemaTableName table, Snapshot snapshot, WriterPool pool)
    {
        Recent<SeenFilter> unsaved = recorder.peek(table, snapshot.definition().metadata().id());
        Recent<FilterShape> saved = read(session, snapshot);
        List<FieldPath> filtered = mostUsed(snapshot, Stream.concat(columns(unsaved, SeenFilter::columns), columns(saved, FilterShape::columns))).toList();
        List<FieldPath> columns = filtered.isEmpty() ? filtered : Stream.concat(filtered.stream(), snapshot.definition().clusteringKeys().stream()).distinct().toList();
        TableSample sample = TableSample.read(session, snapshot, new FileSampler(reader, pool), columns);
        return new Workload(merge(saved, unsaved, sample).weighted(Instant.now(), halfLife), sample);
    }

    private Recent<FilterShape> merge(Recent<FilterShape> saved, Recent<SeenFilter> unsaved, TableSample sample)
    {
        return saved.merge(unsaved.map(filter -> filter.measure(sample)), halfLife);
    }

    private Recent<FilterShape> read(ConnectorSession session, Snapshot snapshot)
    {
        try {
            return FILE.read(fileSystems.create(session), snapshot.location())
                    .filter(saved -> saved.tableId().equals(snapshot.definition().metadata().id()))
                    .map(Saved::filters)
                    .orElseGet(Recent::empty);
        }
        catch (IllegalArgumentException e) {
            log.warn("Ignoring the damaged record of filters on %s: %s", snapshot.location(), e);
            return Recent.empty();
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read the recorded filters of %s: %s".formatted(snapshot.location(), e), e);
        }
    }

    private <T> Stream<Weighted<List<String>>> columns(Recent<T> filters, Function<T, Stream<List<String>>> columns)
    {
        return filters.weighted(Instant.now(), halfLife).stream().flatMap(filter -> columns.apply(filter.value()).map(column -> new Weighted<>(column, filter.weight())));
    }

    private static Stream<FieldPath> mostUsed(Snapshot snapshot, Stream<Weighted<List<String>>> uses)
    {
        return uses.collect(groupingBy(Weighted::value, Collectors.summingDouble(Weighted::weight))).entrySet().stream()
                .sorted(Map.Entry.<List<String>, Double>comparingByValue().reversed())
                .flatMap(entry -> snapshot.definition().schema().resolvePhysical(entry.getKey()).stream())
                .filter(column -> column.type().hasBounds())
                .limit(MAX_COLUMNS);
    }
}
