package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.change.ChangeScan;
import io.trino.plugin.deltaforge.change.FeedHandle;
import io.trino.plugin.deltaforge.change.FeedSplits;
import io.trino.plugin.deltaforge.inspect.Inspections;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.maintenance.RewriteScan;
import io.trino.plugin.deltaforge.maintenance.RewriteSplits;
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

    @Inject
    DeltaforgeSplitManager(DeltaforgeTransactions transactions, ScanSplits scanSplits, RewriteSplits rewriteSplits, Inspections inspections, FeedSplits feedSplits)
    {
        this.transactions = requireNonNull(transactions, "transactions is null");
        this.scanSplits = requireNonNull(scanSplits, "scanSplits is null");
        this.rewriteSplits = requireNonNull(rewriteSplits, "rewriteSplits is null");
        this.inspections = requireNonNull(inspections, "inspections is null");
        this.feedSplits = requireNonNull(feedSplits, "feedSplits is null");
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        Snapshot snapshot = transactions.get(transaction).snapshot(table);
        if (table instanceof RewriteScan rewrite) {
            return rewriteSplits.create(session, snapshot, rewrite, transactions.get(transaction).optimize());
        }
        if (table instanceof ChangeScan change) {
            return transactions.get(transaction).changes().watch(session, scanSplits.create(session, snapshot, change.table(), constraint));
        }
        return scanSplits.create(session, snapshot, (ScanHandle) table, constraint);
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        return function instanceof FeedHandle feed ? feedSplits.create(session, feed) : inspections.splits();
    }
}
