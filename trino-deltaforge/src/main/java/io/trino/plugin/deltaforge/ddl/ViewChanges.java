package io.trino.plugin.deltaforge.ddl;

import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.List;
import java.util.Optional;

/**
 * COMMENT ON a view or one of its columns.
 */
public record ViewChanges(Catalog catalog, ConnectorSession session, SchemaTableName name)
{
    public void setComment(Optional<String> comment)
    {
        ConnectorViewDefinition view = current();
        replace(view, view.getColumns(), comment);
    }

    public void setColumnComment(String columnName, Optional<String> comment)
    {
        ConnectorViewDefinition view = current();
        List<ViewColumn> columns = view.getColumns().stream()
                .map(column -> column.getName().equals(columnName) ? new ViewColumn(column.getName(), column.getType(), comment) : column)
                .toList();
        replace(view, columns, view.getComment());
    }

    private ConnectorViewDefinition current()
    {
        return catalog.findView(session, name).orElseThrow(() -> new ViewNotFoundException(name));
    }

    private void replace(ConnectorViewDefinition view, List<ViewColumn> columns, Optional<String> comment)
    {
        catalog.createView(session, name, new ConnectorViewDefinition(view.getOriginalSql(), view.getCatalog(), view.getSchema(), columns, comment, view.getOwner(), view.isRunAsInvoker(), view.getPath()), true);
    }
}
