package io.trino.plugin.deltaforge.product;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.trino.plugin.deltaforge.product.Ledger.Kind;
import io.trino.plugin.deltaforge.product.Ledger.Write;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Eight clients of two servers write one table until it has {@code deltaforge.commits} commits.
 */
@Isolated
@Tag("extended")
final class TestRace
{
    private static final int COMMITS = Integer.getInteger("deltaforge.commits", 80);
    private static final int CLIENTS = 8;
    private static final String TABLE = "race";

    private final Multiset<Kind> acknowledged = ConcurrentHashMultiset.create();
    private final Multiset<Kind> conflicts = ConcurrentHashMultiset.create();

    @Test
    void testEveryAcknowledgedWriteIsThereOnce()
            throws IOException
    {
        try (LocalTrino first = Ledger.server("race-1").start();
                LocalTrino second = Ledger.server("race-2").start();
                ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
            Table table = new Table(TABLE, first);
            table.trino(Ledger.CREATE);
            List<CompletableFuture<Ledger>> clients = IntStream.range(0, CLIENTS)
                    .mapToObj(client -> CompletableFuture.supplyAsync(() -> run(client, new Table(TABLE, client % 2 == 0 ? first : second)), threads))
                    .toList();
            List<Ledger> ledgers = clients.stream().map(CompletableFuture::join).toList();
            IO.println("Figures: %s commits. Acknowledged: %s. Refused for a conflict: %s".formatted(table.log().version(), TreeMultiset.create(acknowledged), TreeMultiset.create(conflicts)));

            Rows batches = table.agreed(Ledger.BATCHES);
            ledgers.forEach(ledger -> ledger.check(batches));
            assertThat(conflicts).isNotEmpty().doesNotContain(Kind.APPEND, Kind.VACUUM);
        }
    }

    private Ledger run(int client, Table table)
    {
        Ledger ledger = new Ledger(client, new SplittableRandom(client));
        while (table.log().version() < COMMITS) {
            Write write = ledger.next(table);
            (ledger.run(write, table) ? acknowledged : conflicts).add(write.kind());
            ledger.check(table.trino(Ledger.BATCHES));
        }
        return ledger;
    }
}
