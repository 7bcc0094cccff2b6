package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;

import java.util.List;
import java.util.Optional;

/**
 * Knows which schemas, tables and views exist, and where the tables are. It reads no log, so a broken table is listed like any other.
 * Names are in lower case. Listing a schema that does not exist gives nothing.
 */
public interface Catalog
{
    /**
     * Whether a location property names the directory, in any of its spellings.
     */
    static boolean isSameLocation(String requested, Location location)
    {
        return Locations.tryParse(requested).equals(Optional.of(location));
    }

    List<String> listSchemas(ConnectorSession session);

    boolean schemaExists(ConnectorSession session, String schema);

    /**
     * The directory in which the schema's new tables go, if it has one.
     */
    Optional<String> schemaLocation(ConnectorSession session, String schema);

    void createSchema(ConnectorSession session, String schema, Optional<String> requestedLocation, TrinoPrincipal owner);

    void renameSchema(ConnectorSession session, String source, String target);

    /**
     * @param cascade whether its tables and views are dropped too
     */
    void dropSchema(ConnectorSession session, String schema, boolean cascade);

    /**
     * Leaves out the views.
     */
    List<SchemaTableName> listTables(ConnectorSession session, String schema);

    /**
     * All tables among other names, without a request for each.
     */
    default List<SchemaTableName> listPossibleTables(ConnectorSession session, String schema)
    {
        return listTables(session, schema);
    }

    /**
     * Whether a place that was found as a table, but has no commit, holds only what the creation of one leaves. Its name is then free.
     */
    boolean isUnfinished(ConnectorSession session, Location location);

    /**
     * Empty for a view. A table of another format gives an exception.
     */
    Optional<Location> findTable(ConnectorSession session, SchemaTableName table);

    /**
     * Where the table was found lately, if finding it again would be dear. It is still that table if a log is there.
     */
    Optional<Location> recallTable(SchemaTableName table);

    /**
     * The catalog that serves a table of another format, or one of its metadata tables.
     */
    Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName table);

    /**
     * Where a new table goes. The place holds at most {@link Leftovers}, and nothing is created yet.
     */
    Location newTableLocation(ConnectorSession session, SchemaTableName table, Optional<String> requestedLocation);

    /**
     * Records a table whose first commit this connector has just written.
     *
     * @param locationRequested whether the user chose the location, which makes the table external in a metastore
     */
    void addTable(ConnectorSession session, SchemaTableName table, Location location, boolean locationRequested);

    /**
     * Gives up the location of a table that was never committed. Files in it are kept.
     */
    void releaseLocation(ConnectorSession session, Location location);

    void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target);

    void dropTable(ConnectorSession session, SchemaTableName table);

    /**
     * Refuses in a catalog where a table's place is its name.
     */
    Registry registry();

    /**
     * Drops what is cached about the name.
     */
    void forget(SchemaTableName table);

    void forgetAll();

    List<SchemaTableName> listViews(ConnectorSession session, String schema);

    /**
     * Empty for a table.
     */
    Optional<ConnectorViewDefinition> findView(ConnectorSession session, SchemaTableName view);

    /**
     * @param replace whether it may take the place of a view of that name
     */
    void createView(ConnectorSession session, SchemaTableName view, ConnectorViewDefinition definition, boolean replace);

    void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target);

    void dropView(ConnectorSession session, SchemaTableName view);
}
