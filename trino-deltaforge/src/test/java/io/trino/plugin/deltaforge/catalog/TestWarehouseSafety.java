package io.trino.plugin.deltaforge.catalog;

import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * What happens to the files of one table when statements on another, or crashes, come near them.
 */
@Execution(SAME_THREAD)
final class TestWarehouseSafety
        extends AbstractTestQueryFramework
{
    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .withOneWriter()
                .addCatalogProperty("delta.vacuum.min-retention", "0s")
                .addCatalogProperty("deltaforge.clone-search.max-tables", "4")
                .wrapFileSystem(hooks::wrap)
                .build();
    }

    @Test
    void testShallowCloneKeepsItsRows()
            throws IOException
    {
        assertUpdate("CREATE SCHEMA prod");
        assertUpdate("CREATE TABLE prod.orders AS SELECT 7 n", 1);
        for (int table = 0; table < 5; table++) {
            assertUpdate("CREATE TABLE prod.other%s (n int)".formatted(table));
        }
        Path source = warehouse().resolve("prod/orders");
        copyWithPaths(source, warehouse().resolve("dev/orders_copy"), source.toUri().toString());
        assertUpdate("ALTER TABLE dev.orders_copy SET PROPERTIES checkpoint_interval = 1");

        for (String sql : List.of("DROP TABLE prod.orders", "DROP SCHEMA prod CASCADE", "ALTER TABLE prod.orders RENAME TO prod.moved", "ALTER SCHEMA prod RENAME TO moved")) {
            assertQueryFails(sql, "Cannot .*: table dev.orders_copy would lose rows, as it uses file://.*/prod/orders/part-.*");
        }
        assertUpdate("DELETE FROM prod.orders", 1);
        assertQueryReturnsEmptyResult("SELECT * FROM TABLE(system.vacuum_plan('prod', 'orders', '0s'))");
        assertUpdate("CALL system.vacuum('prod', 'orders', '0s')");
        assertQuery("SELECT sum(n) FROM dev.orders_copy", "VALUES 7");

        assertUpdate("CREATE OR REPLACE TABLE dev.orders_copy AS TABLE dev.orders_copy", 1);
        assertQuery("SELECT count(*) FROM TABLE(system.vacuum_plan('prod', 'orders', '0s'))", "VALUES 1");
        assertUpdate("DROP SCHEMA prod CASCADE");
        assertQuery("SELECT sum(n) FROM dev.orders_copy", "VALUES 7");
    }

    @Test
    void testTableThatNamesItsOwnFilesByAbsolutePaths()
    {
        assertUpdate("CREATE TABLE relative AS SELECT 7 n", 1);
        Path absolute = warehouse().resolve("fixed/absolute");
        copyWithPaths(directory("relative"), absolute, absolute + "/");
        assertQueryFails("ALTER TABLE fixed.absolute RENAME TO fixed.moved", "Cannot rename fixed.absolute: table fixed.absolute would lose rows.*");
        assertQueryFails("ALTER SCHEMA fixed RENAME TO moved", "Cannot rename schema fixed: table fixed.absolute would lose rows.*");

        copyWithPaths(directory("relative"), directory("relative_twin"), "../relative/");
        assertQueryFails("DROP TABLE relative", "Cannot drop test.relative: table test.relative_twin would lose rows.*");
        assertQuery("SELECT sum(n) FROM (TABLE fixed.absolute UNION ALL TABLE relative_twin)", "VALUES 14");
    }

    @Test
    void testCrashedCreationDoesNotBlockItsName()
            throws IOException
    {
        // What lies there just before the commit, and then in the middle of it
        hooks.before("newOutputFile", path -> path.endsWith("0.json"), () -> {
            TableDirectories.copy(directory("whole"), directory("crashed"));
            TableDirectories.copy(directory("whole"), directory("crashed_later"));
        });
        assertUpdate("CREATE TABLE whole WITH (partitioned_by = ARRAY['p']) AS SELECT 1 n, 'a/b' p", 1);
        Files.createFile(Files.createDirectory(directory("crashed_later").resolve("_delta_log")).resolve(".%s.tmp".formatted(randomUUID())));
        assertQueryFails("ALTER TABLE whole RENAME TO crashed", ".*holds the files of a CREATE TABLE that has not finished.*");

        for (String table : List.of("crashed", "crashed_later")) {
            List<String> leftovers = files(directory(table));
            assertUpdate("CREATE TABLE IF NOT EXISTS %s AS SELECT 2 n".formatted(table), 1);
            assertThat(files(directory(table))).containsAll(leftovers);

            new OutsideWriter(getQueryRunner(), table).age(Duration.ofDays(2));
            assertUpdate("CALL system.vacuum('test', '%s', '0s')".formatted(table));
            assertThat(files(directory(table))).doesNotContainAnyElementsOf(leftovers);
            assertQuery("SELECT sum(n) FROM " + table, "VALUES 2");
        }
    }

    @Test
    void testCreationWhoseFilesWentWithAnotherTable()
    {
        hooks.before("listFiles", path -> path.endsWith("contested"), () -> {
            assertUpdate("CREATE TABLE contested (n int)");
            assertUpdate("DROP TABLE contested");
        });
        assertQueryFails("CREATE TABLE contested AS SELECT 1 n", "Cannot create test.contested: .* is gone.*");
        assertQueryFails("TABLE contested", ".*does not exist");
    }

    @Test
    void testCommitDoesNotLandWhereTheTableWas()
    {
        assertUpdate("CREATE TABLE moving AS SELECT 1 n", 1);
        hooks.before("newOutputFile", path -> path.endsWith("1.json"), () -> assertUpdate("ALTER TABLE moving RENAME TO arrived"));
        assertThat(query("INSERT INTO moving VALUES 2")).failure().hasMessageContaining("moving");
        assertThat(directory("moving")).doesNotExist();
        assertQuery("TABLE arrived", "VALUES 1");
    }

    private static void copyWithPaths(Path source, Path target, String prefix)
    {
        copyAsAnotherEngine(source, target, line -> line.replace("\"path\":\"", "\"path\":\"" + prefix));
    }

    private Path warehouse()
    {
        return DeltaforgeQueryRunner.warehouse(getQueryRunner());
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
