package io.trino.plugin.deltaforge.procedure;

import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static java.util.Objects.requireNonNull;

/**
 * Finds the table that a procedure or a table function names. The engine checks only the right to call those, not any right on the table.
 */
public final class ProcedureTables
{
    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final SqlTypes types;

    @Inject
    ProcedureTables(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, SqlTypes types)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.types = requireNonNull(types, "types is null");
    }

    public static SchemaTableName name(String schema, String table)
    {
        if (schema == null || schema.isEmpty() || table == null || table.isEmpty()) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "schema_name and table_name must name a table, and cannot be null or empty");
        }
        return new SchemaTableName(schema, table);
    }

    public Snapshot latest(ConnectorSession session, SchemaTableName table)
    {
        return log(session, table).latest();
    }

    public TableLog log(ConnectorSession session, SchemaTableName table)
    {
        return logs.open(fileSystems.create(session), catalog.findTable(session, table).orElseThrow(() -> new TableNotFoundException(table)));
    }

    public TableRights rights(ConnectorAccessControl accessControl, SchemaTableName table)
    {
        return new TableRights(accessControl, table, types);
    }
}
