package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalDuckDb;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every type keeps its exact value from one engine to the other, and through a rewrite.
 */
final class TestTypes
{
    private static final List<Column> COLUMNS = List.of(
            scalar("c_boolean", "boolean", "boolean", "false", "true"),
            scalar("c_tinyint", "tinyint", "tinyint", "-128", "127", "0"),
            scalar("c_smallint", "smallint", "smallint", "-32768", "32767", "0"),
            scalar("c_integer", "integer", "int", "-2147483648", "2147483647", "0"),
            scalar("c_bigint", "bigint", "bigint", "-9223372036854775808", "9223372036854775807", "0"),
            scalar("c_real", "real", "float", "-3.4028235E38", "1.4E-45", "-0.0", "NaN", "Infinity", "-Infinity", "0.1"),
            scalar("c_double", "double", "double", "-1.7976931348623157E308", "4.9E-324", "-0.0", "NaN", "Infinity", "-Infinity", "0.1"),
            scalar("c_decimal_9", "decimal(9, 2)", "decimal(9, 2)", "-9999999.99", "9999999.99", "0.01"),
            scalar("c_decimal_18", "decimal(18, 0)", "decimal(18, 0)", "-" + "9".repeat(18), "9".repeat(18), "0"),
            scalar("c_decimal_38", "decimal(38, 10)", "decimal(38, 10)", "-" + "9".repeat(28) + "." + "9".repeat(10), "9".repeat(28) + "." + "9".repeat(10), "0.0000000001"),
            scalar("c_varchar", "varchar", "string", "", " a ", "\"quoted\"", "é東京😀", Character.toString(Character.MAX_CODE_POINT).repeat(40), "x".repeat(5000)),
            scalar("c_date", "date", "date", "0001-01-01", "9999-12-31", "1582-10-10", "1969-12-31", "1970-01-01"),
            scalar("c_timestamp",
                    "timestamp(6)",
                    "timestamp_ntz",
                    "0001-01-01 00:00:00",
                    "9999-12-31 23:59:59.999999",
                    "1969-12-31 23:59:59.999999",
                    "1970-01-01 00:00:00.000001",
                    "2018-04-01 02:13:55.123456"),
            scalar("c_zoned",
                    "timestamp(6) with time zone",
                    "timestamp",
                    "1900-01-01 00:00:00 UTC",
                    "9999-12-31 23:59:59.999999 UTC",
                    "1969-12-31 23:59:59.999999 UTC",
                    "2020-06-01 12:00:00.000500 +05:45"),
            new Column("c_varbinary", "varbinary", "binary", List.of("X''", "X'00FF80'"), List.of("X''", "X'00FF80'")),
            new Column(
                    "c_array",
                    "array(array(integer))",
                    "array<array<int>>",
                    List.of("ARRAY[]", "ARRAY[NULL, ARRAY[], ARRAY[1, NULL]]"),
                    List.of("array()", "array(NULL, array(), array(1, NULL))")),
            new Column(
                    "c_map",
                    "map(varchar, decimal(20, 1))",
                    "map<string, decimal(20, 1)>",
                    List.of("MAP()", "MAP(ARRAY['a', ''], ARRAY[1.5, NULL])"),
                    List.of("map()", "map('a', 1.5, '', NULL)")),
            new Column(
                    "c_row",
                    "row(a bigint, b array(row(at timestamp(6) with time zone, day date)))",
                    "struct<a: bigint, b: array<struct<at: timestamp, day: date>>>",
                    List.of("ROW(NULL, NULL)", "ROW(1, ARRAY[NULL, ROW(TIMESTAMP '2001-02-03 04:05:06.000007 UTC', DATE '2001-02-03')])"),
                    List.of("struct(NULL, NULL)", "struct(1, array(NULL, struct(TIMESTAMP '2001-02-03 04:05:06.000007 UTC', DATE '2001-02-03')))")));
    // More than any column has values, so that each also has a null
    private static final int ROWS = 8;
    private static final String TRINO_ROWS = select(Column::trinoType, Column::trinoValues);
    private static final String SPARK_ROWS = select(Column::sparkType, Column::sparkValues);

    private record Column(String name, String trinoType, String sparkType, List<String> trinoValues, List<String> sparkValues) {}

