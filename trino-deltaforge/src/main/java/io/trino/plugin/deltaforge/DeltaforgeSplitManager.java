package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.advice.FilterRecorder;
import io.trino.plugin.deltaforge.change.ChangeScan;
import io.trino.plugin.deltaforge.change.FeedHandle;
import io.trino.plugin.deltaforge.change.FeedSplits;
import io.trino.plugin.deltaforge.inspect.Inspections;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.optimize.RewriteScan;
import io.trino.plugin.deltaforge.optimize.RewriteSplits;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.ScanSplits;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.Set;

import static java.util.Objects.requireNonNull;

final class DeltaforgeSplitManager
        implements ConnectorSplitManager
{
    private final DeltaforgeTransactions transactions;
    private final ScanSplits scanSplits;
    private final RewriteSplits rewriteSplits;
    private final Inspections inspections;
    private final FeedSplits feedSplits;
    private final FilterRecorder recorder;

    @Inject
    DeltaforgeSplitManager(DeltaforgeTransactions transactions, ScanSplits scanSplits, RewriteSplits rewriteSplits, Inspections inspections, FeedSplits feedSplits, FilterRecorder recorder)
    {
        this.transactions = requireNonNull(transactions, "transactions is null");
        this.scanSplits = requireNonNull(scanSplits, "scanSplits is null");
        this.rewriteSplits = requireNonNull(rewriteSplits, "rewriteSplits is null");
        this.inspections = requireNonNull(inspections, "inspections is null");
        this.feedSplits = requireNonNull(feedSplits, "feedSplits is null");
        this.recorder = requireNonNull(recorder, "recorder is null");
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        DeltaforgeMetadata metadata = transactions.get(transaction);
        // The plan is complete, so a table that the statement changes has been kept
        metadata.held().releaseOthers();
        Snapshot snapshot = metadata.snapshot(table);
        if (table instanceof RewriteScan rewrite) {
            return rewriteSplits.create(session, snapshot, rewrite, metadata.optimize());
        }
        ScanHandle scan = table instanceof ChangeScan change ? change.table() : (ScanHandle) table;
        ConnectorSplitSource splits = scanSplits.create(session, snapshot, scan, constraint, filter -> recorder.record(scan.name(), snapshot, filter, dynamicFilterColumns));
        return table instanceof ChangeScan ? metadata.changes().watch(session, splits) : splits;
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        return function instanceof FeedHandle feed ? feedSplits.create(session, feed) : inspections.splits();
    }
}
