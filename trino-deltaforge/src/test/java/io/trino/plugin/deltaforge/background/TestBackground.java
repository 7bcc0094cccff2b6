package io.trino.plugin.deltaforge.background;

import com.google.common.collect.ImmutableMap;
import io.airlift.units.Duration;
import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.warehouse;
import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Each test starts catalogs on a warehouse of its own, whose only schema is {@code s}.
 */
@Execution(SAME_THREAD)
final class TestBackground
        extends AbstractTestQueryFramework
{
    private static final String ROWS = "SELECT orderkey, partkey, suppkey, comment FROM tpch.tiny.lineitem";
    private static final long ROW_COUNT = 60_175;

    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().wrapFileSystem(hooks::wrap).build();
    }

    @Test
    void testFindsTablesAfterARestartAndServesTheBestFirst()
    {
        Session setup = withoutBackground("restart");
        createUnclustered(setup, "small", ROWS + " LIMIT 20000", ", auto_optimize = true");
        createUnclustered(setup, "large", ROWS, ", auto_optimize = true");
        createUnclustered(setup, "unasked", ROWS, "");
        Session frozen = start("restart", "frozen", Map.of("delta.security", "read-only"));
        computeActual(frozen, "SELECT count(*) FROM large");

        Session session = start("restart", "restart", Map.of());
        await(session, "SELECT table_name FROM system.maintenance_runs WHERE state = 'skipped' AND reason LIKE 'No rewrite pays%'", "VALUES 'small', 'large'");
        assertQueryOrdered(session, "SELECT table_name, started_by, progress FROM system.maintenance_runs WHERE state = 'finished' ORDER BY start_time", "VALUES ('large', 'auto_optimize', 1.0), ('small', 'auto_optimize', 1.0)");
        assertThat(computeActual(session, "SELECT rewritten_bytes, added_bytes, expected_gain > 0 FROM system.maintenance_runs WHERE table_name = 'large' AND state = 'finished'").getMaterializedRows())
                .isEqualTo(computeActual(session, "SELECT CAST(operation_metrics['numRemovedBytes'] AS bigint), CAST(operation_metrics['numAddedBytes'] AS bigint), operation_parameters['auto'] = 'true' FROM \"large$history\" WHERE operation = 'OPTIMIZE'").getMaterializedRows());
        assertQuery(session, "SELECT count(*) FROM \"unasked$history\" WHERE operation = 'OPTIMIZE'", "VALUES 0");
        assertQueryReturnsEmptyResult(frozen, "TABLE system.maintenance_runs");
        assertQueryReturnsEmptyResult(setup, "TABLE system.maintenance_runs");

        // Another writer's commits are seen without any statement in this catalog
        IntStream.range(0, 4).forEach(_ -> assertUpdate(setup, "INSERT INTO small " + ROWS, ROW_COUNT));
        await(session, "SELECT count(*) > 1 FROM system.maintenance_runs WHERE table_name = 'small' AND state = 'finished'", "VALUES true");
        assertThat(query(setup, "SELECT checksum(ROW(orderkey, partkey, suppkey, comment)) FROM large")).matches("SELECT checksum(ROW(orderkey, partkey, suppkey, comment)) FROM tpch.tiny.lineitem");
    }

    @Test
    void testBytesAnHour()
    {
        Session setup = withoutBackground("budget");
        createUnclustered(setup, "t", ROWS, ", auto_optimize = true");
        long size = (long) computeScalar(setup, "SELECT sum(size) FROM \"t$files\"");
        Session session = start("budget", "budget", Map.of("deltaforge.background.max-rewrite-size-per-hour", size / 2 + "B"));
        await(session, "SELECT state FROM system.maintenance_runs WHERE reason LIKE '%max-rewrite-size-per-hour%'", "VALUES 'skipped'");
        assertThat((long) computeScalar(session, "SELECT sum(rewritten_bytes) FROM system.maintenance_runs")).isBetween(1L, size / 2);
    }

    @Test
    void testFailureIsListedAndTriedAgain()
    {
        Session setup = withoutBackground("failing");
        createUnclustered(setup, "t", ROWS, ", auto_optimize = true");
        hooks.before("newOutputFile", path -> path.contains("background_"), () -> {
            throw new UncheckedIOException(new IOException("The disk is full"));
        });
        Session session = start("failing", "failing", Map.of());
        await(session, "SELECT state FROM system.maintenance_runs WHERE state = 'finished' OR reason LIKE '%The disk is full (next try in 50%ms)'", "VALUES 'failed', 'finished'");
        assertQuery(session, "SELECT count(*) FROM t WHERE orderkey > 0", "VALUES " + ROW_COUNT);
    }

    @Test
    void testWaitsForAStatementThatReadItsFiles()
    {
        Session setup = withoutBackground("polite");
        createUnclustered(setup, "t", ROWS, ", auto_optimize = true");
        Session[] session = new Session[1];
        // The UPDATE has read the table, in another catalog of this server, when the run starts
        hooks.before("newOutputFile", path -> path.contains("polite") && path.endsWith(".parquet"), () -> {
            session[0] = start("polite", "polite", Map.of());
            await(session[0], "SELECT state FROM system.maintenance_runs WHERE progress > 0.9", "VALUES 'running'");
            Thread.sleep(300);
        });
        assertUpdate(setup, "UPDATE t SET comment = 'changed' WHERE orderkey = 1", 6);
        await(session[0], "SELECT state FROM system.maintenance_runs WHERE state = 'finished' OR reason LIKE 'It yielded%'", "VALUES 'cancelled', 'finished'");
        assertQuery(setup, "SELECT count(*), count_if(comment = 'changed') FROM t", "VALUES (%s, 6)".formatted(ROW_COUNT));
        assertThat(dataFiles("polite", "background_")).hasSize(((Long) computeScalar(setup, "SELECT count(*) FROM \"t$files\"")).intValue());
    }

    @Test
    void testOpenReadsDoNotHoldItUp()
    {
        Session setup = withoutBackground("reading");
        createUnclustered(setup, "t", ROWS, ", auto_optimize = true");
        hooks.before("newInputFile", path -> path.contains("reading/s/t/") && !path.contains("_delta_log"), () ->
                await(start("reading", "reading", Map.of()), "SELECT count(*) FROM system.maintenance_runs WHERE state = 'finished'", "VALUES 1"));
        newTransaction().execute(setup, session -> {
            computeActual(session, "DESCRIBE t");
            assertQuery(setup, "SELECT count(*) FROM t WHERE length(comment) > 0", "VALUES " + ROW_COUNT);
        });
        assertThat(hooks.hasRun()).isTrue();
    }

    @Test
    void testDropCancelsTheRun()
            throws Exception
    {
        Session session = start("dropping", "dropping", Map.of());
        assertUpdate(session, "CREATE SCHEMA s");
        CountDownLatch writing = new CountDownLatch(1);
        hooks.before("newOutputFile", path -> path.contains("background_"), () -> {
            writing.countDown();
            Thread.sleep(60_000);
        });
        createUnclustered(session, "t", ROWS, ", auto_optimize = true");
        assertThat(writing.await(1, MINUTES)).isTrue();
        assertUpdate(session, "DROP TABLE t");
        assertQuery(session, "SELECT state FROM system.maintenance_runs", "VALUES 'cancelled'");
        assertThat(warehouse(getQueryRunner()).resolve("dropping/s/t")).doesNotExist();
    }

    @Test
    void testCallsAreListed()
    {
        Session session = withoutBackground("calls");
        createUnclustered(session, "t", ROWS, "");
        hooks.before("newOutputFile", path -> path.endsWith(".parquet"), () ->
                assertQuery(session, "SELECT state, progress >= 0.5, planned_bytes > 0, rewritten_bytes, end_time IS NULL FROM system.maintenance_runs", "VALUES ('running', true, true, 0, true)"));
        assertUpdate(session, "CALL system.optimize('s', 't')");
        assertUpdate(session, "CALL system.optimize('s', 't')");
        assertUpdate(session, "CALL system.optimize('s', 't')");
        assertQuery(session, "SELECT started_by, state, rewritten_bytes = planned_bytes, reason FROM system.maintenance_runs", "VALUES ('call', 'finished', true, NULL), ('call', 'skipped', true, 'No rewrite pays at version 2.')");
    }

    @Test
    void testFiltersAreSavedWithoutValues()
            throws IOException
    {
        Session session = start("saving", "saving", Map.of("deltaforge.workload.save-interval", "0s"));
        assertUpdate(session, "CREATE SCHEMA s");
        assertUpdate(session, "CREATE TABLE t AS " + ROWS, ROW_COUNT);
        IntStream.range(0, 12).forEach(n -> computeActual(session, "SELECT max(suppkey) FROM t WHERE comment = 'secret' OR partkey BETWEEN 1234 AND 1234 + " + n));

        String advice = "SELECT recent_queries FROM TABLE(system.recommend_clustering('s', 't'))";
        Session restarted = start("saving", "saving_restarted", Map.of("deltaforge.background.enabled", "false"));
        await(restarted, advice, "VALUES 12");
        Path file = warehouse(getQueryRunner()).resolve("saving/s/t/_delta_log/_deltaforge_workload");
        assertThat(Files.readString(file)).contains("comment", "partkey").doesNotContain("secret").doesNotContainPattern("[^\\d.-]1234\\b");

        Files.writeString(file, "{\"tableId\": \"x\", \"filters\": {\"events\": [{}]}}");
        assertQuery(restarted, advice, "VALUES 0");
    }

    @Test
    void testNothingIsSavedInATableThatIsOnlyRead()
    {
        Session setup = withoutBackground("unasked");
        Session session = start("unasked", "unasked", Map.of("deltaforge.workload.save-interval", "0s"));
        for (String table : List.of("only_read", "written")) {
            assertUpdate(setup, "CREATE TABLE %s AS SELECT * FROM tpch.tiny.nation".formatted(table), 25);
            computeActual(session, "SELECT name FROM %s WHERE regionkey = 1".formatted(table));
        }
        assertUpdate(session, "INSERT INTO written (regionkey) VALUES 1", 1);
        assertEventually(() -> assertThat(dataFiles("unasked", "_deltaforge_workload")).containsExactly("s/written/_delta_log/_deltaforge_workload"));
    }

    @Test
    void testAutoClusterChangesKeysOnceItPays()
    {
        Session session = start("keys", "keys", Map.of("deltaforge.workload.save-interval", "200ms"));
        assertUpdate(session, "CREATE SCHEMA s");
        assertUpdate(session, "CREATE TABLE t WITH (auto_cluster = true) AS " + ROWS, ROW_COUNT);
        String skipped = "SELECT count(*) FROM system.maintenance_runs WHERE started_by = 'auto_cluster' AND reason LIKE '%s%%'";
        await(session, skipped.formatted("Too little evidence"), "VALUES 1");

        filter(session, "partkey", 15);
        await(session, skipped.formatted("Other keys would not clearly repay"), "VALUES 1");
        filter(session, "partkey", 10);
        await(session, "SELECT started_by FROM system.maintenance_runs WHERE state = 'finished'", "VALUES 'auto_cluster', 'auto_optimize'");
        assertThat((String) computeScalar(session, "SELECT operation_parameters['reason'] FROM \"t$history\" WHERE operation = 'CLUSTER BY'"))
                .matches("2\\d recent queries read 100% of the rows\\. Clustered by partkey, they would read [\\d.]+%\\.");

        filter(session, "suppkey", 45);
        await(session, skipped.formatted("The keys were changed lately"), "VALUES 1");
        assertQuery(session, "SELECT column_name FROM \"t$clustering\"", "VALUES 'partkey'");
    }

    private void filter(Session session, String column, int times)
    {
        IntStream.rangeClosed(1, times).forEach(n -> computeActual(session, "SELECT max(orderkey) FROM t WHERE %s = %s".formatted(column, 20 + n)));
    }

    private void createUnclustered(Session session, String table, String rows, String properties)
    {
        Session smallFiles = Session.builder(session).setCatalogSessionProperty(session.getCatalog().orElseThrow(), "parquet_writer_row_group_max_row_count", "4000").build();
        computeActual(smallFiles, "CREATE TABLE %s WITH (target_max_file_size = '100kB') AS %s".formatted(table, rows));
        assertUpdate(session, "ALTER TABLE %s SET PROPERTIES clustered_by = ARRAY['partkey']%s".formatted(table, properties));
    }

    private Session withoutBackground(String warehouse)
    {
        Session session = start(warehouse, warehouse + "_setup", Map.of("deltaforge.background.enabled", "false"));
        assertUpdate(session, "CREATE SCHEMA s");
        return session;
    }

    private Session start(String warehouse, String catalog, Map<String, String> settings)
    {
        getQueryRunner().createCatalog(catalog, "deltaforge", ImmutableMap.<String, String>builder()
                .put("deltaforge.warehouse", warehouse(getQueryRunner()).resolve(warehouse).toString())
                .put("deltaforge.background.interval", "50ms")
                .putAll(settings)
                .buildOrThrow());
        return Session.builder(getSession()).setCatalog(catalog).setSchema("s").build();
    }

    private List<String> dataFiles(String warehouse, String part)
    {
        return TableDirectories.files(warehouse(getQueryRunner()).resolve(warehouse)).stream().filter(file -> file.contains(part)).toList();
    }

    private void await(Session session, String sql, String expected)
    {
        assertEventually(new Duration(1, MINUTES), () -> assertQuery(session, sql, expected));
    }
}
