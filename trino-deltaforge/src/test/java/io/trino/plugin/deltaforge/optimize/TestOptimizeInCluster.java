package io.trino.plugin.deltaforge.optimize;

import io.trino.Session;
import io.trino.execution.QueryInfo;
import io.trino.execution.TaskInfo;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.server.BasicQueryInfo;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.tableDirectory;
import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Optimize on a coordinator and two workers, alone and beside other statements.
 */
@Execution(SAME_THREAD)
final class TestOptimizeInCluster
        extends AbstractTestQueryFramework
{
    private static final String EXECUTE = "ALTER TABLE %s EXECUTE optimize";
    private static final String CALL = "CALL system.optimize('test', '%s')";

    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .setWorkerCount(2)
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                // Without access control of its own, a catalog learns of a cancelled call in another way
                .addCatalogProperty("delta.security", "system")
                .wrapFileSystem(hooks::wrap)
                .build();
    }

    @Test
    void testEveryWorkerReadsAndWrites()
    {
        Session session = Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "target_max_file_size", "100kB").build();
        assertUpdate(session, "CREATE TABLE spread AS SELECT * FROM tpch.tiny.lineitem", 60175);
        assertUpdate("ALTER TABLE spread SET PROPERTIES clustered_by = ARRAY['partkey']");

        QueryInfo query = getDistributedQueryRunner().getCoordinator().getFullQueryInfo(getDistributedQueryRunner().executeWithPlan(session, EXECUTE.formatted("spread")).queryId());
        List<TaskInfo> tasks = query.getStages().orElseThrow().getStages().stream().flatMap(stage -> stage.tasks().stream()).toList();
        assertThat(tasks.stream().filter(task -> task.stats().physicalInputPositions() > 15_000)).hasSize(2);
        assertThat(tasks.stream().filter(task -> task.stats().physicalWrittenDataSize().toBytes() > 500_000)).hasSize(2);

        assertQuery("SELECT max(files) FROM (SELECT count(DISTINCT \"$path\") files FROM spread GROUP BY partkey)", "VALUES 1");
        assertQuery("SELECT count(*), sum(orderkey * partkey), sum(length(comment)) FROM spread", "SELECT count(*), sum(orderkey * partkey), sum(length(comment)) FROM lineitem");
    }

    @ParameterizedTest
    @ValueSource(strings = {EXECUTE, CALL})
    void testAppendAndKeyChangeMeanwhile(String optimize)
            throws Exception
    {
        createUnclustered("busy");
        whileWriting(optimize.formatted("busy"), () -> {
            assertUpdate("INSERT INTO busy VALUES (1000, 1)", 1);
            assertUpdate("ALTER TABLE busy SET PROPERTIES clustered_by = ARRAY['v']");
        }).get();
        assertQuery("SELECT count(*), sum(k), count(DISTINCT \"$path\") FROM busy", "VALUES (101, 6050, 2)");
        assertUpdate("DROP TABLE busy");
    }

    @ParameterizedTest
    @ValueSource(strings = {EXECUTE, CALL})
    void testLoserOfARaceLeavesNothing(String optimize)
            throws Exception
    {
        createUnclustered("raced");
        long files = dataFiles("raced");
        CompletableFuture<?> loser = whileWriting(optimize.formatted("raced"), () -> assertUpdate(CALL.formatted("raced")));
        assertThatThrownBy(loser::get).hasMessageMatching("(?is).*retry.*");
        assertQuery("SELECT count(*), sum(k) FROM raced", "VALUES (100, 5050)");
        assertThat(dataFiles("raced")).isEqualTo(files + 1);
        assertUpdate("DROP TABLE raced");
    }

    @ParameterizedTest
    @ValueSource(strings = {EXECUTE, CALL})
    void testCancelStopsTheWriterAndCommitsNothing(String optimize)
            throws Exception
    {
        createUnclustered("cancelled");
        long files = dataFiles("cancelled");
        String sql = optimize.formatted("cancelled");
        CompletableFuture<?> run = whileWriting(sql, () -> {
            BasicQueryInfo query = getDistributedQueryRunner().getCoordinator().getDispatchManager().getQueries().stream().filter(info -> info.getQuery().equals(sql)).collect(onlyElement());
            getDistributedQueryRunner().getCoordinator().getDispatchManager().cancelQuery(query.getQueryId());
            // Only an interrupt gets the writer past the closed gate
            assertEventually(() -> assertThat(Thread.getAllStackTraces().keySet()).noneMatch(thread -> thread.getName().startsWith("deltaforge-sink")));
        });
        assertThatThrownBy(run::get).hasMessageContaining("cancel");
        assertEventually(() -> assertThat(dataFiles("cancelled")).isEqualTo(files));
        assertQuery("SELECT count(*), sum(k), count(DISTINCT \"$path\") FROM cancelled", "VALUES (100, 5050, %s)".formatted(files));
        assertUpdate("DROP TABLE cancelled");
    }

    private void createUnclustered(String table)
    {
        assertUpdate("CREATE TABLE %s AS SELECT k, k v FROM UNNEST(sequence(1, 50)) t(k)".formatted(table), 50);
        assertUpdate("INSERT INTO %s SELECT k, k FROM UNNEST(sequence(51, 100)) t(k)".formatted(table), 50);
        assertUpdate("ALTER TABLE %s SET PROPERTIES clustered_by = ARRAY['k']".formatted(table));
    }

    /**
     * Starts a statement, and holds it at its first data file while something else happens.
     */
    private CompletableFuture<?> whileWriting(String sql, Runnable meanwhile)
            throws InterruptedException
    {
        CountDownLatch reached = new CountDownLatch(1);
        CountDownLatch opened = new CountDownLatch(1);
        hooks.before("newOutputFile", path -> path.contains("/part-"), () -> {
            reached.countDown();
            opened.await();
        });
        CompletableFuture<?> run = CompletableFuture.runAsync(() -> computeActual(sql));
        try {
            assertThat(reached.await(1, MINUTES)).isTrue();
            meanwhile.run();
        }
        finally {
            opened.countDown();
        }
        return run;
    }

    private long dataFiles(String table)
            throws IOException
    {
        try (Stream<Path> files = Files.list(tableDirectory(getQueryRunner(), table))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        }
    }
}
