package io.trino.plugin.deltaforge.inspect;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.change.FeedHandle;
import io.trino.plugin.deltaforge.inspect.InspectionFunction.Arguments;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.maintenance.ProcedureTables;
import io.trino.plugin.deltaforge.maintenance.TableRights;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.List;
import java.util.Map;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static java.util.Objects.requireNonNull;

final class TableChangesFunction
        extends AbstractConnectorTableFunction
{
    private static final String SINCE_VERSION = "since_version";

    private final ProcedureTables tables;
    private final SqlTypes types;

    @Inject
    TableChangesFunction(ProcedureTables tables, SqlTypes types)
    {
        super("system", "table_changes", InspectionFunction.afterTableName(List.of(InspectionFunction.optionalNumber(SINCE_VERSION))), GENERIC_TABLE, "The rows that commits inserted, updated and deleted");
        this.tables = requireNonNull(tables, "tables is null");
        this.types = requireNonNull(types, "types is null");
    }

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> byName, ConnectorAccessControl accessControl)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            Arguments arguments = new Arguments(byName);
            TableRights rights = tables.rights(accessControl, arguments.table());
            rights.checkCanQuery();
            Snapshot snapshot = tables.latest(session, arguments.table());
            rights.checkCanSee(snapshot.definition().schema().fields());

            Long since = arguments.number(SINCE_VERSION);
            if (since != null && (since < 0 || since > snapshot.version())) {
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s is %s, and table %s has the versions 0 to %s. Leave it out to read from the start.".formatted(SINCE_VERSION, since, arguments.table(), snapshot.version()));
            }
            FeedHandle feed = FeedHandle.of(snapshot, since == null ? 0 : since + 1);
            return TableFunctionAnalysis.builder().handle(feed).returnedType(feed.describe(types)).build();
        }
    }
}
