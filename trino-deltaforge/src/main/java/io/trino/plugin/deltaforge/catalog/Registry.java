package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

/**
 * Gives and takes the names of tables that are stored anywhere. It never touches a file.
 */
public interface Registry
{
    /**
     * The table is external: dropping it keeps its files.
     */
    void register(ConnectorSession session, SchemaTableName table, Location location);

    void unregister(ConnectorSession session, SchemaTableName table);
}
