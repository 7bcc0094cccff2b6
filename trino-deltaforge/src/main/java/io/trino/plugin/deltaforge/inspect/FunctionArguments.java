package io.trino.plugin.deltaforge.inspect;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.NAMES;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The arguments of a table function, of which the first two name a table. One that was left out is null.
 */
record FunctionArguments(Map<String, Argument> byName)
{
    private static final String SCHEMA_NAME = "schema_name";
    private static final String TABLE_NAME = "table_name";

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

    SchemaTableName table()
    {
        return ProcedureTables.name(text(SCHEMA_NAME), text(TABLE_NAME));
    }

    Long number(String name)
    {
        return (Long) value(name);
    }

    String text(String name)
    {
        return value(name) instanceof Slice text ? text.toStringUtf8() : null;
    }

    List<String> texts(String name)
    {
        return value(name) instanceof Block texts ? IntStream.range(0, texts.getPositionCount()).mapToObj(position -> (String) VARCHAR.getObjectValue(texts, position)).toList() : null;
    }

    private Object value(String name)
    {
        return ((ScalarArgument) byName.get(name.toUpperCase(ENGLISH))).getValue();
    }

    private static ScalarArgumentSpecification.Builder argument(String name, Type type)
    {
        return ScalarArgumentSpecification.builder().name(name.toUpperCase(ENGLISH)).type(type);
    }
}
