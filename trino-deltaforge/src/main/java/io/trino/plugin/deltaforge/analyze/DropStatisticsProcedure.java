package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.Procedures;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.util.Optional;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

public final class DropStatisticsProcedure
        implements Provider<Procedure>
{
    private final Catalog catalog;
    private final SketchFiles files;

    @Inject
    DropStatisticsProcedure(Catalog catalog, SketchFiles files)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.files = requireNonNull(files, "files is null");
    }

    @Override
    public Procedure get()
    {
        return Procedures.of("drop_extended_stats", ImmutableList.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR)), this);
    }

    public void call(ConnectorSession session, ConnectorAccessControl accessControl, String schema, String table)
    {
        SchemaTableName name = ProcedureTables.name(schema, table);
        accessControl.checkCanInsertIntoTable(null, name, Optional.empty());
        files.delete(session, catalog.findTable(session, name).orElseThrow(() -> new TableNotFoundException(name)));
    }
}
