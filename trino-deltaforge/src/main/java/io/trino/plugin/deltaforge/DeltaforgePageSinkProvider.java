package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.change.ChangeHandle;
import io.trino.plugin.deltaforge.change.ChangeSinks;
import io.trino.plugin.deltaforge.write.PageSinks;
import io.trino.plugin.deltaforge.write.WriteHandle;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

final class DeltaforgePageSinkProvider
        implements ConnectorPageSinkProvider
{
    private final PageSinks sinks;
    private final ChangeSinks changes;

    @Inject
    DeltaforgePageSinkProvider(PageSinks sinks, ChangeSinks changes)
    {
        this.sinks = requireNonNull(sinks, "sinks is null");
        this.changes = requireNonNull(changes, "changes is null");
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorOutputTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return sinks.insertSink(session, ((WriteHandle) handle).target(), sinkId);
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorInsertTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return sinks.insertSink(session, ((WriteHandle) handle).target(), sinkId);
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableExecuteHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return sinks.rewriteSink(session, ((WriteHandle) handle).target());
    }

    @Override
    public ConnectorMergeSink createMergeSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorMergeTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return changes.create(session, (ChangeHandle) handle, sinkId);
    }
}
