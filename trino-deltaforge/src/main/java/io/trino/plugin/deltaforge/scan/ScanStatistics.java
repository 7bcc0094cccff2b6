package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.Type;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isStatisticsEnabled;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static io.trino.spi.statistics.StatsUtil.toStatsRepresentation;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;

/**
 * Estimates for the optimizer, from the log's statistics of the files that a scan will read. One instance serves one transaction.
 */
public final class ScanStatistics
{
    private final Map<ScanHandle, TableStatistics> known = new ConcurrentHashMap<>();

    public TableStatistics get(ConnectorSession session, Snapshot snapshot, ScanHandle table)
    {
        if (!isStatisticsEnabled(session)) {
            return TableStatistics.empty();
        }
        if (table.answered()) {
            return TableStatistics.builder().setRowCount(Estimate.of(1)).build();
        }
        return known.computeIfAbsent(table, _ -> gather(snapshot, table));
    }

    private static TableStatistics gather(Snapshot snapshot, ScanHandle table)
    {
        // Under a limit the scan reads few files, and decoding every column's bounds would cost more than the query
        Collection<ScanColumn> wanted = table.limit().isPresent()
                ? ImmutableList.of()
                : table.projection().<Collection<ScanColumn>>map(columns -> columns).orElseGet(() -> ScanColumn.visibleColumns(snapshot.definition()));
        List<ColumnSummary> columns = wanted.stream()
                .filter(column -> column.inSchema() && column.filterable())
                .map(ColumnSummary::new)
                .toList();
        RowCount rows = new RowCount();
        // A selective filter leaves few batches, and only those need their bounds decoded
        List<FieldPath> preloaded = table.filter().equals(RowFilter.ALL) ? columns.stream().map(summary -> summary.column.path()).toList() : ImmutableList.of();
        new FileSelector(snapshot, table.filter()).select(preloaded)
                .filter(files -> files.positions().length > 0)
                .forEachOrdered(files -> {
                    rows.add(files);
                    columns.forEach(column -> column.add(files));
                });
        TableStatistics.Builder statistics = TableStatistics.builder().setRowCount(estimate(rows.estimate()));
        columns.forEach(summary -> statistics.setColumnStatistics(summary.column, summary.build()));
        return statistics.build();
    }

    private static Estimate estimate(double value)
    {
        return Double.isFinite(value) ? Estimate.of(value) : Estimate.unknown();
    }

    /**
     * Files without a row count are taken to be as dense as the others.
     */
    private static final class RowCount
    {
        private long rows;
        private long countedBytes;
        private long uncountedBytes;

        void add(SelectedFiles files)
        {
            for (int position : files.positions()) {
                long liveRows = files.liveRows(position);
                if (liveRows == UNKNOWN) {
                    uncountedBytes += files.batch().size(position);
                }
                else {
                    rows += liveRows;
                    countedBytes += files.batch().size(position);
                }
            }
        }

        double estimate()
        {
            return uncountedBytes == 0 ? rows : rows * (1 + (double) uncountedBytes / countedBytes);
        }
    }

    private static final class ColumnSummary
    {
        private final ScanColumn column;
        private final Type type;
        private final Set<Object> partitionValues = new HashSet<>();
        private long rows;
        private long nulls;
        // NaN once a file has no bound
        private double minimum = POSITIVE_INFINITY;
        private double maximum = NEGATIVE_INFINITY;

        ColumnSummary(ScanColumn column)
        {
            this.column = column;
            this.type = column.storedType();
        }

        void add(SelectedFiles files)
        {
            ColumnBounds bounds = files.batch().bounds(column.path());
            for (int position : files.positions()) {
                long records = files.batch().recordCount(position);
                long nullCount = bounds.hasOnlyNulls(position) ? records : bounds.nullCount(position);
                if (records >= 0 && nullCount >= 0) {
                    rows += records;
                    nulls += nullCount;
                }
                if (records == 0 || bounds.hasOnlyNulls(position)) {
                    continue;
                }
                if (!Double.isNaN(minimum)) {
                    minimum = Math.min(minimum, number(bounds.minimum(position)));
                    maximum = Math.max(maximum, number(bounds.maximum(position)));
                }
                if (column.constantInFile()) {
                    partitionValues.add(bounds.minimum(position));
                }
            }
        }

        private double number(Object bound)
        {
            return bound == null ? NaN : toStatsRepresentation(type, bound).orElse(NaN);
        }

        ColumnStatistics build()
        {
            ColumnStatistics.Builder statistics = ColumnStatistics.builder().setNullsFraction(estimate(Math.min(1, (double) nulls / rows)));
            if (minimum <= maximum && column.disclosure().allows(Disclosure.RANGE)) {
                statistics.setRange(new DoubleRange(minimum, maximum));
            }
            if (column.constantInFile() && !partitionValues.contains(null)) {
                statistics.setDistinctValuesCount(Estimate.of(partitionValues.size()));
            }
            return statistics.build();
        }
    }
}
