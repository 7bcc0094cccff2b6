package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.ImmutableMap;
import io.trino.Session;
import io.trino.filesystem.Location;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.Table;
import io.trino.plugin.deltaforge.DeltaforgePlugin;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.plugin.hive.metastore.file.FileHiveMetastore;
import io.trino.plugin.hive.metastore.file.FileHiveMetastoreConfig;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.spi.NodeVersion;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.Identity;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

import static io.trino.metastore.PrincipalPrivileges.NO_PRIVILEGES;
import static io.trino.plugin.hive.TableType.MANAGED_TABLE;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.CREATE_TABLE;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.DROP_TABLE;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static io.trino.testing.TestingConnectorSession.SESSION;
import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * On Trino's file metastore, which needs no server and takes any entry that a test makes up.
 */
@Execution(SAME_THREAD)
final class TestMetastoreCatalog
        extends AbstractTestQueryFramework
{
    private Path root;
    private HiveMetastore metastore;

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = DistributedQueryRunner.builder(testSessionBuilder().setCatalog("lake").setSchema("test").build()).setWorkerCount(0).build();
        root = runner.getCoordinator().getBaseDataDir().resolve("lake");
        String entries = "file://" + root.resolve("metastore");
        Map<String, String> common = Map.of(
                "hive.metastore", "file",
                "hive.metastore.catalog.dir", entries,
                "hive.metastore.disable-location-checks", "true",
                "deltaforge.local-root", root.toString());
        runner.installPlugin(new DeltaforgePlugin());
        runner.createCatalog("lake", "deltaforge", with(common, Map.of("delta.register-table-procedure.enabled", "true")));
        runner.createCatalog("cached", "deltaforge", with(common, Map.of("hive.metastore-cache-ttl", "1h", "delta.unique-table-location", "false", "delta.hive-catalog-name", "tpch")));
        runner.createCatalog("warehouse", "deltaforge", Map.of("deltaforge.warehouse", root.resolve("warehouse").toString()));
        runner.installPlugin(new TpchPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.execute("CREATE SCHEMA test WITH (location = '%s')".formatted(root.resolve("test")));
        metastore = new FileHiveMetastore(new NodeVersion("testversion"), _ -> new DiskFileSystem(root), false, new FileHiveMetastoreConfig().setCatalogDirectory(entries).setDisableLocationChecks(true));
        return runner;
    }

    @Test
    void testOnlyManagedFilesAreDropped()
    {
        Path managed = create("managed");
        assertThat(managed.getFileName().toString()).matches("managed-[0-9a-f]{32}");
        assertUpdate("DROP TABLE managed");
        assertThat(managed).doesNotExist();

        Path external = root.resolve("elsewhere/external");
        assertUpdate("CREATE TABLE external WITH (location = '%s/') AS SELECT 1 x".formatted(external), 1);
        assertUpdate("CREATE OR REPLACE TABLE external AS SELECT 2 x", 1);
        assertUpdate("DROP TABLE external");
        assertUpdate("CALL system.register_table('TEST', 'Again', 'file:%s')".formatted(external));
        assertQuery("TABLE again", "VALUES 2");
        assertUpdate("DROP TABLE again");
        assertThat(external.resolve("_delta_log")).isNotEmptyDirectory();
    }

    @Test
    void testSignsOfAnExternalTable()
    {
        assertDropKeepsFiles(true, entry -> entry.setParameter("EXTERNAL", "TRUE"));
        assertDropKeepsFiles(true, entry -> entry.setTableType("EXTERNAL_TABLE").setParameter("external.table.purge", "TRUE"));
        assertDropKeepsFiles(true, entry -> entry.setTableType("EXTERNAL_TABLE").setParameter("TRANSLATED_TO_EXTERNAL", "TRUE"));
        assertDropKeepsFiles(false, entry -> entry.setTableType("EXTERNAL_TABLE").setParameter("TRANSLATED_TO_EXTERNAL", "TRUE").setParameter("external.table.purge", "TRUE"));
    }

    @Test
    void testDropTakesNoMoreThanTheTable()
            throws IOException
    {
        Path outer = create("nesting");
        Files.createFile(Files.createDirectories(outer.resolve("inner/_delta_log")).resolve("00000000000000000000.json"));
        assertRefused("DROP TABLE nesting", "another table is nested");
        assertQuery("TABLE nesting", "VALUES 1");

        enter("two_places", outer, entry -> entry.setParameter("location", root.resolve("moved").toString()));
        assertRefused("DROP TABLE two_places", "its entry names two directories");
        enter("whole_schema", root.resolve("test"), _ -> {});
        assertRefused("DROP TABLE whole_schema", "the directory of a whole schema");
        enter("outside", root.resolveSibling("outside"), _ -> {});
        assertRefused("TABLE outside", "outside");

        Path file = Files.createFile(Files.createDirectories(root.resolve("no_log")).resolve("notes"));
        enter("no_log", file.getParent(), _ -> {});
        assertUpdate("DROP TABLE no_log");
        assertThat(file).exists();

        Path link = Files.createSymbolicLink(root.resolve("link"), create("linked"));
        enter("link", link, _ -> {});
        assertUpdate("DROP TABLE link");
        assertQuery("TABLE linked", "VALUES 1");

        assertUpdate("CALL system.unregister_table('test', 'nesting')");
        assertThat(outer.resolve("_delta_log")).isNotEmptyDirectory();
    }

    @Test
    void testSecondNameKeepsItsRows()
    {
        Path location = create("first_name");
        assertUpdate("CALL system.register_table('test', 'second_name', '%s')".formatted(location));
        assertRefused("DROP TABLE first_name", "table test.second_name would lose rows");
        assertUpdate("DROP TABLE second_name");
        assertQuery("TABLE first_name", "VALUES 1");
        assertUpdate("DROP TABLE first_name");
        assertThat(location).doesNotExist();
    }

    @Test
    void testDropDoesNotTrustTheCache()
    {
        Path location = create("stale");
        assertQuery("TABLE cached.test.stale", "VALUES 1");
        assertUpdate("CALL system.unregister_table('test', 'stale')");
        assertUpdate("CALL system.register_table('test', 'stale', '%s')".formatted(location));
        assertUpdate("DROP TABLE cached.test.stale");
        assertThat(location.resolve("_delta_log")).isNotEmptyDirectory();
    }

    @Test
    void testNewTableHasItsDirectoryToItself()
    {
        Path taken = create("taken");
        String create = "CREATE TABLE refused WITH (location = '%s') AS SELECT 1 x";
        assertRefused(create.formatted(taken), "system.register_table");
        assertRefused(create.formatted(taken.resolve("a/b")), "inside the table at");
        assertRefused(create.formatted(root.resolve("test")), "its schema's other tables go there");
        assertRefused(create.formatted(root.resolveSibling("outside")), "outside");
        assertRefused(create.formatted(root + "/../outside"), "no part named");
        assertRefused(create.formatted("s3://bucket/t"), "fs.s3.enabled=true");
        assertRefused(create.formatted("hdfs://127.0.0.1/t"), "reaches S3, Azure");
        assertRefused("CREATE SCHEMA refused WITH (location = '%s')".formatted(root.resolveSibling("outside")), "outside");
        assertRefused("CREATE TABLE cached.test._delta_log (x int)", "no part named");

        Path failed = root.resolve("failed");
        assertRefused("CREATE TABLE refused WITH (location = '%s') AS SELECT 1 / (nationkey - 20) x FROM tpch.tiny.nation".formatted(failed), "Division by zero");
        assertThat(metastore.getTable("test", "refused")).isEmpty();
    }

    @Test
    void testFailedEntryKeepsTheRows()
    {
        String name = "n".repeat(200);
        Path location = root.resolve("unnamed");
        assertRefused("CREATE TABLE %s WITH (location = '%s') AS SELECT 1 x".formatted(name, location), "The table is complete at file://" + location);
        assertUpdate("CALL system.register_table('test', 'named', '%s')".formatted(location));
        assertQuery("TABLE named", "VALUES 1");
    }

    @Test
    void testFailingMetastoreIsNoTable()
            throws IOException
    {
        assertUpdate("CREATE SCHEMA failing WITH (location = '%s')".formatted(root.resolve("failing")));
        Files.writeString(Files.createDirectories(root.resolve("metastore/failing/t")).resolve(".trinoSchema"), "damaged");
        assertRefused("CREATE TABLE IF NOT EXISTS failing.t (x int)", "Could not read table schema");
    }

    @Test
    void testDropSchema()
    {
        Path directory = root.resolve("doomed");
        assertUpdate("CREATE SCHEMA doomed WITH (location = '%s')".formatted(directory));
        Path managed = create("doomed.managed");
        assertUpdate("CREATE TABLE doomed.external (x int) WITH (location = '%s')".formatted(directory.resolve("external")));
        assertUpdate("CREATE VIEW doomed.v AS SELECT 1 x");
        enter("other", directory.resolve("other"), entry -> entry.setDatabaseName("doomed").setParameters(Map.of()));
        assertRefused("DROP SCHEMA doomed CASCADE", "doomed.other is neither");
        assertQuery("SHOW TABLES FROM doomed", "VALUES 'managed', 'external', 'v', 'other'");

        metastore.dropTable("doomed", "other", false);
        assertUpdate("DROP SCHEMA doomed CASCADE");
        assertThat(metastore.getDatabase("doomed")).isEmpty();
        assertThat(managed).doesNotExist();
        assertThat(directory.resolve("external/_delta_log")).isNotEmptyDirectory();
    }

    @Test
    void testOtherFormats()
    {
        assertUpdate("CREATE SCHEMA tiny WITH (location = '%s')".formatted(root.resolve("tiny")));
        enter("region", root.resolve("tiny/region"), entry -> entry.setDatabaseName("tiny").setParameters(Map.of()));
        create("tiny.delta");
        for (String sql : new String[] {"TABLE tiny.region", "DROP TABLE tiny.region", "CALL system.unregister_table('tiny', 'region')", "CALL system.vacuum('tiny', 'region')"}) {
            assertRefused(sql, "tiny.region is not a Delta Lake table");
        }
        assertRefused("CREATE OR REPLACE VIEW tiny.region AS SELECT 1 x", "");
        assertRefused("CREATE OR REPLACE TABLE tiny.region (x int)", "");
        assertThat(metastore.getTable("tiny", "region").orElseThrow().getParameters()).isEmpty();

        String columns = "SELECT table_name, count(*) FROM %s.information_schema.columns WHERE table_schema = 'tiny' GROUP BY 1";
        assertQuery(columns.formatted("lake"), "VALUES ('delta', 1)");
        assertUpdate("CALL cached.system.flush_metadata_cache()");
        assertQuery(columns.formatted("cached"), "VALUES ('delta', 1), ('region', 3)");
        assertQuery("SELECT count(*) FROM cached.tiny.region", "VALUES 5");
        assertQuery("SELECT count(*) FROM cached.tiny.\"delta$files\"", "VALUES 1");
        assertRefused("TABLE cached.tiny.\"region$partitions\"", "redirected to 'tpch.tiny.\"region$partitions\"'");
    }

    @Test
    void testViewKeepsItsOwner()
    {
        assertUpdate(Session.builder(getSession()).setIdentity(Identity.ofUser("alice")).build(), "CREATE VIEW owned AS SELECT 1 x");
        assertUpdate("COMMENT ON VIEW owned IS 'a comment'");
        assertUpdate("ALTER VIEW owned RENAME TO still_owned");
        assertThat(metastore.getTable("test", "still_owned").orElseThrow().getOwner()).contains("alice");
        assertThat((String) computeScalar("SHOW CREATE VIEW still_owned")).contains("a comment");
        assertRefused("CREATE TABLE still_owned (x int)", "View already exists");
        assertRefused("CALL system.unregister_table('test', 'still_owned')", "not found");
        assertUpdate("DROP VIEW still_owned");
    }

    @Test
    void testFlush()
            throws IOException
    {
        Path location = create("flushed");
        assertQuery("TABLE cached.test.flushed", "VALUES 1");
        assertUpdate("CALL system.unregister_table('test', 'flushed')");
        assertQuery("TABLE cached.test.flushed", "VALUES 1");
        assertUpdate("CALL cached.system.flush_metadata_cache(schema_name => 'test', table_name => 'flushed')");
        assertRefused("TABLE cached.test.flushed", "does not exist");

        assertUpdate("CALL system.register_table('test', 'flushed', '%s')".formatted(location));
        assertUpdate("INSERT INTO flushed VALUES 2", 1);
        assertQuery("SELECT sum(x) FROM flushed", "VALUES 3");
        // A repair of an old commit is the one change that a query does not notice
        Path commit = location.resolve("_delta_log/00000000000000000000.json");
        Files.write(commit, Files.readAllLines(commit).stream().filter(line -> !line.startsWith("{\"add\"")).toList());
        assertQuery("SELECT sum(x) FROM flushed", "VALUES 3");
        assertUpdate("CALL system.flush_metadata_cache('test', 'flushed')");
        assertQuery("SELECT sum(x) FROM flushed", "VALUES 2");

        assertRefused("CALL system.flush_metadata_cache('test')", "must name a table");
        assertUpdate("CALL warehouse.system.flush_metadata_cache()");
    }

    @Test
    void testProcedureRefusals()
    {
        Path location = create("guarded");
        String register = "CALL %s.system.register_table('%s', '%s', '%s')";
        assertRefused(register.formatted("cached", "test", "t", location), "delta.register-table-procedure.enabled");
        assertRefused(register.formatted("warehouse", "test", "t", location), "A warehouse registers no tables");
        assertRefused(register.formatted("lake", "test", "t", root.resolve("nothing")), "there is no Delta table");
        assertRefused(register.formatted("lake", "test", "guarded", location), "Table already exists");
        assertRefused(register.formatted("lake", "missing", "t", location), "Schema missing not found");
        assertRefused("CALL system.register_table('test', 't', NULL)", "table_location must be");
        assertRefused("ALTER TABLE guarded RENAME TO t", "may move its directory");
        assertRefused("ALTER SCHEMA test RENAME TO t", "neither Hive nor Glue can");

        assertAccessDenied(register.formatted("lake", "test", "t", location), "Cannot create table .*", privilege("t", CREATE_TABLE));
        assertAccessDenied("CALL system.unregister_table('test', 'guarded')", "Cannot drop table .*", privilege("guarded", DROP_TABLE));
        assertAccessDenied("CALL system.flush_metadata_cache('test', 'guarded')", "Cannot select from .*", privilege("guarded", SELECT_COLUMN));
    }

    private void assertDropKeepsFiles(boolean kept, Consumer<Table.Builder> change)
    {
        Path location = create("signs");
        metastore.dropTable("test", "signs", false);
        enter("signs", location, change);
        assertUpdate("DROP TABLE signs");
        assertThat(Files.exists(location)).isEqualTo(kept);
    }

    private Path create(String table)
    {
        assertUpdate("CREATE TABLE %s AS SELECT 1 x".formatted(table), 1);
        return Path.of("/", Location.of((String) computeScalar("SELECT \"$path\" FROM " + table)).parentDirectory().path());
    }

    /**
     * Makes the entry of a managed table, as another engine might.
     */
    private void enter(String table, Path location, Consumer<Table.Builder> change)
    {
        Table.Builder entry = Table.builder(TableEntry.create(SESSION, new SchemaTableName("test", table), Location.of("file://" + location), MANAGED_TABLE));
        change.accept(entry);
        metastore.createTable(entry.build(), NO_PRIVILEGES);
    }

    private void assertRefused(String sql, String message)
    {
        assertThat(query(sql)).failure().hasMessageContaining(message);
    }

    private static Map<String, String> with(Map<String, String> settings, Map<String, String> more)
    {
        return ImmutableMap.<String, String>builder().putAll(settings).putAll(more).buildOrThrow();
    }
}
