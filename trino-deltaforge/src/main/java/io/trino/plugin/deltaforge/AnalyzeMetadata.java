package io.trino.plugin.deltaforge;

import io.trino.plugin.deltaforge.analyze.Analyze;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.Map;

/**
 * The calls of {@link DeltaforgeMetadata} that collect statistics beyond the log's.
 */
interface AnalyzeMetadata
        extends TransactionMetadata
{
    Analyze analyze();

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
}
