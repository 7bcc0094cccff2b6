package io.trino.plugin.deltaforge.ddl;

import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestAlterTable
        extends AbstractTestQueryFramework
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().addCatalogProperty("deltaforge.column-ranges-enabled", "true").withOneWriter().build();
    }

    @Test
    void testRenamedKeyStaysAKey()
    {
        assertUpdate("CREATE TABLE keyed WITH (clustered_by = ARRAY['a', 's.x'], statistics_columns = ARRAY['a', 's', 'c']) AS SELECT 1 a, CAST(ROW(2, 3) AS ROW(x int, y int)) s, 4 c", 1);
        assertRefused("keyed", "RENAME COLUMN a TO b", "column_mapping_mode = 'NAME'");
        assertRefused("keyed", "DROP COLUMN c", "column_mapping_mode = 'NAME'");
        assertRefused("keyed", "ALTER COLUMN s SET DATA TYPE ROW(x int)", "Cannot drop s.y");

        alter("keyed", "SET PROPERTIES column_mapping_mode = 'NAME'", "RENAME COLUMN a TO b", "RENAME COLUMN s.x TO z", "RENAME COLUMN s TO t", "DROP COLUMN c");
        assertThat(showCreate("keyed")).contains("clustered_by = ARRAY['b','t.z']", "statistics_columns = ARRAY['b','t']");
        for (String change : List.of("DROP COLUMN b", "DROP COLUMN t", "DROP COLUMN t.z", "ALTER COLUMN t SET DATA TYPE ROW(y int)")) {
            assertRefused("keyed", change, "it is a clustering key");
        }

        assertUpdate("INSERT INTO keyed VALUES (5, ROW(6, 7))", 1);
        computeActual("ALTER TABLE keyed EXECUTE optimize(mode => 'full')");
        assertQuery("SELECT b, t.y FROM keyed WHERE t.z = 2", "VALUES (1, 3)");
    }

    @Test
    void testNewColumnWithAnOldPhysicalName()
    {
        assertUpdate("CREATE TABLE reused WITH (partitioned_by = ARRAY['p'], statistics_columns = ARRAY['a']) AS SELECT 1 p, 2 a, 3 d", 1);
        alter("reused", "SET PROPERTIES column_mapping_mode = 'NAME'", "RENAME COLUMN p TO q", "RENAME COLUMN a TO b", "DROP COLUMN d");
        alter("reused", "ADD COLUMN p int FIRST", "ADD COLUMN a int AFTER p", "ADD COLUMN d int");

        assertThat(showCreate("reused")).contains("partitioned_by = ARRAY['q']", "statistics_columns = ARRAY['b']");
        assertQuery("SELECT * FROM reused WHERE p IS NULL AND a IS NULL AND d IS NULL AND q = 1", "VALUES (NULL, NULL, 1, 2, NULL)");
        assertQuery("SELECT * FROM reused FOR VERSION AS OF 0", "VALUES (1, 2, 3)");
        assertRefused("reused", "DROP COLUMN q", "it is a partition column");

        // With the last listed column gone, the leading ones get statistics again
        alter("reused", "DROP COLUMN b");
        assertUpdate("INSERT INTO reused VALUES (4, 5, 6, 7)", 1);
        assertThat(query("SHOW STATS FOR (SELECT d FROM reused WHERE q = 6)")).result().projected("high_value").skippingTypesCheck().matches("VALUES '7', NULL");
    }

    @Test
    void testRowKeepsItsNullsWhenAllStoredFieldsGo()
    {
        for (String mode : List.of("name", "id")) {
            String table = "emptied_" + mode;
            assertUpdate("CREATE TABLE %s (id int, s ROW(x int)) WITH (column_mapping_mode = '%s')".formatted(table, mode));
            assertUpdate("INSERT INTO %s VALUES (1, ROW(1)), (2, NULL)".formatted(table), 2);
            alter(table, "ADD COLUMN s.y int", "DROP COLUMN s.x", "ADD COLUMN s.x int");
            assertQuery("SELECT id, s IS NULL, s.x FROM " + table, "VALUES (1, false, NULL), (2, true, NULL)");
        }
    }

    @Test
    void testWidenedColumnsAreFoundInOldAndNewFiles()
    {
        String old = "TINYINT '-7', 2147483647, 8, BIGINT '9223372036854775807', REAL '0.1', DECIMAL '1.25', DATE '2024-02-29'";
        List<String> types = List.of("bigint", "double", "decimal(12,2)", "decimal(21,1)", "double", "decimal(30,4)", "timestamp(6)");
        // Bounds come from a commit's text in one table, and from a checkpoint's old types in the other
        for (int interval : List.of(1, 100)) {
            String table = "widened_" + interval;
            assertUpdate("CREATE TABLE %s (c0, c1, c2, c3, c4, c5, c6) AS VALUES (%s)".formatted(table, old), 1);
            assertRefused(table, "ALTER COLUMN c0 SET DATA TYPE bigint", "type_widening_enabled = true");
            alter(table, "SET PROPERTIES type_widening_enabled = true, checkpoint_interval = " + interval, "SET PROPERTIES checkpoint_interval = 100");
            for (int column = 0; column < types.size(); column++) {
                alter(table, "ALTER COLUMN c%s SET DATA TYPE %s".formatted(column, types.get(column)));
            }
            assertUpdate("INSERT INTO %s VALUES (5000000000, 0.5, 0.25, 0.5, 1e300, 0.0001, TIMESTAMP '2030-01-01 01:02:03.000004')".formatted(table), 1);
            for (int column = 0; column < types.size(); column++) {
                assertQuery("SELECT c0 FROM %s WHERE c%s = CAST(%s AS %s)".formatted(table, column, old.split(", ")[column], types.get(column)), "VALUES -7");
            }
            assertQuery("SELECT min(c0), max(c0), max(c2) FROM " + table, "VALUES (-7, 5000000000, 8)");
        }
    }

    @Test
    void testWidenedPartitionColumns()
    {
        assertUpdate("CREATE TABLE parts WITH (partitioned_by = ARRAY['i', 'd', 'n'], type_widening_enabled = true) AS SELECT 1 x, 2 i, DATE '2024-02-29' d, 1.5 n", 1);
        alter("parts", "ALTER COLUMN i SET DATA TYPE decimal(12,2)", "ALTER COLUMN d SET DATA TYPE timestamp", "ALTER COLUMN n SET DATA TYPE decimal(25,3)");
        assertQuery("SELECT x FROM parts WHERE i = 2 AND d = TIMESTAMP '2024-02-29 00:00:00' AND n = 1.5", "VALUES 1");
    }

    @Test
    void testOnlyWideningIsAllowed()
    {
        assertUpdate("CREATE TABLE narrow (i int, l bigint, n decimal(5,2), d date, v varchar, a array(int)) WITH (type_widening_enabled = true)");
        for (String change : List.of("i smallint", "i real", "i decimal(10,1)", "l double", "l decimal(19)", "n decimal(5,3)", "n decimal(9,1)", "d timestamp with time zone", "v int", "a int", "a array(varchar)")) {
            assertRefused("narrow", "ALTER COLUMN " + change.replaceFirst(" ", " SET DATA TYPE "), "Delta only widens types in place");
        }
        assertRefused("narrow", "ALTER COLUMN v SET DATA TYPE uuid", "Unsupported type");
        assertRefused("narrow", "ALTER COLUMN \"$file_size\" SET DATA TYPE decimal(20)", "hidden column");
        alter("narrow", "ALTER COLUMN v SET DATA TYPE varchar(3)", "ALTER COLUMN i SET DATA TYPE int");
        assertThat(commits("narrow")).isEqualTo(1);
    }

    @Test
    void testSparksLengthLimitsAreNotLost()
    {
        assertUpdate("CREATE TABLE plain (s ROW(v varchar))");
        copyAsAnotherEngine(directory("plain"), directory("limited"), line -> line.replace("{}}]}\"", "{\\\"__CHAR_VARCHAR_TYPE_STRING\\\":\\\"struct<v:varchar(3)>\\\"}}]}\""));
        assertRefused("limited", "ADD COLUMN s.w int", "struct<v:varchar(3)>");
        alter("limited", "ADD COLUMN other int");
    }

    @Test
    void testNotNullAndDefaultNeedAnEmptyTable()
    {
        assertUpdate("CREATE TABLE required (a int)");
        alter("required", "ADD COLUMN b int NOT NULL", "ADD COLUMN c int DEFAULT 7");
        assertQueryFails("INSERT INTO required (a) VALUES 1", "NULL value not allowed.*");
        alter("required", "ALTER COLUMN b DROP NOT NULL");
        assertUpdate("INSERT INTO required (a) VALUES 1", 1);
        assertQuery("TABLE required", "VALUES (1, NULL, 7)");
        assertRefused("required", "ADD COLUMN d int NOT NULL", "would hold NULL");
        assertRefused("required", "ADD COLUMN d int DEFAULT 1", "would hold NULL");
        assertRefused("required", "ADD COLUMN \"a b\" int", "column_mapping_mode");
    }

    @Test
    void testVariantColumns()
    {
        assertUpdate("CREATE TABLE documents AS SELECT 1 id, JSON '{\"a\":[1,2.5,null]}' j, CAST(CAST(3 AS variant) AS json) v", 1);
        alter("documents", "ADD COLUMN nested ROW(items array(json))");
        assertUpdate("INSERT INTO documents VALUES (2, JSON 'null', NULL, ROW(ARRAY[JSON '\"x\"']))", 1);
        assertQuery("SELECT id, json_format(j), json_format(v), json_format(nested.items[1]) FROM documents", "VALUES (1, '{\"a\":[1,2.5,null]}', '3', NULL), (2, 'null', NULL, '\"x\"')");
        assertRefused("documents", "ADD COLUMN m map(json, int)", "Unsupported type");
    }

    @Test
    void testCommentReachesOneColumnOfView()
    {
        // Java's comparison without letter case takes these for one name
        assertUpdate("CREATE VIEW dotless AS SELECT 1 KIR, 2 \"kır\"");
        assertUpdate("COMMENT ON COLUMN dotless.kir IS 'dirt'");
        assertQuery("SELECT column_name FROM information_schema.columns WHERE table_name = 'dotless' AND comment = 'dirt'", "VALUES 'kir'");
    }

    @Test
    void testPropertiesComeBackAsTheyWereSet()
    {
        List<String> properties = List.of(
                "append_only = true",
                "deleted_file_retention = '25h'",
                "in_commit_timestamps_enabled = true",
                "log_retention = '100000d'",
                "row_tracking_enabled = true",
                "statistics_column_count = -1",
                "statistics_columns = ARRAY['s.x']",
                "target_max_file_size = '1025kB'",
                "type_widening_enabled = false");
        assertUpdate("CREATE TABLE settings (a int, s ROW(x int), f boolean) WITH (%s)".formatted(String.join(", ", properties)));
        assertThat(showCreate("settings")).contains(properties);
        Map.of(
                        "log_retention = '1 month'", "Give a duration",
                        "deleted_file_retention = '999999999999999d'", "at most 100000d",
                        "target_max_file_size = '1B'", "at least 1kB",
                        "target_max_file_size = 'big'", "Give a size",
                        "statistics_column_count = -2", "between -1",
                        "statistics_columns = ARRAY[]", "cannot be empty",
                        "statistics_columns = ARRAY['b']", "no such column",
                        "statistics_columns = ARRAY['f']", "no min/max",
                        "statistics_columns = ARRAY['s', 'S.X']", "twice")
                .forEach((property, message) -> assertRefused("settings", "SET PROPERTIES " + property, message));

        alter("settings", "SET PROPERTIES " + properties.stream().map(property -> property.replaceFirst("=.*", "= DEFAULT")).collect(joining(", ")));
        assertThat(showCreate("settings")).doesNotContain(properties);
    }

    @Test
    void testBadPropertyFromAnotherEngineCanBeRepaired()
    {
        assertUpdate("CREATE TABLE sound WITH (log_retention = '3d') AS SELECT 1 a", 1);
        copyAsAnotherEngine(directory("sound"), directory("unsound"), line -> line.replace("interval 3 days", "soon"));
        assertQuery("TABLE unsound", "VALUES 1");
        alter("unsound", "SET PROPERTIES log_retention = '4d'");
        assertThat(showCreate("unsound")).contains("log_retention = '4d'");
    }

    @Test
    void testSessionFileSizeComesBeforeTheTables()
    {
        String create = "CREATE OR REPLACE TABLE sized WITH (target_max_file_size = '64kB', clustered_by = ARRAY['custkey']) AS TABLE tpch.tiny.orders";
        assertUpdate(create, 15000);
        assertThat((long) computeScalar("SELECT count(DISTINCT \"$path\") FROM sized")).isBetween(4L, 10L);
        assertUpdate(Session.builder(getSession()).setCatalogSessionProperty("lake", "target_max_file_size", "128MB").build(), create, 15000);
        assertQuery("SELECT count(DISTINCT \"$path\") FROM sized", "VALUES 1");
    }

    @Test
    void testRenamesAndViews()
    {
        assertUpdate("CREATE SCHEMA moving");
        assertUpdate("CREATE TABLE moving.first AS SELECT 1 x", 1);
        assertUpdate("CREATE TABLE moving.second AS SELECT 2 x", 1);
        assertUpdate("CREATE VIEW moving.shown AS SELECT x FROM moving.first");
        assertQuery("TABLE moving.shown", "VALUES 1");
        alter("moving.first", "RENAME TO moving.third");
        alter("moving.second", "RENAME TO moving.first");
        assertQuery("TABLE moving.shown", "VALUES 2");

        assertThat(query("ALTER TABLE moving.third RENAME TO moving.shown")).failure().hasMessageContaining("exists");
        assertThat(query("CREATE OR REPLACE TABLE moving.shown (x int)")).failure().hasMessageContaining("exists");
        assertThat(query("CREATE OR REPLACE VIEW moving.third AS SELECT 3 x")).failure().hasMessageContaining("exists");
        assertQueryFails("ALTER TABLE moving.third RENAME TO moving.\"../out\"", "Invalid name.*");
        assertQueryFails("ALTER VIEW moving.shown RENAME TO moving.\"../out\"", "Invalid name.*");

        assertUpdate("ALTER SCHEMA moving RENAME TO moved");
        assertQuery("SHOW TABLES FROM moved", "VALUES 'first', 'third', 'shown'");
        assertQuery("TABLE moved.third", "VALUES 1");
        assertUpdate("DROP SCHEMA moved CASCADE");
        assertThat(DeltaforgeQueryRunner.warehouse(getQueryRunner()).resolve("moved")).doesNotExist();
    }

    private void alter(String table, String... changes)
    {
        for (String change : changes) {
            assertUpdate("ALTER TABLE %s %s".formatted(table, change));
        }
    }

    private void assertRefused(String table, String change, String message)
    {
        long before = commits(table);
        assertThat(query("ALTER TABLE %s %s".formatted(table, change))).failure().hasMessageContaining(message);
        assertThat(commits(table)).isEqualTo(before);
    }

    private String showCreate(String table)
    {
        return (String) computeScalar("SHOW CREATE TABLE " + table);
    }

    private long commits(String table)
    {
        return files(directory(table)).stream().filter(file -> file.endsWith(".json")).count();
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
