package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * A table function in the schema {@code system}. It finds the table that its first two arguments name, if the user may query that.
 */
abstract class SystemFunction
        extends AbstractConnectorTableFunction
{
    private final ProcedureTables tables;

    record Call(ConnectorSession session, SchemaTableName table, Snapshot snapshot, TableRights rights, FunctionArguments arguments) {}

    SystemFunction(ProcedureTables tables, String name, String description, List<ArgumentSpecification> optionalArguments, ReturnTypeSpecification returnType)
    {
        super("system", name, FunctionArguments.afterTableName(optionalArguments), returnType, description);
        this.tables = requireNonNull(tables, "tables is null");
    }

    /**
     * Checks the other arguments, and the further rights that the result needs.
     */
    abstract TableFunctionAnalysis analyzeCall(Call call);

    @Override
    public final TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> byName, ConnectorAccessControl accessControl)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            FunctionArguments arguments = new FunctionArguments(byName);
            SchemaTableName table = arguments.table();
            TableRights rights = tables.rights(accessControl, table);
            rights.checkCanQuery();
            return analyzeCall(new Call(session, table, tables.latest(session, table), rights, arguments));
        }
    }
}
