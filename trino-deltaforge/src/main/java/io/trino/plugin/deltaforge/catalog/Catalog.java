package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;

/**
 * Knows which tables exist and where they are. It reads no log, so a broken table is listed like any other.
 * Names are in lower case.
 */
public interface Catalog
{
    List<String> listSchemas(ConnectorSession session);

    boolean schemaExists(ConnectorSession session, String schema);

    void createSchema(ConnectorSession session, String schema);

    void dropSchema(ConnectorSession session, String schema, boolean cascade);

    /**
     * The tables of a schema; none if the schema does not exist.
     */
    List<SchemaTableName> listTables(ConnectorSession session, String schema);

    Optional<Location> findTable(ConnectorSession session, SchemaTableName table);

    /**
     * Where a new table goes. The place holds no files, and nothing is created yet.
     */
    Location newTableLocation(ConnectorSession session, SchemaTableName table, Optional<String> requestedLocation);

    /**
     * Records a table whose first commit this connector has just written.
     */
    void addTable(ConnectorSession session, SchemaTableName table, Location location);

    /**
     * Gives up the location of a table that was never committed. Files in it are kept.
     */
    void releaseLocation(ConnectorSession session, Location location);

    void dropTable(ConnectorSession session, SchemaTableName table);
}
