package io.trino.plugin.deltaforge.write;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorSession;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

import static java.util.Objects.requireNonNull;

public final class PageSinks
{
    private final Writes writes;

    @Inject
    public PageSinks(Writes writes)
    {
        this.writes = requireNonNull(writes, "writes is null");
    }

    public ConnectorPageSink rewriteSink(ConnectorSession session, WriteTarget target)
    {
        return new RowWriterSink(writes.rewriteWriter(session, target, target.queryId()));
    }

    public ConnectorPageSink insertSink(ConnectorSession session, WriteTarget target, ConnectorPageSinkId sinkId)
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
