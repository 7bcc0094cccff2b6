package io.trino.plugin.deltaforge.admin;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.analyze.SketchFiles;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.Procedures;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.util.function.Predicate;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * {@code CALL system.flush_metadata_cache}.
 */
public final class FlushMetadataCacheProcedure
        implements Provider<Procedure>
{
    private final Catalog catalog;
    private final ProcedureTables tables;
    private final TableLogs logs;
    private final SketchFiles sketches;

    @Inject
    FlushMetadataCacheProcedure(Catalog catalog, ProcedureTables tables, TableLogs logs, SketchFiles sketches)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.tables = requireNonNull(tables, "tables is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.sketches = requireNonNull(sketches, "sketches is null");
    }

    @Override
    public Procedure get()
    {
        return Procedures.of("flush_metadata_cache", ImmutableList.of(new Argument("SCHEMA_NAME", VARCHAR, false, null), new Argument("TABLE_NAME", VARCHAR, false, null)), this);
    }

    public void call(ConnectorSession session, ConnectorAccessControl accessControl, String schema, String table)
    {
        if (schema == null && table == null) {
            accessControl.checkCanShowSchemas(null);
            catalog.forgetAll();
            forgetFiles(_ -> true);
            return;
        }
        SchemaTableName name = ProcedureTables.name(schema, table);
        tables.rights(accessControl, name).checkCanQuery();
        catalog.forget(name);
        // A table that is gone is no error: that may be just what the cache did not know
        catalog.findTable(session, name).ifPresent(location -> forgetFiles(location::equals));
    }

    private void forgetFiles(Predicate<Location> isFlushed)
    {
        logs.forget(isFlushed);
        sketches.forget(isFlushed);
    }
}
