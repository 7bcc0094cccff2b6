package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.change.ChangePageSources;
import io.trino.plugin.deltaforge.change.ChangeScan;
import io.trino.plugin.deltaforge.optimize.RewriteColumn;
import io.trino.plugin.deltaforge.optimize.RewritePageSources;
import io.trino.plugin.deltaforge.optimize.RewriteScan;
import io.trino.plugin.deltaforge.optimize.RewriteSplit;
import io.trino.plugin.deltaforge.scan.Disclosure;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanPageSourceProvider;
import io.trino.plugin.deltaforge.scan.ScanSplit;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.security.AccessDeniedException;

import java.util.List;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

final class DeltaforgePageSourceProvider
        implements ConnectorPageSourceProvider
{
    private final ScanPageSourceProvider scans;
    private final RewritePageSources rewrites;
    private final ChangePageSources changes;

    @Inject
    DeltaforgePageSourceProvider(ScanPageSourceProvider scans, RewritePageSources rewrites, ChangePageSources changes)
    {
        this.scans = requireNonNull(scans, "scans is null");
        this.rewrites = requireNonNull(rewrites, "rewrites is null");
        this.changes = requireNonNull(changes, "changes is null");
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        if (table instanceof RewriteScan scan) {
            return rewrites.open(session, scan.optimize().target(), (RewriteSplit) split, columns.stream().map(column -> ((RewriteColumn) column).kind()).toList(), memory);
        }
        if (columns.stream().anyMatch(RewriteColumn.class::isInstance)) {
            throw new TrinoException(NOT_SUPPORTED, "The hidden columns $cell and $row serve optimize and cannot be read");
        }
        if (columns.contains(ScanColumn.PATH.with(Disclosure.NOTHING))) {
            throw new AccessDeniedException("Cannot read $path: it spells out the values of a partition column that is hidden from you or private");
        }
        if (table instanceof ChangeScan scan) {
            return changes.open(session, scan, (ScanSplit) split, columns, dynamicFilter, memory);
        }
        return scans.createPageSource(transaction, session, split, table, credentials, columns, dynamicFilter, memory);
    }
}
