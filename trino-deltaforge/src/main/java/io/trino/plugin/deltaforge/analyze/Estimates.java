package io.trino.plugin.deltaforge.analyze;

import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.ScanStatistics;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/**
 * The log's estimates, completed from the table's sketches. One instance serves one transaction.
 */
public final class Estimates
{
    private final SketchFiles files;
    private final ScanStatistics fromLog = new ScanStatistics();
    private final Map<Location, TableSketches> sketches = new ConcurrentHashMap<>();

    @Inject
    Estimates(SketchFiles files)
    {
        this.files = requireNonNull(files, "files is null");
    }

    public TableStatistics get(ConnectorSession session, Snapshot snapshot, ScanHandle table)
    {
        TableStatistics statistics = fromLog.get(session, snapshot, table);
        if (statistics.getColumnStatistics().isEmpty() || statistics.getRowCount().isUnknown() || !AnalyzeSessionProperties.isEnabled(session)) {
            return statistics;
        }
        Map<String, Sketch> columns = sketches.computeIfAbsent(snapshot.location(), _ -> files.readRecent(session, snapshot)).columns();
        TableStatistics.Builder completed = TableStatistics.builder().setRowCount(statistics.getRowCount());
        statistics.getColumnStatistics().forEach((column, known) -> {
            List<String> path = ((ScanColumn) column).path().physicalNames();
            Sketch sketch = path.size() == 1 ? columns.get(path.getFirst()) : null;
            completed.setColumnStatistics(column, sketch == null ? known : complete(known, sketch, statistics.getRowCount().getValue()));
        });
        return completed.build();
    }

    /**
     * @param rows those of the scan, which filters and deletes may have made fewer than the sketch saw
     */
    private static ColumnStatistics complete(ColumnStatistics known, Sketch sketch, double rows)
    {
        double distinct = sketch.distinctValues();
        if (distinct == 0) {
            // Values may have come since, or been computed on the way to the files
            return known;
        }
        return new ColumnStatistics(
                known.getNullsFraction(),
                known.getDistinctValuesCount().isUnknown() ? Estimate.of(Math.min(distinct, rows)) : known.getDistinctValuesCount(),
                sketch.bytes() == 0 || sketch.rows() == 0 ? Estimate.unknown() : Estimate.of(rows * sketch.bytes() / sketch.rows()),
                known.getRange());
    }
}
