package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * The main job: take over a table that Spark wrote, cluster it, query it, and hand it back.
 */
final class TestClusteringJob
{
    private static final List<String> KEYS = List.of("origin", "date");
    private static final String FINGERPRINT = "SELECT count(*), sum(CAST(xxhash64(date, delay, distance, origin, destination) AS decimal(38, 0))) FROM {table}";

    @Test
    void testFlights()
            throws IOException
    {
        Optional<Path> flights = Project.shared("data/flights");
        assumeTrue(flights.isPresent(), "No folder of outside tables");
        assertJob(Table.copyOf(flights.orElseThrow(), "flights"), "1MB");
    }

    @Test
    void testGeneratedFlights()
    {
        assertJob(generateFlights(new Table("generated_flights")), "128kB");
    }

    @Test
    void testProcedure()
    {
        Table table = generateFlights(new Table("called_flights"));
        Rows before = table.spark(FINGERPRINT);
        table.targetFileSize("128kB");
        table.clusterBy(KEYS);
        table.trino("CALL system.optimize('product', 'called_flights')");
        assertClustered(table, before);
    }

    @Test
    void testTwoWorkers()
            throws IOException
    {
        try (LocalTrino cluster = Lake.server("cluster").workers(2).start()) {
            Table table = generateFlights(new Table("distributed_flights", cluster));
            Rows before = table.spark(FINGERPRINT);
            table.targetFileSize("128kB");
            table.clusterBy(KEYS);
            table.optimize();

            Rows writers = table.trino("SELECT DISTINCT node_id FROM system.runtime.tasks WHERE query_id = '%s' AND physical_written_bytes > 0".formatted(table.lastQuery().id()));
            assertThat(writers.column("node_id")).containsExactlyInAnyOrder("worker-1", "worker-2");
            assertClustered(table, before);
        }
    }

    private static Table generateFlights(Table table)
    {
        table.spark(
                """
                CREATE TABLE {table} USING delta AS
                SELECT TIMESTAMP_NTZ '2001-01-01 00:00:00' + make_dt_interval(0, 0, CAST(id AS int)) AS date,
                       pmod(hash(id, 1), 300) - 30L AS delay,
                       pmod(hash(id, 2), 3000) + 0L AS distance,
                       concat(char(65 + pmod(hash(id, 3), 26)), char(65 + pmod(hash(id, 4), 8)), 'E') AS origin,
                       concat(char(65 + pmod(hash(id, 5), 26)), char(65 + pmod(hash(id, 6), 8)), 'E') AS destination
                FROM range(0, 300000, 1, 6)
                """);
        return table;
    }

    private static void assertJob(Table table, String fileSize)
    {
        Rows before = table.spark(FINGERPRINT);
        int filesBefore = table.log().liveFiles().size();
        table.targetFileSize(fileSize);
        table.clusterBy(KEYS);

        table.trino("ALTER TABLE {table} EXECUTE optimize");
        JsonNode metrics = table.lastCommitInfo().required("operationMetrics");
        assertThat(metrics.required("numRemovedFiles").asLong()).isEqualTo(filesBefore);
        assertThat(metrics.required("numAddedFiles").asLong()).isEqualTo(table.log().liveFiles().size());
        assertThat(metrics.required("numAddedBytes").asLong()).isEqualTo(table.log().liveBytes());
        assertClustered(table, before);

        table.spark("INSERT INTO {table} VALUES (TIMESTAMP_NTZ '2002-02-02 02:02:02.000002', 7, 8, 'ABE', 'NEW')");
        assertThat(table.agreed("SELECT * FROM {table} WHERE origin = 'ABE' AND destination = 'NEW'").values())
                .containsExactly(List.of("2002-02-02T02:02:02.000002", "7", "8", "ABE", "NEW"));
    }

    private static void assertClustered(Table table, Rows fingerprint)
    {
        assertThat(table.spark(FINGERPRINT)).isEqualTo(fingerprint);
        table.assertKeys(KEYS);
        long rows = Long.parseLong(fingerprint.values().getFirst().getFirst());
        int files = table.log().liveFiles().size();

        for (String filter : List.of("origin = 'ABE'", "CAST(date AS date) = DATE '2001-02-03'")) {
            assertThat(table.agreed("SELECT * FROM {table} WHERE " + filter).values()).isNotEmpty();
            assertThat(table.lastQuery().filesSelected()).as("files read for %s", filter).isBetween(1L, files * 2L / 3);
            assertThat(table.lastQuery().rowsDecoded()).as("rows read for %s", filter).isBetween(1L, rows / 3);
        }
        table.assertNothingToOptimize();
    }
}
