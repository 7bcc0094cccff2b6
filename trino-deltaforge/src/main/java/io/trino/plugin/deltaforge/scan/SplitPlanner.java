package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.scan.ScanHandle.Limit;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;

/**
 * Walks a snapshot batch by batch and turns the files that a query needs into splits, no further than it is asked to.
 */
final class SplitPlanner
{
    private final Snapshot snapshot;
    private final Predicate<AddFile> expression;
    private final SplitPacker packer;
    private final boolean trustsCounts;
    private final Iterator<SelectedFiles> batches;

    private RowFilter dynamicFilter = RowFilter.ALL;
    private FileSelector dynamicSelector;
    private SelectedFiles current;
    private int nextIndex;
    private long rowsWanted;
    private boolean exhausted;
    private long filesConsidered;
    private long filesSelected;

    SplitPlanner(ConnectorSession session, Snapshot snapshot, ScanHandle table, TupleDomain<ScanColumn> bound, Predicate<AddFile> expression, SplitPacker packer)
    {
        this.snapshot = snapshot;
        this.expression = expression;
        this.packer = packer;
        // Counts have to be decoded, so only a scan that can use them asks
        this.trustsCounts = isDataSkippingEnabled(session) && table.projection().filter(columns -> columns.stream().allMatch(ScanColumn::constantInFile)).isPresent();
        this.batches = new FileSelector(snapshot, table.filter().and(RowFilter.of(bound))).select(ImmutableList.of()).iterator();
        this.dynamicSelector = new FileSelector(snapshot, dynamicFilter);
        this.rowsWanted = table.limit().filter(limit -> limit.ordering().isEmpty()).map(Limit::count).orElse(Long.MAX_VALUE);
    }

    List<ConnectorSplit> next(int maxSize, RowFilter newDynamicFilter)
    {
        if (!newDynamicFilter.equals(dynamicFilter)) {
            dynamicFilter = newDynamicFilter;
            dynamicSelector = new FileSelector(snapshot, dynamicFilter);
            if (current != null) {
                current = dynamicSelector.narrow(current.withPositions(nextIndex, current.positions().length));
                nextIndex = 0;
            }
        }
        while (!exhausted && packer.ready().size() < maxSize) {
            if (current != null && nextIndex < current.positions().length) {
                addFile(current.positions()[nextIndex]);
                nextIndex++;
            }
            else if (rowsWanted > 0 && batches.hasNext()) {
                start(withinLimit(dynamicSelector.narrow(batches.next())));
            }
            else {
                packer.flush();
                exhausted = true;
            }
        }
        List<ConnectorSplit> splits = new ArrayList<>();
        while (splits.size() < maxSize && !packer.ready().isEmpty()) {
            splits.add(packer.ready().remove());
        }
        return splits;
    }

    boolean isFinished()
    {
        return exhausted && packer.ready().isEmpty();
    }

    Metrics metrics()
    {
        int undecided = current == null ? 0 : current.positions().length - nextIndex;
        return new Metrics(ImmutableMap.of(
                "filesConsidered", new LongCount(filesConsidered),
                "filesSelected", new LongCount(filesSelected),
                "filesSkipped", new LongCount(filesConsidered - filesSelected - undecided)));
    }

    private SelectedFiles withinLimit(SelectedFiles files)
    {
        if (rowsWanted == Long.MAX_VALUE) {
            return files;
        }
        int needed = 0;
        while (rowsWanted > 0 && needed < files.positions().length) {
            rowsWanted -= Math.max(0, files.matchingRows(files.positions()[needed]));
            needed++;
        }
        return files.withPositions(0, needed);
    }

    private void start(SelectedFiles files)
    {
        current = files;
        nextIndex = 0;
        filesConsidered += files.considered();
        for (int position : files.positions()) {
            packer.expect(files.batch().size(position));
        }
    }

    private void addFile(int position)
    {
        AddFile file = current.batch().file(position);
        if (expression.test(file)) {
            FileRange range = FileRange.of(snapshot, file);
            long liveRows = trustsCounts ? current.liveRows(position) : UNKNOWN;
            packer.add(liveRows < 0 ? range : range.withLiveRows(liveRows));
            filesSelected++;
        }
    }
}
