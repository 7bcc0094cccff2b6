package io.trino.plugin.deltaforge;

import io.trino.plugin.deltaforge.background.Background;
import io.trino.plugin.deltaforge.change.ChangeScan;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.optimize.RewriteScan;
import io.trino.plugin.deltaforge.scan.HeldTables;
import io.trino.plugin.deltaforge.scan.PinnedSnapshots;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorTableHandle;

/**
 * What all parts of {@link DeltaforgeMetadata} share: the way from a handle to the version of the table that the transaction sees.
 */
interface TransactionMetadata
        extends ConnectorMetadata
{
    PinnedSnapshots snapshots();

    Background background();

    default HeldTables held()
    {
        return snapshots().held();
    }

    default Snapshot snapshot(ConnectorTableHandle table)
    {
        return snapshots().get(scan(table));
    }

    default ScanHandle scan(ConnectorTableHandle table)
    {
        return switch (table) {
            case UnreadableTable unreadable -> throw unreadable.failure();
            case RewriteScan rewrite -> rewrite.table();
            case ChangeScan change -> change.table();
            default -> (ScanHandle) table;
        };
    }
}
