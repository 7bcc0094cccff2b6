package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * One engine changes a table's columns, and both then write and read it.
 */
final class TestSchemaChanges
{
    private static final String WIDENED = "SELECT id FROM {table} WHERE k = 7 AND n = 1.25 AND f < 0.11 AND d < CAST('2024-03-01 00:00:00' AS %s)";

    @Test
    void testChangesByUs()
            throws IOException
    {
        Table table = sparksTable("altered_by_us");
        Consumer<String> alter = change -> table.trino("ALTER TABLE {table} " + change);

        List.of("ADD COLUMN head varchar COMMENT 'new' FIRST", "ADD COLUMN s.y bigint", "ADD COLUMN a.element.y date", "ALTER COLUMN k DROP NOT NULL").forEach(alter);
        table.trino("COMMENT ON TABLE {table} IS 'about it'");
        table.trino("COMMENT ON COLUMN {table}.k IS 'the key'");
        bothWrite(table, "head", "'text'");
        assertThat(table.spark("DESCRIBE DETAIL {table}").column("description")).containsExactly("about it");
        assertThat(table.spark("DESCRIBE {table}").column("comment")).contains("new", "the key");

        List.of("SET PROPERTIES type_widening_enabled = true, checkpoint_interval = 1",
                "SET PROPERTIES checkpoint_interval = DEFAULT",
                "ALTER COLUMN k SET DATA TYPE bigint",
                "ALTER COLUMN n SET DATA TYPE decimal(25,4)",
                "ALTER COLUMN f SET DATA TYPE double",
                "ALTER COLUMN d SET DATA TYPE timestamp(6)",
                "ALTER COLUMN s.x SET DATA TYPE decimal(12,2)",
                "ALTER COLUMN a.element.x SET DATA TYPE double",
                "ALTER COLUMN m SET DATA TYPE map(bigint, array(bigint))").forEach(alter);
        assertWidened(table);

        List.of("SET PROPERTIES column_mapping_mode = 'NAME'",
                "RENAME COLUMN k TO renamed",
                "RENAME COLUMN s.x TO z",
                "DROP COLUMN n",
                "DROP COLUMN a.element.y",
                "ADD COLUMN n varchar",
                "ALTER COLUMN s SET DATA TYPE ROW(w int, z decimal(14,2))").forEach(alter);
        assertRenamed(table);

        // Spark checks the whole definition when it changes any of it
        table.spark("ALTER TABLE {table} ADD COLUMN last int");
        assertThat(table.spark("DESCRIBE HISTORY {table}").column("operation")).contains("ADD COLUMNS", "CHANGE COLUMN", "RENAME COLUMN", "DROP COLUMNS");
        Rows rows = table.agreedRows();
        table.fromOurCheckpoint().assertRows(rows);
    }

    @Test
    void testChangesBySpark()
    {
        Table table = sparksTable("altered_by_spark");
        Consumer<String> alter = change -> table.spark("ALTER TABLE {table} " + change);

        List.of("ADD COLUMNS (head string COMMENT 'new' FIRST, s.y bigint FIRST, a.element.y date)", "ALTER COLUMN k DROP NOT NULL").forEach(alter);
        bothWrite(table, "head", "'text'");
        assertThat(table.trino("DESCRIBE {table}").column("Comment")).contains("new");

        List.of("SET TBLPROPERTIES (delta.enableTypeWidening = true, delta.feature.timestampNtz = 'supported')",
                "ALTER COLUMN k TYPE bigint, n TYPE decimal(25,4), f TYPE double, d TYPE timestamp_ntz, s.x TYPE decimal(12,2), a.element.x TYPE double, m.key TYPE bigint").forEach(alter);
        assertWidened(table);

        List.of("SET TBLPROPERTIES (delta.columnMapping.mode = 'name')",
                "RENAME COLUMN k TO renamed",
                "RENAME COLUMN s.x TO z",
                "DROP COLUMNS (n, s.y)",
                "ADD COLUMN n string").forEach(alter);
        assertRenamed(table);
    }

