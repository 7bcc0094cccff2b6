package io.trino.plugin.deltaforge;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.ddl.AlterTable;
import io.trino.plugin.deltaforge.ddl.SetProperties;
import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls of {@link DeltaforgeMetadata} that change a table's definition.
 */
interface AlterMetadata
        extends TransactionMetadata
{
    @Override
    default void setTableProperties(ConnectorSession session, ConnectorTableHandle table, Map<String, Optional<Object>> properties)
    {
        SchemaTableName name = getTableName(session, table);
        background().changeTable(name, name, () -> SetProperties.run(snapshot(table), properties));
    }

    @Override
    default void setTableComment(ConnectorSession session, ConnectorTableHandle table, Optional<String> comment)
    {
        alter(table).setComment(comment);
    }

    @Override
    default void setColumnComment(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Optional<String> comment)
    {
        alter(table).changeColumn(name(session, table, column), field -> field.withComment(comment));
    }

    @Override
    default void dropNotNullConstraint(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        alter(table).changeColumn(name(session, table, column), field -> field.withNullable(true));
    }

    @Override
    default void setDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String literal)
    {
        alter(table).changeColumn(name(session, table, column), field -> ColumnDefaults.set(field, Optional.of(literal), session.getTimeZoneKey().getZoneId()));
    }

    @Override
    default void dropDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        alter(table).changeColumn(name(session, table, column), field -> ColumnDefaults.set(field, Optional.empty(), session.getTimeZoneKey().getZoneId()));
    }

    @Override
    default void addColumn(ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position)
    {
        alter(table).addColumn(session, column, position);
    }

    @Override
    default void addField(ConnectorSession session, ConnectorTableHandle table, List<String> parentPath, String name, Type type, boolean ignoreExisting)
    {
        alter(table).addField(parentPath, name, type);
    }

    @Override
    default void renameColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String target)
    {
        alter(table).rename(List.of(name(session, table, column)), target);
    }

    @Override
    default void renameField(ConnectorSession session, ConnectorTableHandle table, List<String> path, String target)
    {
        alter(table).rename(path, target);
    }

    @Override
    default void dropColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        dropField(session, table, column, List.of());
    }

    @Override
    default void dropField(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, List<String> pathInColumn)
    {
        alter(table).drop(ImmutableList.<String>builder().add(name(session, table, column)).addAll(pathInColumn).build());
    }

    @Override
    default void setColumnType(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Type type)
    {
        alter(table).setType(List.of(name(session, table, column)), type);
    }

    @Override
    default void setFieldType(ConnectorSession session, ConnectorTableHandle table, List<String> path, Type type)
    {
        alter(table).setType(path, type);
    }

    private AlterTable alter(ConnectorTableHandle table)
    {
        return new AlterTable(snapshot(table));
    }

    private String name(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        return getColumnMetadata(session, table, column).getName();
    }
}
