package io.trino.plugin.deltaforge;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.optimize.OptimizeStatement;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.RetryMode;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The calls of {@code ALTER TABLE ... EXECUTE optimize}.
 */
interface OptimizeMetadata
        extends TransactionMetadata
{
    OptimizeStatement optimize();

    @Override
    default Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle table,
            String procedureName,
            Map<String, Object> arguments,
            RetryMode retryMode)
    {
        held().keep(snapshot(table));
        return Optional.of(optimize().prepare(session, accessControl, scan(table), snapshot(table), arguments, retryMode));
    }

    @Override
    default Set<ColumnHandle> getColumnHandlesForTableExecute(ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle execute)
    {
        return optimize().columns();
    }

    @Override
    default Optional<ConnectorTableLayout> getLayoutForTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute)
    {
        return Optional.of(optimize().layout());
    }

    @Override
    default BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute, ConnectorTableHandle source)
    {
        background().noticeWrite(scan(source).name(), snapshot(source).definition());
        return optimize().begin(session, source);
    }

    @Override
    default Map<String, Long> finishTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        return optimize().finish(session, fragments, splitsInfo);
    }

    @Override
    default Optional<ConnectorTableHandle> applyPartitioning(ConnectorSession session, ConnectorTableHandle table, Optional<ConnectorPartitioningHandle> partitioning, List<ColumnHandle> columns)
    {
        return optimize().scan(session, table).flatMap(rewrite -> rewrite.applyPartitioning(partitioning));
    }
}
