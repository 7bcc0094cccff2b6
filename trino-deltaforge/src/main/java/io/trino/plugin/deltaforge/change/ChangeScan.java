package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.spi.connector.ConnectorTableHandle;

/**
 * The scan that finds the rows to change.
 *
 * @param updates whether the statement may update rows, and so needs what a {@link RowAddress} carries
 */
public record ChangeScan(ScanHandle table, boolean updates)
        implements ConnectorTableHandle
{
    @Override
    public String toString()
    {
        return table.toString();
    }
}
