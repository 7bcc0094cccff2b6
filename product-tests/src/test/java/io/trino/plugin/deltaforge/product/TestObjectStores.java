package io.trino.plugin.deltaforge.product;

import com.google.common.io.Closer;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalS3;
import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.StoreProxy;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

import static com.google.common.base.Throwables.getStackTraceAsString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

/**
 * The shipped catalog files, pointed at stores on 127.0.0.1. A catalog with "_other" in its name shares nothing
 * with its namesake but the store, like a second cluster.
 */
@Tag("extended")
@TestInstance(PER_CLASS)
final class TestObjectStores
{
    private static final Path DIRECTORY = Lake.DIRECTORY.resolve("stores");
    private static final Path BUCKET = DIRECTORY.resolve("buckets/my-bucket");
    private static final String WRONG_KEY = "a-wrong-secret-key";
    private static final String COUNTER = "counter";
    private static final String ORDERS = "SELECT orderkey, custkey, orderdate, totalprice, CAST(comment AS varchar) comment FROM tpch.tiny.orders";

    private final Closer closer = Closer.create();
    private StoreProxy counter;
    private StoreProxy careless;
    private StoreProxy denying;
    private Map<String, StoreProxy> fronts;
    private LocalTrino trino;

    @BeforeAll
    void start()
            throws Exception
    {
        Files.createDirectories(BUCKET);
        LocalAzure azure = closer.register(new LocalAzure(DIRECTORY.resolve("azurite")));
        LocalGcs gcs = closer.register(new LocalGcs(DIRECTORY.resolve("gcs")));
        fronts = Map.of("azure", azure.front(), "gcs", gcs.front());
        LocalS3 s3 = new LocalS3(DIRECTORY.resolve("s3"), BUCKET.getParent(), true);
        closer.register(s3::close);
        LocalS3 unsigned = new LocalS3(DIRECTORY.resolve("unsigned"), BUCKET.getParent(), false);
        closer.register(unsigned::close);
        counter = new StoreProxy(s3.uri());
        closer.register(counter::close);
        careless = new StoreProxy(unsigned.uri());
        closer.register(careless::close);
        careless.hideHeader("If-None-Match");
        denying = new StoreProxy(s3.uri());
        closer.register(denying::close);

        String cache = Directories.recreate(DIRECTORY.resolve("cache")).toString();
        trino = Lake.server("stores/trino")
                .jvmOptions(azure.jvmOptions())
                .catalog("s3", s3Catalog(s3.uri(), Map.of()))
                .catalog("s3_other", s3Catalog(s3.uri(), Map.of()))
                .catalog("counted", s3Catalog(counter.uri(), Map.of()))
                .catalog("cached", s3Catalog(counter.uri(), Map.of("fs.cache.enabled", "true", "fs.cache.directories", cache, "fs.cache.max-sizes", "100MB")))
                .catalog("careless", s3Catalog(careless.uri(), Map.of()))
                .catalog("denying", s3Catalog(denying.uri(), Map.of()))
                .catalog("locked_out", s3Catalog(s3.uri(), Map.of("s3.aws-secret-key", WRONG_KEY)))
                .catalog("azure", catalog("azure", azure.catalogSettings()))
                .catalog("azure_other", catalog("azure", azure.catalogSettings()))
                .catalog("gcs", catalog("gcs", gcs.catalogSettings()))
                .catalog("gcs_other", catalog("gcs", gcs.catalogSettings()))
                .start();
        closer.register(trino::close);
    }

