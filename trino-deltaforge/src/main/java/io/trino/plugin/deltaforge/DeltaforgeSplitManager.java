package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.ScanSplits;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;

import java.util.Set;

import static java.util.Objects.requireNonNull;

final class DeltaforgeSplitManager
        implements ConnectorSplitManager
{
    private final DeltaforgeTransactions transactions;
    private final ScanSplits scanSplits;

    @Inject
    DeltaforgeSplitManager(DeltaforgeTransactions transactions, ScanSplits scanSplits)
    {
        this.transactions = requireNonNull(transactions, "transactions is null");
        this.scanSplits = requireNonNull(scanSplits, "scanSplits is null");
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        return scanSplits.create(session, transactions.get(transaction).snapshot(table), (ScanHandle) table, constraint);
    }
}
