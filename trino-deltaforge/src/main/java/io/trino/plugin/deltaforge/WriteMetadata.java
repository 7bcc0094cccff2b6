package io.trino.plugin.deltaforge;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.analyze.Analyze;
import io.trino.plugin.deltaforge.ddl.CreateTable;
import io.trino.plugin.deltaforge.ddl.CreateTableHandle;
import io.trino.plugin.deltaforge.ddl.Insert;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.write.WriteHandle;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls of CREATE TABLE and INSERT.
 */
interface WriteMetadata
        extends TransactionMetadata
{
    // A sink uses all cores by itself, and one makes fewer and better clustered files than several
    WriterScalingOptions ONE_SINK_PER_NODE = new WriterScalingOptions(true, false);

    CreateTable createTable();

    Insert insert();

    Analyze analyze();

    @Override
    default void createTable(ConnectorSession session, ConnectorTableMetadata table, SaveMode saveMode)
    {
        WriteTarget created = createTable().createEmpty(session, table, saveMode == SaveMode.REPLACE ? existing(session, table) : Optional.empty());
        analyze().finishCreate(session, created, List.of());
        background().noticeWrite(table.getTable(), created.definition());
    }

    @Override
    default ConnectorOutputTableHandle beginCreateTable(ConnectorSession session, ConnectorTableMetadata table, Optional<ConnectorTableLayout> layout, RetryMode retryMode, boolean replace)
    {
        return new CreateTableHandle(analyze().beginCreate(session, createTable().begin(session, table, replace ? existing(session, table) : Optional.empty())));
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishCreateTable(ConnectorSession session, ConnectorOutputTableHandle table, Collection<Slice> fragments, Collection<ComputedStatistics> computedStatistics)
    {
        background().noticeWrite(createTable().finish(fragments), ((WriteHandle) table).target().definition());
        analyze().finishCreate(session, ((WriteHandle) table).target(), fragments);
        return Optional.empty();
    }

    @Override
    default ConnectorInsertTableHandle beginInsert(ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode)
    {
        held().beginAppend(snapshot(table));
        background().noticeWrite(scan(table).name(), snapshot(table).definition());
        return analyze().beginInsert(session, insert().begin(session, snapshot(table)), snapshot(table));
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle table,
            List<ConnectorTableHandle> sourceTables,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> computedStatistics)
    {
        insert().finish(session, sourceTables, fragments);
        analyze().finishInsert(session, ((WriteHandle) table).target(), fragments);
        return Optional.empty();
    }

    @Override
    default WriterScalingOptions getNewTableWriterScalingOptions(ConnectorSession session, SchemaTableName tableName, Map<String, Object> tableProperties)
    {
        return ONE_SINK_PER_NODE;
    }

    @Override
    default WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table)
    {
        return ONE_SINK_PER_NODE;
    }

    private Optional<Snapshot> existing(ConnectorSession session, ConnectorTableMetadata table)
    {
        Optional<Snapshot> replaced = snapshots().pinLatest(session, table.getTable()).map(snapshots()::get);
        replaced.ifPresent(held()::keep);
        return replaced;
    }
}
