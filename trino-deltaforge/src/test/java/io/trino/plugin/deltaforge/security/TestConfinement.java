package io.trino.plugin.deltaforge.security;

import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Throwables.getStackTraceAsString;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.tableDirectory;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.warehouse;
import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * A whole table lies beside the warehouse. No statement reads it, and after each test it is as it was.
 */
@Execution(SAME_THREAD)
final class TestConfinement
        extends AbstractTestQueryFramework
{
    private Path outside;
    private List<String> outsideFiles;
    private AddFile dataFile;

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().build();
    }

    @BeforeAll
    void createTableOutside()
    {
        assertUpdate("CREATE TABLE model WITH (deletion_vectors_enabled = true) AS SELECT * FROM (VALUES 1, 2) t(x)", 2);
        dataFile = new OutsideWriter(getQueryRunner(), "model").files().getFirst();
        // Its name starts with the warehouse's
        outside = warehouse(getQueryRunner()).resolveSibling("warehouse2");
        copyAsAnotherEngine(directory("model"), outside);
        outsideFiles = TableDirectories.files(outside);
    }

    @AfterEach
    void assertOutsideIsUntouched()
    {
        assertThat(TableDirectories.files(outside)).isEqualTo(outsideFiles);
    }

    @Test
    void testLocation()
    {
        for (String location : List.of(outside + "/new", "file://" + outside + "/new", "local://" + outside + "/new", warehouse(getQueryRunner()) + "/../warehouse2/new", "../warehouse2/new")) {
            assertQueryFails("CREATE SCHEMA placed WITH (location = '%s')".formatted(location), "Cannot create schema placed at .*");
            assertQueryFails("CREATE TABLE placed WITH (location = '%s') AS SELECT 1 x".formatted(location), "Cannot create test.placed at .*");
            assertQueryFails("CREATE OR REPLACE TABLE model WITH (location = '%s') AS SELECT 1 x".formatted(location), "Cannot replace .*");
        }
    }

    @Test
    void testNames()
    {
        String name = "../../warehouse2";
        assertUpdate("CREATE TABLE renamed (x int)");
        assertQueryFails("ALTER TABLE renamed RENAME TO \"%s/new\"".formatted(name), "Invalid name.*");
        assertQueryFails("ALTER SCHEMA test RENAME TO \"../warehouse2/new\"", "Invalid name.*");
        assertQueryFails("CREATE VIEW \"../%s/new\" AS SELECT 1 x".formatted(name), "Invalid name.*");
        assertQueryFails("DROP TABLE \"%s\"".formatted(name), ".*does not exist");
        assertQueryFails("TABLE \"..\".warehouse2", ".*does not exist");
        assertQueryFails("TABLE \"%s$files\"".formatted(name), ".*does not exist");
        assertQueryFails("CALL system.vacuum('test', '%s')".formatted(name), ".*not found");
        assertQueryFails("CALL system.optimize('..', 'warehouse2')", ".*not found");
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', '%s'))".formatted(name), ".*not found");
    }

    @Test
    void testPartitionNamesAndValues()
    {
        assertUpdate("CREATE TABLE parts WITH (partitioned_by = ARRAY['../../../warehouse2/p']) AS SELECT 1 x, '/../../../warehouse2/v' \"../../../warehouse2/p\"", 1);
        assertQuery("TABLE parts", "VALUES (1, '/../../../warehouse2/v')");
        assertThat(TableDirectories.files(directory("parts"))).filteredOn(file -> file.endsWith(".parquet")).hasSize(1);
    }

    @Test
    void testDataFileInLog()
            throws IOException
    {
        List<String> prefixes = List.of(outside + "/", "file:" + outside + "/", outside.toUri().toString(), "../../../warehouse2/", "%2E%2E%2F%2e%2e/..%2Fwarehouse2/", "link/");
        for (String prefix : prefixes) {
            String table = "pointing" + prefixes.indexOf(prefix);
            assertUpdate("CREATE TABLE %s (x int)".formatted(table));
            Files.createSymbolicLink(directory(table).resolve("link"), outside);
            OutsideWriter writer = new OutsideWriter(getQueryRunner(), table);
            writer.commit(List.of(AddFile.of("DIRECTORY" + dataFile.path(), Map.of(), dataFile.size(), 0, "{\"numRecords\":2}")));
            replaceInLastCommit(table, "DIRECTORY", prefix);

            assertRefused("SELECT x FROM " + table, "UPDATE %s SET x = 3".formatted(table), "CALL system.optimize(schema_name => 'test', table_name => '%s', zorder_by => ARRAY['x'])".formatted(table));
            assertUpdate("TRUNCATE TABLE " + table);
            vacuum(table);
            assertUpdate("DROP TABLE " + table);
        }
    }

    @Test
    void testDeletionVectorInLog()
            throws IOException
    {
        copyAsAnotherEngine(directory("model"), directory("vector"));
        assertUpdate("DELETE FROM vector WHERE x = 1", 1);
        replaceInLastCommit("vector", "\"pathOrInlineDv\":\"", "\"pathOrInlineDv\":\"../../../warehouse2");
        assertRefused("SELECT x FROM vector");
        replaceInLastCommit("vector", "\"storageType\":\"u\"", "\"storageType\":\"p\"");
        replaceInLastCommit("vector", "\"pathOrInlineDv\":\"[^\"]*", "\"pathOrInlineDv\":\"" + outside.toUri() + "vector.bin");
        assertRefused("SELECT x FROM vector");
    }

    @Test
    void testChangeFileInLog()
            throws IOException
    {
        assertUpdate("CREATE TABLE feed WITH (change_data_feed_enabled = true) AS SELECT 1 x", 1);
        assertUpdate("UPDATE feed SET x = 2", 1);
        replaceInLastCommit("feed", "_change_data/[^\"]*", outside.toUri() + dataFile.path());
        assertRefused("SELECT * FROM TABLE(system.table_changes('test', 'feed'))");
    }

    @Test
    void testSidecarInCheckpoint()
            throws IOException
    {
        copyAsAnotherEngine(directory("model"), directory("sidecar"));
        Path log = directory("sidecar").resolve("_delta_log");
        List<String> definition = Files.readAllLines(log.resolve("%020d.json".formatted(0))).stream().filter(line -> line.matches("\\{\"(protocol|metaData)\".*")).toList();
        Files.writeString(
                log.resolve("%020d.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json".formatted(0)),
                """
                {"checkpointMetadata":{"version":0}}
                {"sidecar":{"path":"%s","sizeInBytes":%s,"modificationTime":0}}
                %s
                """.formatted(outside.toUri() + dataFile.path(), dataFile.size(), String.join("\n", definition)));
        Files.delete(log.resolve("%020d.json".formatted(0)));
        assertRefused("SELECT x FROM sidecar", "ALTER TABLE sidecar EXECUTE optimize");
    }

    @Test
    void testLinkedFiles()
            throws IOException
    {
        assertUpdate("CREATE TABLE linked_data AS SELECT * FROM model", 2);
        Path file = directory("linked_data").resolve(new OutsideWriter(getQueryRunner(), "linked_data").files().getFirst().path());
        Files.delete(file);
        Files.createSymbolicLink(file, outside.resolve(dataFile.path()));
        assertRefused("SELECT x FROM linked_data");
        assertUpdate("DROP TABLE linked_data");

        Path log = Files.createDirectories(directory("linked_commit").resolve("_delta_log"));
        Files.createSymbolicLink(log.resolve("%020d.json".formatted(0)), outside.resolve("_delta_log/%020d.json".formatted(0)));
        assertRefused("DESCRIBE linked_commit");
    }

    @Test
    void testLinkedDirectories()
            throws IOException
    {
        Files.createSymbolicLink(Files.createDirectory(directory("linked_log")).resolve("_delta_log"), outside.resolve("_delta_log"));
        assertQueryFails("DESCRIBE linked_log", ".*does not exist");

        Files.createSymbolicLink(warehouse(getQueryRunner()).resolve("linked_schema"), outside.getParent());
        assertQueryFails("TABLE linked_schema.warehouse2", ".*does not exist");
        assertRefused("CREATE SCHEMA linked_schema");

        assertUpdate("CREATE TABLE linked_partition (x int, p int) WITH (partitioned_by = ARRAY['p'], column_mapping_mode = 'NONE')");
        Files.createSymbolicLink(directory("linked_partition").resolve("p=1"), outside);
        assertRefused("INSERT INTO linked_partition VALUES (1, 1)");

        assertUpdate("CREATE SCHEMA linked_views");
        Files.createSymbolicLink(warehouse(getQueryRunner()).resolve("linked_views/.views"), outside);
        assertRefused("CREATE VIEW linked_views.v AS SELECT 1 x");
    }

    @Test
    void testErrorShowsNoKeyFromTheLog()
    {
        copyAsAnotherEngine(directory("model"), directory("keyed"), line -> line.replace("\"path\":\"", "\"path\":\"s3a://key:hunter%2F2@bucket/"));
        assertThat(getStackTraceAsString(catchThrowable(() -> computeActual("SELECT x FROM keyed")))).contains("Cannot use s3a://bucket/part-").doesNotContain("hunter");
    }

    private void vacuum(String table)
            throws IOException
    {
        new OutsideWriter(getQueryRunner(), table).age(Duration.ofDays(30));
        assertUpdate(Session.builder(getSession()).setCatalogSessionProperty("lake", "vacuum_min_retention", "0s").build(), "CALL system.vacuum('test', '%s', '0s')".formatted(table));
    }

    private void replaceInLastCommit(String table, String pattern, String replacement)
            throws IOException
    {
        Path log = directory(table).resolve("_delta_log");
        Path commit = log.resolve(TableDirectories.files(log).stream().filter(file -> file.matches("\\d+\\.json")).toList().getLast());
        Files.writeString(commit, Files.readString(commit).replaceAll(pattern, replacement));
    }

    private void assertRefused(String... statements)
    {
        for (String sql : statements) {
            assertThat(query(sql)).describedAs(sql).failure().hasErrorCode(PERMISSION_DENIED).hasMessageMatching("Cannot use .* outside the warehouse .*");
        }
    }

    private Path directory(String table)
    {
        return tableDirectory(getQueryRunner(), table);
    }
}
