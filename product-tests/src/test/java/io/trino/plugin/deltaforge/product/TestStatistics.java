package io.trino.plugin.deltaforge.product;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Neither engine loses a row by skipping files on the bounds that the other wrote.
 */
final class TestStatistics
{
    @ParameterizedTest
    @ValueSource(strings = {"trino", "spark"})
    void testMicroseconds(String writer)
            throws IOException
    {
        Table table = new Table("microseconds_by_" + writer);
        table.trino("CREATE TABLE {table} (id integer, zoned timestamp(6) with time zone, plain timestamp(6))");
        String insert = "INSERT INTO {table} VALUES (1, TIMESTAMP '2024-01-01 00:00:00.000500 UTC', TIMESTAMP '2024-01-01 00:00:00.000500')";
        if (writer.equals("trino")) {
            table.trino(insert);
        }
        else {
            table.spark(insert);
        }
        for (Table form : List.of(table.fromCommits(), table.fromOurCheckpoint())) {
            assertIds(form, "zoned > TIMESTAMP '2024-01-01 00:00:00.000100 UTC' AND zoned < TIMESTAMP '2024-01-01 00:00:00.000600 UTC'", 1);
            String filter = "SELECT id FROM {table} WHERE plain > %1$s '2024-01-01 00:00:00.000100' AND plain < %1$s '2024-01-01 00:00:00.000600'";
            assertThat(form.trino(filter.formatted("TIMESTAMP")).onlyLong()).isEqualTo(1);
            assertThat(form.spark(filter.formatted("TIMESTAMP_NTZ")).onlyLong()).isEqualTo(1);
        }
    }

    @Test
    void testNanAndInfinities()
    {
        Table table = new Table("nan_bounds");
        table.trino("CREATE TABLE {table} (id integer, x double)");
        table.trino("INSERT INTO {table} VALUES (1, 1.0), (2, nan())");
        table.trino("INSERT INTO {table} VALUES (3, infinity()), (4, -infinity())");
        table.spark("INSERT INTO {table} SELECT /*+ COALESCE(1) */ * FROM VALUES (5, 1.0D), (6, double('NaN'))");

        assertIds(table, "x <> 1.0", 2, 3, 4, 6);
        assertIds(table, "x = 1.0", 1, 5);
        assertIds(table, "x < 0", 4);
        assertThat(table.trino("SELECT id FROM {table} WHERE is_nan(x)").column("id")).containsExactlyInAnyOrder("2", "6");
        // NaN is above every number in Spark, and compares with none in Trino
        assertThat(table.trino("SELECT id FROM {table} WHERE x > 2").column("id")).containsExactly("3");
        assertThat(table.spark("SELECT id FROM {table} WHERE x > 2").column("id")).containsExactlyInAnyOrder("2", "3", "6");
    }

    @Test
    void testLongStringsAndDecimals()
    {
        Table table = new Table("long_bounds");
        String prefix = "p".repeat(2000);
        String highest = Character.toString(Character.MAX_CODE_POINT).repeat(300);
        table.trino("CREATE TABLE {table} (id integer, text varchar, amount decimal(18, 0))");
        table.trino("INSERT INTO {table} VALUES (1, '%1$sa', 999999999999999999), (2, '%1$s😀', 999999999999999998)".formatted(prefix));
        table.trino("INSERT INTO {table} VALUES (3, '%s', -999999999999999999)".formatted(highest));
        table.spark("INSERT INTO {table} VALUES (4, '%s😀😀', 0)".formatted(prefix));

        assertIds(table, "text = '%sa'".formatted(prefix), 1);
        assertIds(table, "text > '%sz'".formatted(prefix), 2, 3, 4);
        assertIds(table, "text >= '%s'".formatted(highest), 3);
        assertIds(table, "amount = 999999999999999999", 1);
    }

    @Test
    void testSparkSkipsOnOurBounds()
            throws IOException
    {
        Table table = new Table("used_bounds");
        table.trino("CREATE TABLE {table} AS SELECT 1 id, CAST('a' AS varchar) text, TIMESTAMP '2020-01-01 00:00:00.000000 UTC' at, CAST(ROW(1) AS row(a integer)) s");
        table.trino("INSERT INTO {table} VALUES (2, 'b', TIMESTAMP '2021-01-01 00:00:00 UTC', ROW(2))");
        // A query that opens the first file now fails
        Files.delete(table.path().resolve(table.log().actions(0, "add").getFirst().required("path").asText()));

        for (String filter : List.of("text = 'b'", "at > TIMESTAMP '2020-06-01 00:00:00 UTC'", "s.a = 2")) {
            assertIds(table, filter, 2);
        }
    }

    @Test
    void testWidenedType()
    {
        Table table = new Table("widened");
        table.spark("CREATE TABLE {table} USING delta TBLPROPERTIES (delta.enableTypeWidening = true) AS SELECT 1 id, 7 n, 0.1F x");
        table.spark("ALTER TABLE {table} ALTER COLUMN n TYPE bigint");
        table.spark("ALTER TABLE {table} ALTER COLUMN x TYPE double");
        table.trino("INSERT INTO {table} VALUES (2, 7, 0.1), (3, 5000000000, 0.0)");
        assertIds(table, "n = 7", 1, 2);
        // The float 0.1 is a little more than the double 0.1, yet its bound in the log reads "0.1"
        assertThat(table.trino("SELECT id FROM {table} WHERE x > 0.1").column("id")).containsExactly("1");

        table.clusterBy(List.of("n"));
        assertThat(table.optimize().metric("rewritten_data_files_count")).isEqualTo(2);
        assertIds(table, "n = 7", 1, 2);
        assertIds(table, "n > 2147483647", 3);
        assertIds(table, "x > 0.1", 1);
    }

    @Test
    void testOurBoundsOfRealHoldForDouble()
            throws IOException
    {
        Table table = new Table("widened_real");
        // As floats, 0.1 is rounded up and 0.7 down
        table.trino("CREATE TABLE {table} WITH (type_widening_enabled = true) AS SELECT 1 id, REAL '0.1' x");
        table.trino("INSERT INTO {table} VALUES (2, REAL '0.7')");
        assertIds(table, "x = CAST(0.1 AS real)", 1);
        assertIds(table, "x = CAST(0.7 AS real)", 2);

        table.trino("ALTER TABLE {table} ALTER COLUMN x SET DATA TYPE double");
        for (Table form : List.of(table.fromCommits(), table.fromOurCheckpoint())) {
            assertIds(form, "x > 0.1 AND x < 0.7", 1, 2);
        }
    }

    private static void assertIds(Table table, String filter, Integer... ids)
    {
        assertThat(table.agreed("SELECT id FROM {table} WHERE " + filter).column("id")).map(Integer::valueOf).containsExactlyInAnyOrder(ids);
    }
}
