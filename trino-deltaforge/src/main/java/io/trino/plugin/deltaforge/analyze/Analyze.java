package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.Pushdown;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.type.LongTimestampWithTimeZone;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.plugin.deltaforge.scan.ScanColumn.FILE_MODIFIED_TIME;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static java.util.Objects.requireNonNull;

/**
 * Keeps a table's sketches current, in ANALYZE and while rows are written. One instance serves one transaction.
 */
public final class Analyze
{
    private static final Logger log = Logger.get(Analyze.class);

    private final SketchFiles files;

    // What the sketches of an ANALYZE add to
    private volatile TableSketches base = TableSketches.NONE;
    private volatile boolean filesLeftOut;

    @Inject
    Analyze(SketchFiles files)
    {
        this.files = requireNonNull(files, "files is null");
    }

    public ConnectorAnalyzeMetadata plan(ConnectorSession session, ScanHandle table, Snapshot snapshot, Map<String, Object> properties)
    {
        if (!AnalyzeSessionProperties.isEnabled(session)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot analyze %s: the session property %s is false".formatted(table.name(), AnalyzeSessionProperties.ENABLED));
        }
        AnalyzeOptions options = AnalyzeOptions.of(properties);
        List<DeltaField> columns = options.columnsOf(snapshot.definition().schema());
        TableSketches stored = files.read(session, snapshot.location());
        base = options.mode() == AnalyzeOptions.Mode.INCREMENTAL && columns.stream().allMatch(stored::has) ? stored : TableSketches.NONE;
        filesLeftOut = options.filesModifiedAfter().isPresent();
        OptionalLong after = LongStream.concat(base.analyzedUntil().stream(), options.filesModifiedAfter().stream().mapToLong(Instant::toEpochMilli)).max();
        return new ConnectorAnalyzeMetadata(after.isPresent() ? modifiedAfter(session, table, after.getAsLong()) : table, EngineSketches.request(columns));
    }

    public void finish(ConnectorSession session, Snapshot snapshot, Collection<ComputedStatistics> computed)
    {
        OptionalLong analyzedUntil = filesLeftOut ? base.analyzedUntil() : snapshot.liveFiles().mapToLong(AddFile::modificationTime).max();
        Map<String, Sketch> sketches = base.mergeInto(EngineSketches.read(snapshot.definition().schema(), getOnlyElement(computed)));
        files.write(session, snapshot.location(), snapshot.definition(), new TableSketches(analyzedUntil, sketches));
    }

    public WriteTarget beginCreate(ConnectorSession session, WriteTarget table)
    {
        return AnalyzeSessionProperties.isCollectOnWrite(session) ? sketching(table, _ -> true) : table;
    }

    /**
     * A sketch of the new rows alone would understate a column, so an insert only adds to those that the table has.
     */
    public WriteTarget beginInsert(ConnectorSession session, WriteTarget table, Snapshot snapshot)
    {
        if (!AnalyzeSessionProperties.isCollectOnWrite(session)) {
            return table;
        }
        // Only a new table is asked whether it is empty: that reads a large one's checkpoint
        boolean empty = snapshot.version() == 0 && !snapshot.hasFiles();
        return sketching(table, empty ? _ -> true : files.read(session, snapshot.location())::has);
    }

    /**
     * After CREATE [OR REPLACE] TABLE, whose rows are all that the table has.
     */
    public void finishCreate(ConnectorSession session, WriteTarget table, Collection<Slice> fragments)
    {
        Location location = Location.of(table.location());
        afterCommit(location, () -> {
            files.delete(session, location);
            add(session, location, table.definition(), Fragments.sketches(fragments));
        });
    }

    public void finishInsert(ConnectorSession session, WriteTarget table, Collection<Slice> fragments)
    {
        Location location = Location.of(table.location());
        afterCommit(location, () -> add(session, location, table.definition(), Fragments.sketches(fragments)));
    }

    private static WriteTarget sketching(WriteTarget table, Predicate<DeltaField> wanted)
    {
        return table.withSketchedColumns(table.definition().schema().fields().stream()
                .filter(column -> Sketch.suits(column.type()) && wanted.test(column))
                .map(DeltaField::physicalName)
                .collect(toImmutableSet()));
    }

    private void add(ConnectorSession session, Location table, TableDefinition definition, Map<String, Sketch> added)
    {
        if (!added.isEmpty()) {
            // Read again, to keep what others added while the statement ran
            TableSketches stored = files.read(session, table);
            Map<String, Sketch> sketches = new HashMap<>(stored.columns());
            sketches.putAll(stored.mergeInto(added));
            files.write(session, table, definition, new TableSketches(stored.analyzedUntil(), sketches));
        }
    }

    private static void afterCommit(Location table, Runnable update)
    {
        try {
            update.run();
        }
        catch (RuntimeException e) {
            // Failing the statement would invite a second run of it
            log.warn(e, "Cannot update the statistics of %s", table);
        }
    }

    private static ConnectorTableHandle modifiedAfter(ConnectorSession session, ScanHandle table, long millis)
    {
        Range newer = Range.greaterThan(FILE_MODIFIED_TIME.storedType(), LongTimestampWithTimeZone.fromEpochMillisAndFraction(millis, 0, UTC_KEY));
        Constraint constraint = new Constraint(TupleDomain.withColumnDomains(ImmutableMap.of(FILE_MODIFIED_TIME, Domain.create(ValueSet.ofRanges(newer), false))));
        return Pushdown.applyFilter(session, table, constraint).map(ConstraintApplicationResult::getHandle).orElse(table);
    }
}
