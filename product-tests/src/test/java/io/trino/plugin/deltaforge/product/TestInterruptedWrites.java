package io.trino.plugin.deltaforge.product;

import com.google.common.base.Stopwatch;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.QueryException;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

/**
 * Writes that spill are cancelled, {@code deltaforge.cancels} times in all, or find the spill disk full.
 */
@TestInstance(PER_CLASS)
@Execution(SAME_THREAD)
@EnabledOnOs(LINUX)
@Tag("extended")
final class TestInterruptedWrites
{
    private static final int CANCELS = Integer.getInteger("deltaforge.cancels", 7);
    private static final String ROWS = "SELECT orderkey, linenumber, partkey, suppkey, shipdate, comment FROM tpch.tiny.lineitem";
    private static final String SUMMARY = "SELECT count(*) AS row_count, sum(orderkey * linenumber) AS lines, sum(partkey) AS parts, sum(length(comment)) AS comments FROM {table}";

    private final Map<Write, Outcome> outcomes = new EnumMap<>(Write.class);
    private LocalTrino server;
    private Table original;
    private Rows before;
    private int copies;

    private enum Write
    {
        INSERT("INSERT INTO {table} " + ROWS),
        REPLACE("CREATE OR REPLACE TABLE {table} WITH (clustered_by = ARRAY['suppkey']) AS %s WHERE linenumber < 7".formatted(ROWS)),
        DELETE("DELETE FROM {table} WHERE linenumber = 2"),
        UPDATE("UPDATE {table} SET partkey = partkey + 1 WHERE linenumber < 7"),
        MERGE("MERGE INTO {table} t USING (%s) s ON t.orderkey = s.orderkey AND t.linenumber = s.linenumber + 1 WHEN MATCHED THEN UPDATE SET partkey = s.partkey".formatted(ROWS)),
        EXECUTE("ALTER TABLE {table} EXECUTE optimize"),
        CALL("CALL system.optimize('product', '{name}')");

        private final String sql;

        Write(String sql)
        {
            this.sql = sql;
        }

        void run(Table table)
        {
            table.trino(sql.replace("{name}", table.name()));
        }
    }

    private record Outcome(Rows after, Duration time) {}

    @BeforeAll
    void start()
            throws IOException
    {
        server = Lake.server("interrupted")
                .heap("1g")
                .serverProperties(HeldResources.SERVER_PROPERTIES)
                .catalogProperties(Map.of(
                        "deltaforge.writer.max-memory", "1kB",
                        "delta.target-max-file-size", "100kB",
                        "delta.vacuum.min-retention", "0s",
                        "deltaforge.vacuum.uncommitted-file-retention", "0s"))
                .start();
        original = new Table("interrupted", server);
        original.trino("CREATE TABLE {table} WITH (deletion_vectors_enabled = true) AS " + ROWS);
        original.clusterBy(List.of("partkey", "shipdate"));
        before = original.agreed(SUMMARY);
        for (Write write : Write.values()) {
            Table table = copy();
            Stopwatch time = Stopwatch.createStarted();
            write.run(table);
            time.stop();
            outcomes.put(write, new Outcome(table.trino(SUMMARY), time.elapsed()));
        }
    }

    @AfterAll
    void stop()
    {
        server.close();
    }

    @Test
    void testCancelAtRandomMoments()
            throws IOException, InterruptedException
    {
        RandomGenerator random = new SplittableRandom(1);
        int cancelled = 0;
        int tookEffect = 0;
        for (int round = 0; cancelled < CANCELS; round++) {
            assertThat(round).as("rounds, of which %s were cancelled in time", cancelled).isLessThan(10 * CANCELS);
            Write write = Write.values()[round % Write.values().length];
            Outcome outcome = outcomes.get(write);
            Table table = copy();
            Stopwatch time = Stopwatch.createStarted();
            CompletableFuture<Void> run = CompletableFuture.runAsync(() -> write.run(table), Thread::startVirtualThread);
            run.thenRun(() -> outcomes.put(write, new Outcome(outcome.after(), time.elapsed())));
            Thread.sleep(Duration.ofNanos(random.nextLong(outcome.time().toNanos())));
            table.cancel();
            Throwable failure = run.handle((_, thrown) -> thrown).join();
            HeldResources.awaitNone(server, "a cancelled " + write);

            boolean committed = table.log().version() > original.log().version();
            if (failure == null) {
                assertThat(committed).isTrue();
            }
            else {
                assertThat(failure).hasCauseInstanceOf(QueryException.class).hasMessageContaining("Query was canceled");
                cancelled++;
                tookEffect += committed ? 1 : 0;
            }
            table.vacuum();
            table.agreed(SUMMARY).assertSameAs(committed ? outcome.after() : before, "%s in round %s".formatted(write, round));
            assertThat(table.storedFiles()).filteredOn(file -> file.endsWith(".parquet")).hasSameSizeAs(table.log().liveFiles());
            Directories.delete(table.path());
        }
        IO.println("Figures: %s statements were cancelled, %s of them too late to stop the commit.".formatted(cancelled, tookEffect));
    }

    // A DELETE has no rows to hold
    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "DELETE")
    void testFullSpillDisk(Write write)
            throws IOException, InterruptedException
    {
        Table table = copy();
        // Above every file but a spill. As on a full disk, the write that reaches it is cut short and the next one fails.
        limitFileSize(String.valueOf(700_000));
        try {
            assertThatThrownBy(() -> write.run(table)).hasMessageContaining("Cannot spill rows to").hasMessageContaining("deltaforge.writer.spill-path");
        }
        finally {
            limitFileSize("unlimited");
        }
        HeldResources.awaitNone(server, write + " on a full disk");
        assertThat(table.log().version()).isEqualTo(original.log().version());
        assertThat(table.storedFiles()).isEqualTo(original.storedFiles());

        write.run(table);
        table.agreed(SUMMARY).assertSameAs(outcomes.get(write).after(), write + " with room again");
    }

    @Test
    void testRunningWriteHoldsResources()
            throws IOException, InterruptedException
    {
        Table table = copy();
        CompletableFuture<?> run = CompletableFuture.runAsync(() -> table.trino("INSERT INTO {table} " + ROWS.replace("tiny", "sf1000")), Thread::startVirtualThread);
        List<String> held = List.of();
        while (!run.isDone() && held.stream().noneMatch(resource -> resource.contains(".spill"))) {
            held = HeldResources.of(server);
        }
        table.cancel();
        assertThat(held).anyMatch(resource -> resource.startsWith("thread")).anyMatch(resource -> resource.startsWith("file"));
        HeldResources.awaitNone(server, "a long INSERT");
    }

    private void limitFileSize(String bytes)
            throws IOException, InterruptedException
    {
        assertThat(new ProcessBuilder("prlimit", "--pid=" + server.coordinatorPid(), "--fsize=%s:".formatted(bytes)).start().waitFor()).isZero();
    }

    private Table copy()
            throws IOException
    {
        Table copy = new Table("interrupted_" + copies++, server);
        Directories.copy(original.path(), copy.path());
        return copy;
    }
}
