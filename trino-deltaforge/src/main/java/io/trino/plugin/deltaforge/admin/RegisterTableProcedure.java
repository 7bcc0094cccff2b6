package io.trino.plugin.deltaforge.admin;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.catalog.Locations;
import io.trino.plugin.deltaforge.catalog.Registry;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.Procedures;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import static com.google.common.base.Strings.nullToEmpty;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * {@code CALL system.register_table}.
 */
public final class RegisterTableProcedure
        implements Provider<Procedure>
{
    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final boolean enabled;

    @Inject
    RegisterTableProcedure(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, RegisterTableConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        enabled = config.isEnabled();
    }

    @Override
    public Procedure get()
    {
        return Procedures.of("register_table", ImmutableList.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR), new Argument("TABLE_LOCATION", VARCHAR)), this);
    }

    public void call(ConnectorSession session, ConnectorAccessControl accessControl, String schema, String table, String tableLocation)
    {
        Registry registry = catalog.registry();
        if (!enabled) {
            throw new TrinoException(PERMISSION_DENIED, "register_table procedure is disabled. Set delta.register-table-procedure.enabled=true in the catalog.");
        }
        SchemaTableName name = ProcedureTables.name(schema, table);
        Location location = Locations.parse(nullToEmpty(tableLocation), INVALID_PROCEDURE_ARGUMENT, "table_location");
        accessControl.checkCanCreateTable(null, name, ImmutableMap.of("location", location.toString()));
        if (logs.open(fileSystems.create(session), location).findLatest().isEmpty()) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot register %s: there is no Delta table at %s. Name the directory that holds _delta_log.".formatted(name, location));
        }
        registry.register(session, name, location);
    }
}
