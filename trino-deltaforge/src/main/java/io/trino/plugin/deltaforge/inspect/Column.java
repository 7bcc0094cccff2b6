package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.Iterators;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * A column of a report whose rows are {@code R}. A value that is null is SQL's null.
 *
 * @param check runs before the first value is computed, so only in a query that uses the column
 */
record Column<R>(String name, Type type, BiConsumer<R, BlockBuilder> writer, Consumer<TableRights> check)
{
    static final int ROWS_PER_PAGE = 1024;

    private static final Type TEXT_MAP = new MapType(VARCHAR, VARCHAR, new TypeOperators());

    static <R> Column<R> of(String name, Type type, BiConsumer<R, BlockBuilder> writer)
    {
        return new Column<>(name, type, writer, _ -> {});
    }

    static <R> Column<R> text(String name, Function<R, String> value)
    {
        return of(name, VARCHAR, (row, block) -> writeText(block, value.apply(row)));
    }

    static <R> Column<R> bigint(String name, Function<R, Long> value)
    {
        return scalar(name, BIGINT, value);
    }

    /**
     * A negative count is unknown.
     */
    static <R> Column<R> count(String name, ToLongFunction<R> value)
    {
        return of(name, BIGINT, (row, block) -> writeNativeValue(BIGINT, block, known(value.applyAsLong(row))));
    }

    static <R> Column<R> fraction(String name, Function<R, Double> value)
    {
        return scalar(name, DOUBLE, value);
    }

    static <R> Column<R> flag(String name, Function<R, Boolean> value)
    {
        return scalar(name, BOOLEAN, value);
    }

    static <R> Column<R> time(String name, Function<R, Long> epochMillis)
    {
        return scalar(name, TIMESTAMP_TZ_MILLIS, epochMillis.andThen(millis -> millis == null ? null : packDateTimeWithZone(millis, UTC_KEY)));
    }

    static <R> Column<R> label(String name, Function<R, Enum<?>> value)
    {
        return text(name, value.andThen(constant -> constant == null ? null : constant.name().toLowerCase(ENGLISH)));
    }

    static <R> Column<R> texts(String name, Function<R, List<String>> value)
    {
        return of(name, new ArrayType(VARCHAR), (row, block) -> ((ArrayBlockBuilder) block).buildEntry(elements -> value.apply(row).forEach(text -> writeText(elements, text))));
    }

    static <R> Column<R> textMap(String name, Function<R, Map<String, String>> value)
    {
        return of(name, TEXT_MAP, (row, block) -> ((MapBlockBuilder) block).buildEntry((keys, values) -> value.apply(row).forEach((key, text) -> {
            writeText(keys, key);
            writeText(values, text);
        })));
    }

    static ConnectorTableMetadata describe(SchemaTableName table, List<? extends Column<?>> columns)
    {
        return new ConnectorTableMetadata(table, columns.stream().map(column -> new ColumnMetadata(column.name(), column.type())).toList());
    }

    static <R> Iterator<Page> toPages(List<Column<R>> columns, Iterator<R> rows)
    {
        return Iterators.transform(Iterators.partition(rows, ROWS_PER_PAGE), page -> new Page(columns.stream().map(column -> column.toBlock(page)).toArray(Block[]::new)));
    }

    static Long known(long count)
    {
        return count < 0 ? null : count;
    }

    static Long boxed(OptionalLong value)
    {
        return value.isPresent() ? value.getAsLong() : null;
    }

    /**
     * Marks the values as telling about all rows of the table, and about what they hold in these columns.
     */
    Column<R> revealing(Collection<DeltaField> columns)
    {
        return new Column<>(name, type, writer, rights -> rights.checkCanSee(columns));
    }

    Block toBlock(List<R> rows)
    {
        BlockBuilder block = type.createBlockBuilder(null, rows.size());
        rows.forEach(row -> writer.accept(row, block));
        return block.build();
    }

    private static <R> Column<R> scalar(String name, Type type, Function<R, ?> nativeValue)
    {
        return of(name, type, (row, block) -> writeNativeValue(type, block, nativeValue.apply(row)));
    }

    private static void writeText(BlockBuilder block, String text)
    {
        writeNativeValue(VARCHAR, block, text == null ? null : utf8Slice(text));
    }
}
