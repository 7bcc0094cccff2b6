package io.trino.plugin.deltaforge;

import io.trino.plugin.deltaforge.analyze.Analyze;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * The calls of {@link DeltaforgeMetadata} that collect statistics beyond the log's.
 */
interface AnalyzeMetadata
        extends ConnectorMetadata
{
    Analyze analyze();

    Snapshot snapshot(ConnectorTableHandle table);

    @Override
    default ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties)
    {
        Snapshot snapshot = snapshot(table);
        return analyze().plan(session, (ScanHandle) table, snapshot, properties);
    }

    @Override
    default ConnectorTableHandle beginStatisticsCollection(ConnectorSession session, ConnectorTableHandle table)
    {
        return table;
    }

    @Override
    default void finishStatisticsCollection(ConnectorSession session, ConnectorTableHandle table, Collection<ComputedStatistics> computed)
    {
        analyze().finish(session, snapshot(table), computed);
    }

    @Override
    default TableStatisticsMetadata getStatisticsCollectionMetadataForWrite(ConnectorSession session, ConnectorTableMetadata table, boolean replace)
    {
        Optional<ConnectorTableHandle> target = replace ? Optional.empty() : Optional.ofNullable(getTableHandle(session, table.getTable(), Optional.empty(), Optional.empty()));
        return analyze().planWrite(session, table, target.map(this::snapshot));
    }
}
