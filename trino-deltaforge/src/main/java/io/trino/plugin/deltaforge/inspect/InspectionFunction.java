package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.Iterators;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.maintenance.ProcedureTables;
import io.trino.plugin.deltaforge.maintenance.TableRights;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ReturnTypeSpecification.DescribedTable;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.type.Type;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.inspect.MetadataPageSource.ROWS_PER_PAGE;
import static io.trino.plugin.deltaforge.maintenance.OptimizeOptions.NAMES;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * A table function in the schema {@code system} whose first two arguments name the table that it reports on.
 */
abstract class InspectionFunction
        extends AbstractConnectorTableFunction
{
    private static final String SCHEMA_NAME = "schema_name";
    private static final String TABLE_NAME = "table_name";

    private final ProcedureTables tables;

    record Call(ConnectorSession session, SchemaTableName table, Snapshot snapshot, TableRights rights, Arguments arguments) {}

    /**
     * An argument that was left out is null.
     */
    record Arguments(Map<String, Argument> byName)
    {
        String text(String name)
        {
            return value(name) instanceof Slice text ? text.toStringUtf8() : null;
        }

        List<String> texts(String name)
        {
            return value(name) instanceof Block texts ? IntStream.range(0, texts.getPositionCount()).mapToObj(position -> (String) VARCHAR.getObjectValue(texts, position)).toList() : null;
        }

        Long number(String name)
        {
            return (Long) value(name);
        }

        SchemaTableName table()
        {
            return ProcedureTables.name(text(SCHEMA_NAME), text(TABLE_NAME));
        }

        private Object value(String name)
        {
            return ((ScalarArgument) byName.get(name.toUpperCase(ENGLISH))).getValue();
        }
    }

    InspectionFunction(ProcedureTables tables, String name, String description, List<ArgumentSpecification> optionalArguments, List<? extends Column<?>> columns)
    {
        super("system",
                name,
                afterTableName(optionalArguments),
                new DescribedTable(Descriptor.descriptor(columns.stream().map(Column::name).toList(), columns.stream().map(Column::type).toList())),
                description);
        this.tables = requireNonNull(tables, "tables is null");
    }

    /**
     * Checks the arguments, and the rights that the result needs. The user may query the table.
     */
    abstract Inspection.Request prepare(Call call);

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> byName, ConnectorAccessControl accessControl)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            Arguments arguments = new Arguments(byName);
            SchemaTableName table = arguments.table();
            TableRights rights = tables.rights(accessControl, table);
            rights.checkCanQuery();
            Snapshot snapshot = tables.latest(session, table);
            Inspection.Request request = prepare(new Call(session, table, snapshot, rights, arguments));
            return TableFunctionAnalysis.builder().handle(new Inspection(snapshot.location().toString(), snapshot.version(), request)).build();
        }
    }

    static List<ArgumentSpecification> afterTableName(List<ArgumentSpecification> optionalArguments)
    {
        return Stream.concat(Stream.of(argument(SCHEMA_NAME, VARCHAR).build(), argument(TABLE_NAME, VARCHAR).build()), optionalArguments.stream()).toList();
    }

    static ArgumentSpecification optionalNumber(String name)
    {
        return argument(name, BIGINT).defaultValue(null).build();
    }

    static ArgumentSpecification optionalText(String name)
    {
        return argument(name, VARCHAR).defaultValue(null).build();
    }

    static ArgumentSpecification optionalTexts(String name)
    {
        return argument(name, NAMES).defaultValue(null).build();
    }

    static <R> Iterator<Page> toPages(List<Column<R>> columns, Iterator<R> rows)
    {
        return Iterators.transform(Iterators.partition(rows, ROWS_PER_PAGE), page -> new Page(columns.stream().map(column -> column.toBlock(page)).toArray(Block[]::new)));
    }

    private static ScalarArgumentSpecification.Builder argument(String name, Type type)
    {
        return ScalarArgumentSpecification.builder().name(name.toUpperCase(ENGLISH)).type(type);
    }
}
