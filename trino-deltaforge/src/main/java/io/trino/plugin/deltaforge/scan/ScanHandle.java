package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortOrder;

import java.util.Optional;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * One version of a table, and what a query wants of it. {@link PinnedSnapshots} has the snapshot.
 *
 * @param filter enforced on partition and hidden columns; on others it only lets the scan skip
 * @param hasPartitionFilter for the {@link PartitionFilterRule}, and known only while that is on
 * @param projection the columns that the query uses, once known
 * @param answered the log gave the result of an aggregation, and the scan stands for its one row
 */
public record ScanHandle(SchemaTableName name, String location, long version, RowFilter filter, boolean hasPartitionFilter, Optional<Set<ScanColumn>> projection, Optional<Limit> limit, boolean answered)
        implements ConnectorTableHandle
{
    /**
     * The engine keeps at most this many rows, so the scan may leave others out.
     *
     * @param ordering the first key of the ORDER BY that picks the rows
     */
    public record Limit(long count, Optional<Ordering> ordering) {}

    public record Ordering(ScanColumn column, SortOrder order) {}

    public ScanHandle
    {
        requireNonNull(name, "name is null");
        requireNonNull(location, "location is null");
        requireNonNull(filter, "filter is null");
        projection = projection.map(ImmutableSet::copyOf);
        requireNonNull(limit, "limit is null");
    }

    static ScanHandle of(SchemaTableName name, Snapshot snapshot)
    {
        return new ScanHandle(name, snapshot.location().toString(), snapshot.version(), RowFilter.ALL, false, Optional.empty(), Optional.empty(), false);
    }

    ScanHandle withFilter(RowFilter newFilter)
    {
        return new ScanHandle(name, location, version, newFilter, hasPartitionFilter, projection, limit, answered);
    }

    ScanHandle withPartitionFilter()
    {
        return new ScanHandle(name, location, version, filter, true, projection, limit, answered);
    }

    ScanHandle withProjection(Set<ScanColumn> columns)
    {
        return new ScanHandle(name, location, version, filter, hasPartitionFilter, Optional.of(columns), limit, answered);
    }

    ScanHandle withLimit(Limit newLimit)
    {
        return new ScanHandle(name, location, version, filter, hasPartitionFilter, projection, Optional.of(newLimit), answered);
    }

    ScanHandle withAnswer()
    {
        return new ScanHandle(name, location, version, filter, hasPartitionFilter, projection, limit, true);
    }

    @Override
    public String toString()
    {
        return name + "@v" + version
                + (filter.equals(RowFilter.ALL) ? "" : " filter=[" + filter + "]")
                + limit.flatMap(Limit::ordering).map(ordering -> " orderBy=[" + ordering.column() + " " + ordering.order() + "]").orElse("")
                + limit.map(rows -> " limit=" + rows.count()).orElse("")
                + (answered ? " answeredFromLog" : "");
    }
}
