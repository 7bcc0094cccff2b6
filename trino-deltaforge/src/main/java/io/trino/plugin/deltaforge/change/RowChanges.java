package io.trino.plugin.deltaforge.change;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.scan.FileSelector;
import io.trino.plugin.deltaforge.scan.FilterTranslator;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.SelectedFiles;
import io.trino.plugin.deltaforge.write.SinkPartitioning;
import io.trino.plugin.deltaforge.write.SinkPartitioningProvider;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static java.util.Objects.requireNonNull;

/**
 * The coordinator's part in DELETE, UPDATE, MERGE and TRUNCATE. One instance serves one transaction.
 */
public final class RowChanges
{
    private final Writes writes;
    private final SinkPartitioningProvider partitionings;
    private volatile RowFilter joinFilter = RowFilter.ALL;

    @Inject
    RowChanges(Writes writes, SinkPartitioningProvider partitionings)
    {
        this.writes = requireNonNull(writes, "writes is null");
        this.partitionings = requireNonNull(partitionings, "partitionings is null");
    }

    public ConnectorPartitioningHandle layout()
    {
        // The engine asks before it says whether tasks may be retried. If so, begin unpins the buckets.
        return partitionings.choose(SinkPartitioning.Routing.INPUT_FILE, RetryMode.NO_RETRIES);
    }

    /**
     * Takes the filter off the rows of a table that is being changed, if statistics prove it of every file that it selects.
     * Only then does the engine offer a DELETE to {@link #deletesWholeFiles}. Later filters select fewer files, so the proof stands.
     */
    public ConstraintApplicationResult<ConnectorTableHandle> enforceIfProven(Snapshot snapshot, Constraint constraint, ConstraintApplicationResult<ConnectorTableHandle> pushed)
    {
        boolean proven = constraint.getAssignments().values().stream().anyMatch(RowAddress.class::isInstance) &&
                FilterTranslator.translate(constraint.getSummary()).exact() &&
                FilterTranslator.translate(constraint.getExpression(), constraint.getAssignments()).exact() &&
                deletesWholeFiles(snapshot, (ScanHandle) pushed.getHandle());
        return proven ? new ConstraintApplicationResult<>(pushed.getHandle(), TupleDomain.all(), Constant.TRUE, false) : pushed;
    }

    /**
     * Whether the log alone shows which rows the scan returns, and how many.
     */
    public boolean deletesWholeFiles(Snapshot snapshot, ScanHandle table)
    {
        return table.limit().isEmpty() && select(snapshot, table.filter())
                .allMatch(files -> Arrays.stream(files.positions()).allMatch(position -> files.allRowsMatch().test(position) && files.liveRows(position) != UNKNOWN));
    }

    /**
     * Returns the number of rows.
     */
    public long deleteWholeFiles(Snapshot snapshot, ScanHandle table)
    {
        long rows = select(snapshot, table.filter()).mapToLong(files -> Arrays.stream(files.positions()).mapToLong(files::liveRows).sum()).sum();
        removeFiles(snapshot, table.filter(), removed -> ChangeHistory.describe(new ChangeSet(removed, List.of(), List.of(), List.of(), new RowCounts(0, 0, rows, 0, 0))));
        return rows;
    }

    public void truncate(Snapshot snapshot)
    {
        removeFiles(snapshot, RowFilter.ALL, ChangeHistory::truncate);
    }

    public ChangeHandle begin(ConnectorSession session, Snapshot snapshot, ScanHandle table, Map<Integer, Collection<ColumnHandle>> updateCaseColumns, RetryMode retryMode)
    {
        if (retryMode != RetryMode.NO_RETRIES) {
            partitionings.unpin(session);
        }
        TableDefinition definition = snapshot.definition();
        // The engine does not say whether the statement deletes or inserts, so the sinks check that with their first such row
        definition.checkWritable(updateCaseColumns.isEmpty() ? WriteKind.METADATA : WriteKind.UPDATE);
        updateCaseColumns.values().stream().flatMap(Collection::stream).forEach(column -> definition.rules().checkAssignable(((ScanColumn) column).path().column().name()));
        WriteTarget target = writes.target(session, snapshot.location(), definition)
                .withExtraColumns(ScanColumn.rowTrackingFields(definition));
        return new ChangeHandle(table, target, Maps.transformValues(updateCaseColumns, columns -> columns.stream().map(column -> ScanColumn.of(definition, ((ScanColumn) column).path())).collect(toImmutableSet())));
    }

    /**
     * Notes what a join showed about the rows that the statement can change. That lets a MERGE commit beside changes to other keys.
     */
    public ConnectorSplitSource watch(ConnectorSession session, ConnectorSplitSource splits)
    {
        joinFilter = RowFilter.ALL;
        return isDataSkippingEnabled(session) ? new WatchedSplitSource(splits, predicate -> joinFilter = FilterTranslator.translate(predicate).filter()) : splits;
    }

    /**
     * @param sources all scans of the statement in this catalog, the target's among them
     */
    public void finish(ConnectorSession session, Snapshot snapshot, ChangeHandle handle, List<ConnectorTableHandle> sources, Collection<Slice> fragments)
    {
        ChangeSet changes = ChangeSet.decode(fragments);
        if (changes.rows().changed() == 0) {
            return;
        }
        Transaction transaction;
        try {
            transaction = changes.toTransaction(snapshot);
            if (!handle.target().extraColumns().isEmpty()) {
                transaction.preserveRowIds();
            }
            List<ConnectorTableHandle> others = new ArrayList<>(sources);
            if (others.remove(handle.table())) {
                read(transaction, snapshot, handle.table().filter().and(joinFilter));
            }
            for (ConnectorTableHandle other : others) {
                if (other instanceof ScanHandle scan && scan.location().equals(handle.table().location()) && scan.version() == snapshot.version()) {
                    read(transaction, snapshot, scan.filter());
                }
            }
        }
        catch (RuntimeException e) {
            writes.discard(session, snapshot.location(), changes.newFiles(snapshot.location()));
            throw e;
        }
        writes.commit(session, snapshot.location(), transaction, ChangeHistory.describe(changes), changes.newFiles(snapshot.location()));
    }

    private static void removeFiles(Snapshot snapshot, RowFilter filter, Function<List<AddFile>, Operation> operation)
    {
        Transaction transaction = snapshot.newTransaction(WriteKind.DELETE);
        List<AddFile> files = files(snapshot, filter);
        if (!files.isEmpty()) {
            transaction.remove(files).readMatching(mayMatch(snapshot, filter)).commit(operation.apply(files)).versionOrThrow();
        }
    }

    private static void read(Transaction transaction, Snapshot snapshot, RowFilter filter)
    {
        if (filter.equals(RowFilter.ALL)) {
            transaction.readWholeTable();
        }
        else {
            transaction.readFiles(files(snapshot, filter)).readMatching(mayMatch(snapshot, filter));
        }
    }

    private static Predicate<FileBatch> mayMatch(Snapshot snapshot, RowFilter filter)
    {
        FileSelector selector = new FileSelector(snapshot, filter);
        return batch -> selector.select(batch).positions().length > 0;
    }

    private static List<AddFile> files(Snapshot snapshot, RowFilter filter)
    {
        return select(snapshot, filter).flatMap(files -> Arrays.stream(files.positions()).mapToObj(files.batch()::file)).toList();
    }

    private static Stream<SelectedFiles> select(Snapshot snapshot, RowFilter filter)
    {
        return new FileSelector(snapshot, filter).select(List.of());
    }
}
