package io.trino.plugin.deltaforge;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.change.ChangeHandle;
import io.trino.plugin.deltaforge.change.RowAddress;
import io.trino.plugin.deltaforge.change.RowChanges;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The calls of DELETE, UPDATE, MERGE and TRUNCATE.
 */
interface RowChangeMetadata
        extends TransactionMetadata
{
    RowChanges changes();

    @Override
    default RowChangeParadigm getRowChangeParadigm(ConnectorSession session, ConnectorTableHandle table)
    {
        // The other paradigm copies each row, and does not say which WHEN clause updated it
        return RowChangeParadigm.CHANGE_ONLY_UPDATED_COLUMNS;
    }

    @Override
    default ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle table)
    {
        return RowAddress.of(snapshot(table).definition());
    }

    @Override
    default Optional<ConnectorPartitioningHandle> getUpdateLayout(ConnectorSession session, ConnectorTableHandle table)
    {
        return Optional.of(changes().layout());
    }

    @Override
    default ConnectorMergeTableHandle beginMerge(ConnectorSession session, ConnectorTableHandle table, Map<Integer, Collection<ColumnHandle>> updateCaseColumns, RetryMode retryMode)
    {
        held().keep(snapshot(table));
        background().noticeWrite(scan(table).name(), snapshot(table).definition());
        return changes().begin(session, snapshot(table), (ScanHandle) table, updateCaseColumns, retryMode);
    }

    @Override
    default void finishMerge(
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            List<ConnectorTableHandle> sourceTables,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> computedStatistics)
    {
        changes().finish(session, snapshot(handle.getTableHandle()), (ChangeHandle) handle, sourceTables, fragments);
    }

    @Override
    default Optional<ConnectorTableHandle> applyDelete(ConnectorSession session, ConnectorTableHandle table)
    {
        return Optional.of(table).filter(_ -> changes().deletesWholeFiles(snapshot(table), (ScanHandle) table));
    }

    @Override
    default OptionalLong executeDelete(ConnectorSession session, ConnectorTableHandle table)
    {
        return OptionalLong.of(changes().deleteWholeFiles(snapshot(table), (ScanHandle) table));
    }

    @Override
    default void truncateTable(ConnectorSession session, ConnectorTableHandle table)
    {
        changes().truncate(snapshot(table));
    }
}
