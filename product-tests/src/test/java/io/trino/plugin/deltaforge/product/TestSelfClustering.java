package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A table that Spark writes and Trino only queries gets its keys and its layout by itself.
 */
@Timeout(value = 15, unit = MINUTES)
final class TestSelfClustering
{
    private static final String ROWS = "SELECT id, pmod(hash(id), 5000) customer, pmod(hash(-id), 300) day FROM range(%s, %s)";

    @Test
    void testAcrossARestart()
            throws Exception
    {
        Table table = new Table("self_clustering");
        table.spark("CREATE TABLE {table} USING delta AS " + ROWS.formatted(0, 200_000));
        String query = "SELECT count(*) FROM product.self_clustering WHERE customer = ";
        try (LocalTrino server = start(); TrinoSession session = server.connect()) {
            IntStream.range(1, 40).forEach(customer -> session.query(query + 100 * customer));
            assertThat(session.lastQuery().rowsDecoded()).isEqualTo(200_000);
            assertThat(table.log().directory().resolve("_deltaforge_workload")).doesNotExist();
        }
        table.spark("ALTER TABLE {table} SET TBLPROPERTIES ('deltaforge.autoCluster' = 'true')");

        try (LocalTrino server = start(); TrinoSession session = server.connect()) {
            awaitOptimizeRuns(session, 1);
            session.query(query + 1234);
            assertThat(session.lastQuery().rowsDecoded()).isLessThan(10_000);
            table.assertKeys(List.of("customer"));
            assertThat(session.query("SELECT recent_queries FROM TABLE(system.recommend_clustering('product', 'self_clustering'))").onlyLong()).isEqualTo(40);

            table.spark("INSERT INTO {table} " + ROWS.formatted(200_000, 250_000));
            awaitOptimizeRuns(session, 2);
        }
        table.assertRows(Lake.SPARK.query(ROWS.formatted(0, 250_000)));
        assertThat(table.spark("DESCRIBE HISTORY {table}").column("operation")).containsExactly("OPTIMIZE", "WRITE", "OPTIMIZE", "CLUSTER BY", "SET TBLPROPERTIES", "CREATE TABLE AS SELECT");
        assertThat(table.trino("SELECT operation_parameters['reason'] FROM product.\"self_clustering$history\" WHERE version = 2").onlyValue()).startsWith("39 recent queries read 100% of the rows. Clustered by customer");
    }

    private static LocalTrino start()
            throws IOException
    {
        return Lake.server("self-clustering").heap("1g").catalogProperties(Map.of("deltaforge.background.enabled", "true", "deltaforge.background.interval", "1s", "deltaforge.background.save-in-all-tables", "true")).start();
    }

    private static void awaitOptimizeRuns(TrinoSession session, int count)
            throws InterruptedException
    {
        while (session.query("SELECT count(*) FROM system.maintenance_runs WHERE started_by = 'auto_optimize' AND state = 'finished'").onlyLong() < count) {
            Thread.sleep(Duration.ofMillis(300));
        }
    }
}