    @Test
    void testReplacement()
            throws IOException
    {
        Table table = new Table("replaced");
        table.spark(
                """
                CREATE TABLE {table} USING delta PARTITIONED BY (p)
                TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true, delta.enableInCommitTimestamps = true)
                AS SELECT id, id % 3 p FROM range(30)
                """);
        table.spark("DELETE FROM {table} WHERE id = 4");
        Rows rows = table.trino("SELECT * FROM {table}");

        table.trino(
                """
                CREATE OR REPLACE TABLE {table}
                WITH (clustered_by = ARRAY['p'], column_mapping_mode = 'ID', row_tracking_enabled = true, statistics_columns = ARRAY['id'], log_retention = '36h', target_max_file_size = '64MB')
                AS SELECT * FROM {table}
                """);
        table.assertRows(rows);
        table.assertKeys(List.of("p"));
        assertThat(table.lastCommitInfo().hasNonNull("inCommitTimestamp")).isTrue();
        table.spark("SELECT * FROM {table} VERSION AS OF 1").assertSameAs(rows, "the version before");
        bothWrite(table, "p", "9");
        assertThat(table.spark("SELECT _metadata.row_id FROM {table}").column("row_id")).hasSize(31).doesNotHaveDuplicates();

        table.spark("CREATE OR REPLACE TABLE {table} USING delta TBLPROPERTIES (delta.columnMapping.mode = 'id') AS SELECT 1 id, 'one' p");
        bothWrite(table, "p", "'two'");

        table.trino("CREATE OR REPLACE TABLE {table} AS SELECT 1 id, 2.5 p");
        bothWrite(table, "p", "3.5");
        assertThat(table.fromOurCheckpoint().agreedRows().column("p")).containsExactlyInAnyOrder("2.5", "3.5", "3.5");
    }

    @Test
    void testVariantColumn()
    {
        Table table = new Table("added_variant");
        table.trino("CREATE TABLE {table} AS SELECT 0 id");
        table.trino("ALTER TABLE {table} ADD COLUMN v json");
        table.trino("INSERT INTO {table} VALUES (1, JSON '{\"a\":[1,2.5,\"x\"]}')");
        table.spark("INSERT INTO {table} SELECT 2, parse_json('[true,null]')");
        Rows rows = table.trino("SELECT json_format(v) v FROM {table} WHERE id > 0");
        assertThat(rows.column("v")).containsExactlyInAnyOrder("{\"a\":[1,2.5,\"x\"]}", "[true,null]");
        table.spark("SELECT to_json(v) v FROM {table} WHERE v IS NOT NULL").assertSameAs(rows, "variants");
    }

    private static Table sparksTable(String name)
    {
        Table table = new Table(name);
        table.spark("CREATE TABLE {table} (id int, k int NOT NULL, n decimal(5,2), f float, d date, s struct<x: int>, a array<struct<x: int>>, m map<int, array<int>>) USING delta CLUSTER BY (k, s.x)");
        table.spark("INSERT INTO {table} VALUES (1, 7, 1.25, 0.1, DATE '2024-02-29', named_struct('x', 2), array(named_struct('x', 3)), map(4, array(5)))");
        table.trino("INSERT INTO {table} VALUES (2, 7, 1.25, REAL '0.1', DATE '2024-02-29', ROW(2), ARRAY[CAST(ROW(3) AS ROW(x int))], MAP(ARRAY[4], ARRAY[ARRAY[5]]))");
        return table;
    }

    private static void assertWidened(Table table)
    {
        bothWrite(table, "k", "5000000000");
        assertThat(table.trino(WIDENED.formatted("timestamp")).column("id")).containsExactlyInAnyOrder("1", "2");
        assertThat(table.spark(WIDENED.formatted("timestamp_ntz")).column("id")).containsExactlyInAnyOrder("1", "2");
    }

    private static void assertRenamed(Table table)
    {
        table.assertKeys(List.of("renamed", "s.z"));
        bothWrite(table, "n", "'again'");
        Rows rows = table.trino("SELECT * FROM {table}");
        assertThat(table.optimize().metric("rewritten_data_files_count")).isEqualTo(8);
        table.assertRows(rows);
        assertThat(table.agreed("SELECT id FROM {table} WHERE renamed = 7 AND s.z = 2 AND n IS NULL").column("id")).containsExactlyInAnyOrder("1", "2");
    }

    private static void bothWrite(Table table, String column, String value)
    {
        String insert = "INSERT INTO {table} (id, %s) VALUES (-1, %s)".formatted(column, value);
        table.trino(insert);
        table.spark(insert);
        table.agreedRows();
        assertThat(table.trino("SELECT count(*) FROM {table} WHERE %s = %s".formatted(column, value)).onlyLong()).isEqualTo(2);
    }
}
