package io.trino.plugin.deltaforge.product;

import com.google.common.util.concurrent.Futures;
import io.trino.plugin.deltaforge.product.Ledger.Write;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.QueryException;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Kills the coordinator and the worker of a cluster that is writing, in either order, {@code deltaforge.kills} times in all.
 */
@Isolated
@Tag("extended")
final class TestKills
{
    private static final int KILLS = Integer.getInteger("deltaforge.kills", 2);
    private static final int CLIENTS = 4;
    private static final String TABLE = "kills";
    private static final Path SPILLS = Lake.DIRECTORY.resolve("kills-spills");

    private final RandomGenerator random = new SplittableRandom(1);
    private final List<Ledger> ledgers = IntStream.range(0, CLIENTS).mapToObj(client -> new Ledger(client, new SplittableRandom(client))).toList();

    @Test
    void testNoRowIsLostOrDoubled()
            throws IOException, InterruptedException
    {
        new Table(TABLE).trino(Ledger.CREATE);
        int tookEffect = 0;
        for (int kills = 0; kills < KILLS; kills += 2) {
            List<Write> unanswered = writeUntilKilled();
            Rows batches = new Table(TABLE).agreed(Ledger.BATCHES);
            for (int client = 0; client < CLIENTS; client++) {
                tookEffect += ledgers.get(client).settle(unanswered.get(client), batches) ? 1 : 0;
                ledgers.get(client).check(batches);
            }
            assertThat(SPILLS).isEmptyDirectory();
        }

        try (LocalTrino server = Ledger.server("kills").catalogProperties(Map.of("deltaforge.vacuum.uncommitted-file-retention", "0s")).start()) {
            Table table = new Table(TABLE, server);
            table.vacuum();
            Rows batches = table.agreed(Ledger.BATCHES);
            ledgers.forEach(ledger -> ledger.check(batches));
            assertThat(table.storedFiles()).filteredOn(file -> file.endsWith(".parquet")).hasSameSizeAs(table.log().liveFiles());
            IO.println("Figures: %s kills in %s commits. Of %s unanswered statements, %s had changed rows.".formatted(KILLS, table.log().version(), KILLS / 2 * CLIENTS, tookEffect));
        }
    }

    private List<Write> writeUntilKilled()
            throws IOException, InterruptedException
    {
        LocalTrino.Builder server = Ledger.server("kills")
                .workers(1)
                .catalogProperties(Map.of("deltaforge.writer.max-memory", "1kB", "deltaforge.writer.spill-path", SPILLS.toString()));
        try (ExecutorService threads = Executors.newFixedThreadPool(CLIENTS); LocalTrino cluster = server.start()) {
            CountDownLatch warm = new CountDownLatch(2 * CLIENTS);
            List<Future<Write>> clients = ledgers.stream().map(ledger -> threads.submit(() -> write(ledger, new Table(TABLE, cluster), warm))).toList();
            assertThat(warm.await(5, MINUTES)).isTrue();
            assertThat(clients).noneMatch(Future::isDone);

            List<Runnable> kills = new ArrayList<>(List.of(cluster::killCoordinator, cluster::killWorker));
            Collections.shuffle(kills, random);
            for (Runnable kill : kills) {
                Thread.sleep(Duration.ofMillis(random.nextInt(2000)));
                kill.run();
            }
            // A client would try the dead coordinator for minutes
            threads.shutdownNow();
            return clients.stream().map(Futures::getUnchecked).toList();
        }
    }

    /**
     * Returns the first write that neither succeeded nor met a conflict.
     */
    private static Write write(Ledger ledger, Table table, CountDownLatch acknowledged)
    {
        while (true) {
            Write write = ledger.next(table);
            try {
                if (ledger.run(write, table)) {
                    acknowledged.countDown();
                }
            }
            catch (QueryException _) {
                return write;
            }
        }
    }
}
