package io.trino.plugin.deltaforge.write;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static java.util.Objects.requireNonNull;

public final class PageSinks
        implements ConnectorPageSinkProvider
{
    private final Writes writes;

    @Inject
    public PageSinks(Writes writes)
    {
        this.writes = requireNonNull(writes, "writes is null");
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorOutputTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return insertSink(session, ((WriteHandle) handle).target(), sinkId);
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorInsertTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        return insertSink(session, ((WriteHandle) handle).target(), sinkId);
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableExecuteHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId sinkId)
    {
        WriteTarget target = ((WriteHandle) handle).target();
        return new RowWriterSink(writes.rewriteWriter(session, target, target.queryId()));
    }

    private ConnectorPageSink insertSink(ConnectorSession session, WriteTarget target, ConnectorPageSinkId sinkId)
    {
        NewRows newRows = writes.newRows(session, target, sinkId);
        List<DeltaField> columns = target.definition().schema().fields();
        UnaryOperator<Page> prepare = page -> {
            Block[] stored = new Block[columns.size()];
            Arrays.setAll(stored, channel -> VariantJson.toStored(columns.get(channel).type(), page.getBlock(channel)));
            return newRows.inserted(new Page(page.getPositionCount(), stored));
        };
        return new RowWriterSink(writes.insertWriter(session, target), prepare, newRows::identityValuesUsed);
    }
}
