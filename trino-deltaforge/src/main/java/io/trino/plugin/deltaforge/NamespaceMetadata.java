package io.trino.plugin.deltaforge;

import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.ddl.SchemaProperties;
import io.trino.plugin.deltaforge.ddl.TableListing;
import io.trino.plugin.deltaforge.ddl.ViewChanges;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The calls of {@link DeltaforgeMetadata} that concern names: schemas, views, and which tables exist.
 */
interface NamespaceMetadata
        extends TransactionMetadata
{
    Catalog catalog();

    TableListing listing();

    @Override
    default List<String> listSchemaNames(ConnectorSession session)
    {
        return catalog().listSchemas(session);
    }

    @Override
    default boolean schemaExists(ConnectorSession session, String schemaName)
    {
        return catalog().schemaExists(session, schemaName);
    }

    @Override
    default Map<String, Object> getSchemaProperties(ConnectorSession session, String schemaName)
    {
        return SchemaProperties.describe(catalog().schemaLocation(session, schemaName));
    }

    @Override
    default void createSchema(ConnectorSession session, String schemaName, Map<String, Object> properties, TrinoPrincipal owner)
    {
        catalog().createSchema(session, schemaName, SchemaProperties.location(properties), owner);
    }

    @Override
    default void renameSchema(ConnectorSession session, String source, String target)
    {
        background().changeSchema(source, () -> catalog().renameSchema(session, source, target));
    }

    @Override
    default void dropSchema(ConnectorSession session, String schemaName, boolean cascade)
    {
        background().changeSchema(schemaName, () -> catalog().dropSchema(session, schemaName, cascade));
    }

    @Override
    default List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schemaName)
    {
        return listing().relations(session, schemaName);
    }

    @Override
    default Iterator<RelationColumnsMetadata> streamRelationColumns(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> relationFilter)
    {
        return listing().columns(session, schemaName, relationFilter);
    }

    @Override
    default Iterator<RelationCommentMetadata> streamRelationComments(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> relationFilter)
    {
        return listing().comments(session, schemaName, relationFilter);
    }

    @Override
    default Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName tableName)
    {
        return catalog().redirectTable(session, tableName);
    }

    @Override
    default void renameTable(ConnectorSession session, ConnectorTableHandle table, SchemaTableName newName)
    {
        SchemaTableName name = getTableName(session, table);
        background().changeTable(name, newName, () -> catalog().renameTable(session, name, newName));
    }

    @Override
    default void dropTable(ConnectorSession session, ConnectorTableHandle table)
    {
        SchemaTableName name = getTableName(session, table);
        background().changeTable(name, name, () -> catalog().dropTable(session, name));
    }

    @Override
    default List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schemaName)
    {
        return listing().views(session, schemaName);
    }

    @Override
    default Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schemaName)
    {
        return listing().viewDefinitions(session, schemaName);
    }

    @Override
    default void createView(ConnectorSession session, SchemaTableName viewName, ConnectorViewDefinition definition, Map<String, Object> viewProperties, boolean replace)
    {
        catalog().createView(session, viewName, definition, replace);
    }

    @Override
    default void refreshView(ConnectorSession session, SchemaTableName viewName, ConnectorViewDefinition definition)
    {
        catalog().createView(session, viewName, definition, true);
    }

    @Override
    default void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        catalog().renameView(session, source, target);
    }

    @Override
    default void setViewComment(ConnectorSession session, SchemaTableName viewName, Optional<String> comment)
    {
        new ViewChanges(catalog(), session, viewName).setComment(comment);
    }

    @Override
    default void setViewColumnComment(ConnectorSession session, SchemaTableName viewName, String columnName, Optional<String> comment)
    {
        new ViewChanges(catalog(), session, viewName).setColumnComment(columnName, comment);
    }

    @Override
    default void dropView(ConnectorSession session, SchemaTableName viewName)
    {
        catalog().dropView(session, viewName);
    }
}