    @AfterAll
    void stop()
            throws IOException
    {
        closer.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azure", "gcs"})
    void testMainJob(String catalog)
    {
        try (TrinoSession session = inNewSchema(catalog, "job")) {
            session.query("CREATE TABLE t WITH (checkpoint_interval = 3, deletion_vectors_enabled = true) AS %s WHERE orderkey %% 2 = 0".formatted(ORDERS));
            session.query("INSERT INTO t %s WHERE orderkey %% 2 = 1".formatted(ORDERS));
            session.query("ALTER TABLE t SET PROPERTIES clustered_by = ARRAY['custkey', 'orderdate'], target_max_file_size = '100kB'");
            assertThat(session.metrics("ALTER TABLE %s.job.t EXECUTE optimize".formatted(catalog)).metric("added_data_files_count")).isGreaterThan(1);
            session.query("DELETE FROM t WHERE custkey = 1");
            session.query("UPDATE t SET totalprice = 0 WHERE custkey = 2");
            session.query("MERGE INTO t USING (VALUES 1, -1) s(key) ON orderkey = key WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (orderkey) VALUES (key)");
            session.query("CALL system.optimize('job', 't', 'full')");

            String garbage = "SELECT count(*) FROM TABLE(system.vacuum_plan('job', 't', '0s'))";
            assertThat(session.query(garbage).onlyLong()).isPositive();
            session.query("CALL system.vacuum('job', 't', '0s')");
            assertThat(session.query(garbage).onlyLong()).isZero();
            assertThatThrownBy(() -> session.query("SELECT sum(orderkey) FROM t FOR VERSION AS OF 0")).hasMessageContaining("it does not exist");

            String fingerprint = "SELECT count(*), checksum(ROW(orderkey, custkey, orderdate, totalprice, comment)) FROM ";
            Rows expected = session.query(fingerprint +
                    """
                    (SELECT orderkey, custkey, orderdate, if(custkey = 2, 0, totalprice) totalprice, comment FROM (%s) WHERE custkey <> 1 AND orderkey <> 1
                    UNION ALL VALUES (-1, NULL, NULL, NULL, NULL))
                    """.formatted(ORDERS));
            session.query(fingerprint + "t").assertSameAs(expected, "The writer's view");
            session.query(fingerprint + catalog + "_other.job.t").assertSameAs(expected, "From the checkpoint");
        }
    }

    @Test
    void testSparkReadsTheObjects()
    {
        try (TrinoSession session = inNewSchema("s3", "spark")) {
            session.query("CREATE TABLE t WITH (partitioned_by = ARRAY['p'], checkpoint_interval = 1) AS SELECT * FROM (VALUES (1, 'a b+c'), (2, 'é/%20'), (3, NULL)) t(x, p)");
            session.query("INSERT INTO t VALUES (4, 'a b+c')");
            assertThat(BUCKET.resolve("lake/spark/t/_delta_log/00000000000000000001.checkpoint.parquet")).exists();
            Rows spark = Lake.SPARK.query("SELECT x, p FROM " + LocalSpark.table(BUCKET.resolve("lake/spark/t")));
            assertThat(spark.column("x")).containsExactlyInAnyOrder("1", "2", "3", "4");
            session.query("SELECT x, p FROM s3_other.spark.t").assertSameAs(spark, "Spark's rows");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azure", "gcs"})
    void testRacingWriters(String catalog)
    {
        try (TrinoSession session = inNewSchema(catalog, "race")) {
            session.query("CREATE TABLE t (x bigint) WITH (clustered_by = ARRAY['x'])");
            // Each of four writers inserts five values, and one of them optimizes in between
            IntStream.range(0, 4).mapToObj(writer -> CompletableFuture.runAsync(() -> write(catalog, writer), Thread::startVirtualThread)).toList().forEach(CompletableFuture::join);
            assertThat(session.query("SELECT x FROM t ORDER BY x").column("x")).isEqualTo(IntStream.range(0, 20).mapToObj(String::valueOf).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azure", "gcs"})
    void testNames(String catalog)
    {
        try (TrinoSession session = inNewSchema(catalog, "names")) {
            String other = catalog + "_other.names.t";
            assertThat(session.query("SHOW SCHEMAS LIKE 'names'").onlyValue()).isEqualTo("names");
            session.query("CREATE TABLE t AS SELECT 1 x");
            assertThat(session.query("SELECT x FROM t").onlyLong()).isEqualTo(1);
            assertThatThrownBy(() -> session.query("ALTER TABLE t RENAME TO u")).hasMessageContaining("cannot move a directory in one step");
            assertThatThrownBy(() -> session.query("ALTER SCHEMA names RENAME TO moved")).hasMessageContaining("cannot move a directory in one step");

            // Whatever this catalog remembers of the name, it follows the other one at once
            session.query("DROP TABLE " + other);
            session.query("CREATE TABLE %s AS SELECT 2 x".formatted(other));
            assertThat(session.query("SELECT x FROM t").onlyLong()).isEqualTo(2);
            session.query("DROP TABLE " + other);
            assertThatThrownBy(() -> session.query("SELECT x FROM t")).hasMessageContaining("does not exist");
            session.query("CREATE VIEW %s AS SELECT 3 x".formatted(other));
            assertThat(session.query("SELECT x FROM t").onlyLong()).isEqualTo(3);

            session.query("CREATE TABLE u (x bigint)");
            session.query("DROP SCHEMA names CASCADE");
            assertThat(session.query("SHOW SCHEMAS LIKE 'names'").values()).isEmpty();
        }
    }

    @Test
    void testStoreThatIgnoresConditionalWritesIsOnlyRead()
    {
        try (TrinoSession session = inNewSchema("s3", "unsafe")) {
            session.query("CREATE TABLE t AS SELECT 1 x");
            session.query("USE careless.unsafe");
            for (String write : List.of("INSERT INTO t VALUES 2", "DELETE FROM t", "COMMENT ON TABLE t IS 'a'", "CREATE TABLE u (x bigint)", "CREATE SCHEMA more")) {
                assertThatThrownBy(() -> session.query(write)).hasMessageContaining("s3://my-bucket/ ignores conditional writes").hasMessageNotContaining("may or may not");
            }
            assertThat(session.query("SELECT x FROM t").onlyLong()).isEqualTo(1);
            assertThat(session.query("SHOW TABLES").onlyValue()).isEqualTo("t");
            assertThat(careless.takeRequests()).filteredOn(request -> request.startsWith("PUT")).isNotEmpty().allMatch(request -> request.endsWith(".tmp"));
        }
    }

    @Test
    @ResourceLock(COUNTER)
    void testRequestsOfWarmQuery()
    {
        try (TrinoSession session = inNewSchema("counted", "requests")) {
            session.query("CREATE TABLE t WITH (clustered_by = ARRAY['orderkey', 'partkey'], checkpoint_interval = 1) AS SELECT * FROM tpch.\"sf0.05\".lineitem WITH NO DATA");
            session.query("INSERT INTO t SELECT * FROM tpch.\"sf0.05\".lineitem");
            String query = "SELECT sum(length(comment)), sum(quantity), max(shipdate), max(shipmode) FROM %s WHERE partkey = 77";
            Rows expected = session.query(query.formatted("tpch.\"sf0.05\".lineitem"));
            for (String catalog : List.of("counted", "cached")) {
                // The first catalog has followed the commits, and the second starts from the checkpoint
                String selective = query.formatted(catalog + ".requests.t");
                session.query(selective);
                counter.takeRequests();
                session.query(selective).assertSameAs(expected, "The rows of " + catalog);

                List<String> requests = counter.takeRequests();
                long rowGroups = session.lastQuery().json().findValues("rowGroupsRead").getFirst().path("total").asLong();
                assertThat(rowGroups).isPositive();
                assertThat(requests.subList(0, 2)).allMatch(request -> request.contains("_delta_log"));
                // Footers and page indexes are at hand, and the pages of five columns come as one
                assertThat(requests.subList(2, requests.size()))
                        .allMatch(request -> request.matches("GET .*/part-.*\\.parquet"))
                        .hasSize(catalog.equals("cached") ? 0 : (int) rowGroups);
            }
        }
    }

    @Test
    @ResourceLock(COUNTER)
    void testCachesFollowNewTableOfSameName()
    {
        try (TrinoSession session = inNewSchema("cached", "again")) {
            for (int value = 1; value <= 2; value++) {
                session.query("DROP TABLE IF EXISTS s3.again.t");
                session.query("CREATE TABLE s3.again.t (x bigint) WITH (checkpoint_interval = 1)");
                session.query("INSERT INTO s3.again.t VALUES " + value);
                assertThat(session.query("SELECT sum(x) FROM t").onlyLong()).isEqualTo(value);
            }
        }
    }

    /**
     * The GCS client asks for an object's description before it reads it. Azure's check of the namespace never reaches the count.
     */
    @ParameterizedTest
    @CsvSource({"azure, 2", "gcs, 3"})
    void testRequestsOfWarmQueryInOtherStores(String catalog, int logRequests)
    {
        try (TrinoSession session = inNewSchema(catalog, "requests")) {
            session.query("CREATE TABLE t WITH (clustered_by = ARRAY['orderkey']) AS " + ORDERS);
            String query = "SELECT custkey FROM t WHERE orderkey = 1";
            session.query(query);
            fronts.get(catalog).takeRequests();
            assertThat(session.query(query).onlyLong()).isEqualTo(370);
            // Other tests use the store meanwhile
            assertThat(fronts.get(catalog).takeRequests()).filteredOn(request -> request.contains("requests") && !request.contains("part-")).hasSize(logRequests);
        }
    }

    @Test
    void testDeniedCommit()
    {
        try (TrinoSession session = inNewSchema("denying", "denied")) {
            session.query("CREATE TABLE t (x bigint)");
            String commit = "/my-bucket/lake/denied/t/_delta_log/00000000000000000001.json";

            denying.failWrites(commit, List.of(403));
            assertThatThrownBy(() -> session.query("INSERT INTO t VALUES 1")).hasMessageContainingAll("storage refused", "403", "Nothing was changed");
            assertThat(BUCKET.resolve("lake/denied/t")).isDirectoryNotContaining("glob:**.parquet");

            // The first try may still arrive, and then names the data file
            denying.failWrites(commit, List.of(500, 403, 403, 403));
            assertThatThrownBy(() -> session.query("INSERT INTO t VALUES 2")).hasMessageContaining("may or may not");
            assertThat(BUCKET.resolve("lake/denied/t")).isDirectoryContaining("glob:**.parquet");

            session.query("INSERT INTO t VALUES 3");
            assertThat(session.query("SELECT x FROM t").onlyLong()).isEqualTo(3);
        }
    }

    @Test
    void testSecretsStayHidden()
            throws IOException
    {
        try (TrinoSession session = trino.connect()) {
            assertThatThrownBy(() -> session.query("SHOW SCHEMAS FROM locked_out"))
                    .hasMessageContaining("Status Code: 403")
                    .satisfies(failure -> assertThat(getStackTraceAsString(failure)).doesNotContain(WRONG_KEY));
        }
        assertThat(Files.readString(DIRECTORY.resolve("trino/coordinator/server.log")))
                .contains("s3.aws-secret-key", "azure.access-key")
                .doesNotContain(WRONG_KEY, LocalS3.SECRET_KEY, LocalAzure.KEY, "PRIVATE KEY");
    }

    private void write(String catalog, int writer)
    {
        String table = catalog + (writer % 2 == 0 ? "" : "_other") + ".race.t";
        try (TrinoSession session = trino.connect()) {
            for (int value = writer; value < 20; value += 4) {
                session.query("INSERT INTO %s VALUES %s".formatted(table, value));
                if (writer == 0) {
                    session.query("ALTER TABLE %s EXECUTE optimize".formatted(table));
                }
            }
        }
    }

    private TrinoSession inNewSchema(String catalog, String schema)
    {
        TrinoSession session = trino.connect();
        session.query("CREATE SCHEMA %s.%s".formatted(catalog, schema));
        session.query("USE %s.%s".formatted(catalog, schema));
        return session;
    }

    private static Map<String, String> s3Catalog(URI endpoint, Map<String, String> changes)
            throws IOException
    {
        Map<String, String> catalog = catalog("s3", LocalS3.clientSettings(endpoint));
        catalog.putAll(changes);
        return catalog;
    }

    private static Map<String, String> catalog(String file, Map<String, String> changes)
            throws IOException
    {
        Map<String, String> catalog = Project.catalogFile(file);
        catalog.putAll(changes);
        catalog.put("delta.vacuum.min-retention", "0s");
        return catalog;
    }
}
