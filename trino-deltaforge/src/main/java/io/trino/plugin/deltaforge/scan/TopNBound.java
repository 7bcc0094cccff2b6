package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.scan.ScanHandle.Ordering;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * For ORDER BY key LIMIT n, finds a value that no key in the answer comes after. Any n rows give such a value: the last of
 * their keys. The log gives one at the end of a file. The pages at the start of the order then give one so much nearer
 * that the scan skips almost every other page.
 */
final class TopNBound
{
    // The probe runs on one thread of the coordinator, before any split
    private static final int MAX_PROBED_ROWS = 200_000;

    private final Snapshot snapshot;
    private final ScanColumn key;
    private final Type type;
    private final Ordering ordering;
    private final BoundOrder order;
    private final long count;

    private Object leadingValue;
    private AddFile leadingFile;

    TopNBound(Snapshot snapshot, Ordering ordering, long count)
    {
        this.snapshot = snapshot;
        this.key = ordering.column();
        this.type = key.storedType();
        this.ordering = ordering;
        this.order = new BoundOrder(type, ordering.order().isAscending());
        this.count = count;
    }

    TupleDomain<ScanColumn> find(ConnectorSession session, FileReader reader, RowFilter filter)
    {
        FirstRows byLog = new FirstRows();
        new FileSelector(snapshot, filter).select(ImmutableList.of(key.path())).forEachOrdered(files -> addFiles(files, byLog));
        return Stream.of(byLog.last(), probe(session, reader))
                .flatMap(Optional::stream)
                .min(order)
                .map(last -> upTo(last, ordering.order().isNullsFirst()))
                .orElseGet(TupleDomain::all);
    }

    private void addFiles(SelectedFiles files, FirstRows rows)
    {
        ColumnBounds bounds = files.batch().bounds(key.path());
        int leader = -1;
        for (int position : files.positions()) {
            long nulls = bounds.nullCount(position);
            long values = files.matchingRows(position) - nulls;
            Object first = order.first(bounds, position);
            Object last = order.last(bounds, position);
            if (nulls < 0 || values <= 0 || first == null || last == null) {
                continue;
            }
            rows.add(last, values);
            if (leadingValue == null || order.compare(first, leadingValue) < 0) {
                leadingValue = first;
                leadingFile = null;
                // Reading a file of few rows, or of one value, would tell no more than its bounds
                leader = values > count && order.compare(first, last) < 0 ? position : -1;
            }
        }
        if (leader >= 0) {
            leadingFile = files.batch().file(leader);
        }
    }

    private Optional<Object> probe(ConnectorSession session, FileReader reader)
    {
        if (leadingFile == null || count > MAX_PROBED_ROWS) {
            return Optional.empty();
        }
        // The reader returns whole pages, so asking for the leading value brings its neighbours too
        return probe(session, reader, RowFilter.of(upTo(surelyReached(leadingValue), false)))
                .or(() -> probe(session, reader, RowFilter.ALL));
    }

    // The log rounds timestamps outwards to milliseconds
    private Object surelyReached(Object bound)
    {
        if (!TimeValues.isTime(type) || type.equals(DATE)) {
            return bound;
        }
        return TimeValues.fromInstant(type, TimeValues.toInstant(type, bound).plusMillis(ordering.order().isAscending() ? 1 : -1)).orElse(bound);
    }

    private Optional<Object> probe(ConnectorSession session, FileReader reader, RowFilter pages)
    {
        FirstRows rows = new FirstRows();
        try (ConnectorPageSource source = reader.open(session, FileRange.of(snapshot, leadingFile), ImmutableList.of(key), pages, MemoryContext.NO_LIMIT).orElseGet(EmptyPageSource::new)) {
            long seen = 0;
            while (seen < MAX_PROBED_ROWS && !source.isFinished()) {
                SourcePage page = source.getNextSourcePage();
                if (page != null) {
                    addValues(page.getBlock(0), rows);
                    seen += page.getPositionCount();
                }
            }
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read %s: %s".formatted(leadingFile.location(snapshot.location()), e), e);
        }
        return rows.last();
    }

    private void addValues(Block values, FirstRows rows)
    {
        for (int position = 0; position < values.getPositionCount(); position++) {
            if (!values.isNull(position)) {
                rows.add(readNativeValue(type, values, position), 1);
            }
        }
    }

    private TupleDomain<ScanColumn> upTo(Object value, boolean nullAllowed)
    {
        return TupleDomain.withColumnDomains(ImmutableMap.of(key, Domain.create(order.upTo(value), nullAllowed)));
    }

    private record Rows(Object last, long count) {}

    /**
     * Of the groups of rows that it is given, keeps the earliest that together reach the limit.
     */
    private final class FirstRows
    {
        private final Queue<Rows> latestFirst = new PriorityQueue<>(Comparator.comparing(Rows::last, order.reversed()));
        private long total;

        void add(Object last, long rows)
        {
            if (total >= count && !latestFirst.isEmpty() && order.compare(last, latestFirst.element().last()) >= 0) {
                return;
            }
            latestFirst.add(new Rows(last, rows));
            total += rows;
            while (latestFirst.size() > 1 && total - latestFirst.element().count() >= count) {
                total -= latestFirst.remove().count();
            }
        }

        Optional<Object> last()
        {
            return Optional.ofNullable(latestFirst.peek()).filter(_ -> total >= count).map(Rows::last);
        }
    }
}