    @Test
    void testWrittenByUs()
    {
        Table table = new Table("types_by_trino");
        table.trino("CREATE TABLE {table} AS " + TRINO_ROWS);
        table.assertRows(table.spark(SPARK_ROWS));
        assertThat(table.spark("DESCRIBE {table}").column("data_type")).isEqualTo(table.spark("DESCRIBE QUERY " + SPARK_ROWS).column("data_type"));
    }

    @Test
    void testWrittenBySparkAndRewrittenByUs()
    {
        Table table = new Table("types_by_spark");
        table.spark("CREATE TABLE {table} USING delta AS " + SPARK_ROWS);
        Rows expected = table.trino(TRINO_ROWS);
        table.assertRows(expected);

        table.clusterBy(List.of("c_zoned", "c_double", "c_varchar", "c_decimal_38"));
        assertThat(table.optimize().metric("rewritten_data_files_count")).isPositive();
        table.assertRows(expected);
    }

    @Test
    void testReadByDuckDb()
    {
        Table ours = new Table("types_for_duckdb");
        ours.trino("CREATE TABLE {table} AS " + TRINO_ROWS);
        Table sparks = new Table("types_for_duckdb_by_spark");
        sparks.spark("CREATE TABLE {table} USING delta AS " + SPARK_ROWS);
        assertSameInDuckDb(ours, sparks, ROWS);
    }

    // Enough rows, of enough kinds, for every encoding and for many pages
    @Test
    void testClusteredFilesReadByDuckDb()
    {
        Table sparks = new Table("encodings_by_spark");
        sparks.spark(
                """
                CREATE TABLE {table} USING delta AS
                SELECT id, hash(id) noise, xxhash64(id) wide, id % 7 few, date_add(DATE '2020-01-01', int(id % 900)) day, sin(id) wave, float(cos(id)) ripple,
                    nullif(id % 3 = 0, false) flag, md5(string(id)) text, nullif(concat('kind', id % 20), 'kind3') kind,
                    CAST(id / 7 AS decimal(12, 2)) price, CAST(xxhash64(id) AS decimal(30, 5)) huge, sequence(0, id % 4) list
                FROM range(100000)
                """);
        Table ours = new Table("encodings_for_duckdb");
        ours.trino("CREATE TABLE {table} WITH (clustered_by = ARRAY['day', 'id']) AS SELECT * FROM %s.encodings_by_spark".formatted(Lake.SCHEMA));
        assertSameInDuckDb(ours, sparks, 100_000);
    }

    @Test
    void testZonedTimestampsBeforeTheGregorianCalendar()
    {
        Table table = new Table("ancient_timestamps");
        table.trino("CREATE TABLE {table} AS SELECT * FROM (VALUES TIMESTAMP '0001-01-01 00:00:00.000001 UTC', TIMESTAMP '1582-10-10 00:00:00 UTC') t(at)");
        table.spark("INSERT INTO {table} VALUES (TIMESTAMP '0001-01-01 00:00:00.000002 UTC')");
        assertThat(table.agreedRows().column("at")).containsExactlyInAnyOrder("0001-01-01T00:00:00.000001Z", "0001-01-01T00:00:00.000002Z", "1582-10-10T00:00:00Z");
    }

    private static void assertSameInDuckDb(Table ours, Table sparks, int rows)
    {
        try (LocalDuckDb duckDb = new LocalDuckDb()) {
            String files = LocalDuckDb.table(ours.path());
            assertThat(duckDb.query("SELECT count(*) FROM " + files).onlyLong()).isEqualTo(rows);
            assertThat(duckDb.query("SELECT t::varchar FROM (FROM %s EXCEPT ALL FROM %s) t LIMIT 3".formatted(files, LocalDuckDb.table(sparks.path()))).values()).isEmpty();
        }
    }

    private static Column scalar(String name, String trinoType, String sparkType, String... values)
    {
        List<String> literals = List.of(values).stream().map("'%s'"::formatted).toList();
        return new Column(name, trinoType, sparkType, literals, literals);
    }

    private static String select(Function<Column, String> type, Function<Column, List<String>> values)
    {
        String rows = IntStream.range(0, ROWS)
                .mapToObj(row -> COLUMNS.stream()
                        .map(column -> "CAST(%s AS %s)".formatted(row < values.apply(column).size() ? values.apply(column).get(row) : "NULL", type.apply(column)))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        return "SELECT * FROM (VALUES %s) t(%s)".formatted(rows, COLUMNS.stream().map(Column::name).collect(joining(", ")));
    }
}
