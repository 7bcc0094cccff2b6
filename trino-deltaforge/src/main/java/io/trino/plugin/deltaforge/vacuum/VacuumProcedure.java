package io.trino.plugin.deltaforge.vacuum;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Borrowers;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.Procedures;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.util.Optional;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * {@code CALL system.vacuum}.
 */
public final class VacuumProcedure
        implements Provider<Procedure>
{
    private final ProcedureTables tables;
    private final TrinoFileSystemFactory fileSystems;
    private final VacuumRetention retentions;
    private final Borrowers borrowers;

    @Inject
    VacuumProcedure(ProcedureTables tables, TrinoFileSystemFactory fileSystems, VacuumRetention retentions, Borrowers borrowers)
    {
        this.tables = requireNonNull(tables, "tables is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.retentions = requireNonNull(retentions, "retentions is null");
        this.borrowers = requireNonNull(borrowers, "borrowers is null");
    }

    @Override
    public Procedure get()
    {
        return Procedures.of("vacuum", ImmutableList.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR), new Argument("RETENTION", VARCHAR, false, null)), this);
    }

    public void call(ConnectorSession session, ConnectorAccessControl accessControl, String schema, String table, String retention)
    {
        CallCancellation cancellation = CallCancellation.ofThisCall();
        SchemaTableName name = ProcedureTables.name(schema, table);
        tables.rights(accessControl, name).checkCanChangeFiles();
        TableLog log = tables.log(session, name);
        Snapshot snapshot = log.latest();
        new Vacuum(fileSystems.create(session), log, snapshot, retentions.resolve(session, name, snapshot.definition(), Optional.ofNullable(retention)), cancellation)
                .run(() -> borrowers.borrowedFiles(session, name, log.location()));
    }
}
