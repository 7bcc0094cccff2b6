package io.trino.plugin.deltaforge.product;

import com.google.common.collect.Streams;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalHive;
import io.trino.plugin.deltaforge.product.local.LocalS3;
import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Loopback;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.StoreProxy;
import io.trino.plugin.deltaforge.product.local.TrinoRelease;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

/**
 * The shipped catalog files, pointed at a Hive metastore with tables on the disk, and at a Glue emulator with tables in an S3 server.
 * A catalog with "_other" in its name is Trino's Hive connector on the same metastore.
 */
@Tag("extended")
@TestInstance(PER_CLASS)
final class TestMetastores
{
    private static final Path DIRECTORY = Lake.DIRECTORY.resolve("metastores");
    private static final Path DISK = DIRECTORY.resolve("disk");
    private static final Path BUCKET = DIRECTORY.resolve("buckets/my-bucket");

    private final Closer closer = Closer.create();
    private LocalHive hive;
    private StoreProxy glue;
    private LocalSpark spark;
    private TrinoSession trino;

    @BeforeAll
    void start()
            throws IOException
    {
        Files.createDirectories(BUCKET);
        hive = new LocalHive(DIRECTORY.resolve("hive"), Files.createDirectories(DISK));
        closer.register(hive::close);
        LocalS3 s3 = new LocalS3(DIRECTORY.resolve("s3"), BUCKET.getParent(), true);
        closer.register(s3::close);
        glue = new StoreProxy(startGlue());
        closer.register(glue::close);
        spark = Lake.spark("metastores/spark", List.of("-Xmx1500m", "-Dspark.sql.catalogImplementation=hive", "-Dspark.hadoop.hive.metastore.uris=" + hive.uri(), "-Dspark.sql.warehouse.dir=" + DISK));
        closer.register(spark::close);

        Map<String, String> ours = with(LocalS3.clientSettings(s3.uri()), Map.of("delta.register-table-procedure.enabled", "true", "delta.vacuum.min-retention", "0s"));
        Map<String, String> thrift = with(Project.catalogFile("hive"), Map.of("hive.metastore.uri", hive.uri(), "hive.metastore.thrift.client.max-retries", "1"));
        Map<String, String> onHive = with(thrift, ours, Map.of("deltaforge.local-root", DISK.toString()));
        Map<String, String> emulated = with(Project.catalogFile("glue"), Map.of(
                "hive.metastore.glue.endpoint-url", glue.uri().toString(),
                "hive.metastore.glue.aws-access-key", "local-access-key",
                "hive.metastore.glue.aws-secret-key", "local-secret-key"));
        Map<String, String> onGlue = with(emulated, ours);
        Map<String, String> other = with(LocalS3.clientSettings(s3.uri()), Map.of("connector.name", "hive", "hive.security", "allow-all", "hive.collect-column-statistics-on-write", "false", "hive.table-statistics-enabled", "false"));

        LocalTrino server = Lake.server("metastores/trino")
                .serverProperties(Map.of("plugin.dir", "../plugin," + LocalHive.installConnector(DIRECTORY.resolve("plugin"))))
                .catalog("hive", with(onHive, Map.of("delta.hive-catalog-name", "hive_other")))
                .catalog("hive_cached", with(onHive, Map.of("hive.metastore-cache-ttl", "1h", "hive.metastore.thrift.impersonation.enabled", "true", "hive.user-metastore-cache-ttl", "1h")))
                .catalog("hive_other", with(thrift, other, Map.of(
                        "hive.delta-lake-catalog-name", "hive",
                        "fs.local.enabled", "true",
                        "local.location", "/",
                        "hive.temporary-staging-directory-enabled", "false")))
                .catalog("glue", with(onGlue, Map.of("delta.hive-catalog-name", "glue_other")))
                .catalog("glue_cached", with(onGlue, Map.of("hive.metastore-cache-ttl", "1h", "delta.hide-non-delta-lake-tables", "true")))
                .catalog("glue_other", with(emulated, other, Map.of("hive.delta-lake-catalog-name", "glue")))
                .start();
        closer.register(server::close);
        trino = server.connect();
        closer.register(trino::close);
    }

    @AfterAll
    void stop()
            throws IOException
    {
        closer.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void testMainJob(String catalog)
    {
        useNewSchema(catalog, "job");
        trino.query("CREATE TABLE t WITH (clustered_by = ARRAY['custkey']) AS SELECT orderkey, custkey FROM tpch.tiny.orders WHERE orderkey % 2 = 0");
        trino.query("INSERT INTO t SELECT orderkey, custkey FROM tpch.tiny.orders WHERE orderkey % 2 = 1");
        trino.query("DELETE FROM t WHERE custkey = 1");
        trino.query("ALTER TABLE t EXECUTE optimize(mode => 'full')");
        trino.query("CALL system.vacuum('job', 't', '0s')");
        trino.query("TABLE t").assertSameAs(trino.query("SELECT orderkey, custkey FROM tpch.tiny.orders WHERE custkey <> 1"), "The rows");
        assertThat(trino.query("SELECT count(*) FROM \"t$files\"").onlyLong()).isEqualTo(1);

        Path managed = directoryOf("t");
        assertThat(managed.resolve("_delta_log")).isNotEmptyDirectory();
        trino.query("DROP TABLE t");
        assertThat(filesIn(managed)).isEmpty();
        trino.query("DROP SCHEMA job");
        assertThat(trino.query("SHOW SCHEMAS LIKE 'job'").values()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void testExternalTableKeepsItsFiles(String catalog)
    {
        useNewSchema(catalog, "kept");
        // Where the metastore would put a managed table of that name, and so the place most at risk
        String location = catalog.equals("hive") ? DISK + "/kept.db/t" : "s3://my-bucket/lake/kept/t";
        trino.query("CREATE TABLE t WITH (location = '%s') AS SELECT 1 x".formatted(location));
        Path directory = directoryOf("t");
        List<Path> files = filesIn(directory);
        trino.query("ALTER TABLE t RENAME TO u");
        assertThat(trino.query("TABLE u").onlyLong()).isEqualTo(1);
        trino.query("DROP TABLE u");
        assertRefused("CREATE TABLE t (x int) WITH (location = '%s')".formatted(location), "system.register_table");

        trino.query("CALL system.register_table(schema_name => 'kept', table_name => 't', table_location => '%s')".formatted(location));
        assertThat(trino.query("TABLE t").onlyLong()).isEqualTo(1);
        trino.query("CREATE TABLE managed AS SELECT 2 x");
        Path managed = directoryOf("managed");
        trino.query("CREATE TABLE unregistered AS SELECT 3 x");
        Path unregistered = directoryOf("unregistered");
        trino.query("CALL system.unregister_table('kept', 'unregistered')");
        trino.query("DROP SCHEMA kept CASCADE");
        assertThat(filesIn(directory)).isNotEmpty().isEqualTo(files);
        assertThat(filesIn(unregistered)).isNotEmpty();
        assertThat(filesIn(managed)).isEmpty();
    }

    @Test
    void testRenamingManagedTables()
    {
        useNewSchema("hive", "renames");
        trino.query("CREATE TABLE t AS SELECT 1 x");
        assertRefused("ALTER TABLE t RENAME TO u", "may move its directory");

        useNewSchema("glue", "renames");
        trino.query("CREATE TABLE t AS SELECT 1 x");
        trino.query("ALTER TABLE t RENAME TO u");
        trino.query("CREATE TABLE t AS SELECT 2 x");
        assertRefused("ALTER TABLE t RENAME TO u", "already exists");
        trino.query("DROP TABLE t");
        assertThat(trino.query("TABLE u").onlyLong()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void testHiveConnector(String catalog)
            throws Exception
    {
        useNewSchema(catalog, "mixed");
        String other = catalog + "_other.mixed.";
        trino.query("CREATE TABLE delta AS SELECT 1 x");
        if (catalog.equals("hive")) {
            trino.query("CREATE TABLE %splain WITH (partitioned_by = ARRAY['p']) AS SELECT 2 x, 3 p".formatted(other));
            // The Hive connector cannot list files under file: without Hadoop, so this asks for what the metastore holds
            assertThat(trino.query("TABLE \"plain$partitions\"").onlyLong()).isEqualTo(3);
        }
        else {
            createHiveTableInGlue("mixed");
        }
        assertThat(trino.query("SELECT * FROM plain WHERE p = 0").columns()).containsExactly("x", "p");
        assertThat(trino.query("TABLE \"plain$partitions\"").columns()).containsExactly("p");
        assertThat(trino.query("TABLE %sdelta".formatted(other)).onlyLong()).isEqualTo(1);
        assertRefused("TABLE %s_cached.mixed.plain".formatted(catalog), "is not a Delta Lake table");

        trino.query("CREATE VIEW ours AS SELECT 0 x");
        trino.query("CREATE OR REPLACE VIEW ours AS SELECT x + 10 x FROM delta");
        trino.query("CREATE VIEW %stheirs AS SELECT 20 x".formatted(other));
        trino.query("COMMENT ON VIEW theirs IS 'a comment'");
        trino.query("ALTER VIEW theirs RENAME TO renamed");
        assertThat(trino.query("TABLE %sours".formatted(other)).onlyLong()).isEqualTo(11);
        assertThat(trino.query("TABLE renamed").onlyLong()).isEqualTo(20);
        assertThat(trino.query("SHOW CREATE VIEW %srenamed".formatted(other)).onlyValue()).contains("a comment");
        assertThat(trino.query("SELECT table_name || '.' || column_name c FROM information_schema.columns WHERE table_schema = 'mixed'").column("c"))
                .containsExactlyInAnyOrder("delta.x", "plain.x", "plain.p", "ours.x", "renamed.x");

        assertRefused("DROP SCHEMA mixed CASCADE", "mixed.plain is neither");
        trino.query("DROP TABLE plain");
        trino.query("DROP SCHEMA mixed CASCADE");
    }

    @Test
    void testHiddenTablesOutliveTheirSchemasDrop()
            throws Exception
    {
        useNewSchema("glue_cached", "hidden");
        createHiveTableInGlue("hidden");
        trino.query("CREATE TABLE delta (x int)");
        assertThat(trino.query("SHOW TABLES").onlyValue()).isEqualTo("delta");
        trino.query("DROP TABLE delta");
        assertRefused("DROP SCHEMA hidden", "it holds hidden.plain");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive", "glue"})
    void testFlush(String catalog)
    {
        useNewSchema(catalog, "flushed");
        for (String arguments : List.of("", "schema_name => 'flushed', table_name => 't'")) {
            String cached = "TABLE %s_cached.flushed.t".formatted(catalog);
            String flush = "CALL %s_cached.system.flush_metadata_cache(%s)".formatted(catalog, arguments);
            trino.query("CREATE TABLE t AS SELECT 1 x");
            trino.query(flush);
            assertThat(trino.query(cached).onlyLong()).isEqualTo(1);
            trino.query("CALL system.unregister_table('flushed', 't')");
            assertThat(trino.query(cached).onlyLong()).isEqualTo(1);
            trino.query(flush);
            assertRefused(cached, "does not exist");
        }
    }

    @Test
    void testRequests()
    {
        useNewSchema("glue", "counted");
        for (int table = 0; table < 5; table++) {
            trino.query("CREATE TABLE t%s (x int)".formatted(table));
        }
        assertThat(glueRequests("SELECT * FROM t0 JOIN t0 u USING (x)")).isEqualTo(1);
        assertThat(glueRequests("SELECT * FROM information_schema.tables WHERE table_schema = 'counted'")).isEqualTo(1);
        String columns = "SELECT * FROM %s.information_schema.columns WHERE table_schema = 'counted'";
        assertThat(glueRequests(columns.formatted("glue"))).isEqualTo(1 + 5);
        // One more listing finds the Delta tables
        assertThat(glueRequests(columns.formatted("glue_cached"))).isEqualTo(2);
    }

    @Test
    void testSpark()
    {
        useNewSchema("hive", "spark");
        trino.query("CREATE TABLE our_managed AS SELECT 1 x");
        trino.query("CREATE TABLE our_external WITH (location = '%s/our external%%20') AS SELECT 1 x".formatted(DISK));
        spark.query("CREATE TABLE spark.their_managed USING delta AS SELECT 1 x");
        spark.query("CREATE TABLE spark.their_external USING delta LOCATION '%s/their external%%20' AS SELECT 1 x".formatted(DISK));
        for (String table : List.of("our_managed", "our_external", "their_managed", "their_external")) {
            trino.query("INSERT INTO %s VALUES 2".formatted(table));
            spark.query("INSERT INTO spark.%s VALUES (3)".formatted(table));
            assertThat(spark.query("SELECT x FROM spark." + table).column("x")).containsExactlyInAnyOrder("1", "2", "3");
            assertThat(trino.query("TABLE " + table).column("x")).containsExactlyInAnyOrder("1", "2", "3");

            // Each drops the other's tables
            Path directory = directoryOf(table);
            (table.startsWith("our") ? spark : trino).query("DROP TABLE spark." + table);
            assertThat(filesIn(directory).isEmpty()).as(table).isEqualTo(table.endsWith("managed"));
        }
    }

    @Test
    void testStockConnector()
            throws IOException
    {
        assumeTrue(Files.exists(Project.TARGET.resolve("trino-server.tar.gz")), "Needs the Trino release that the Maven profile 'bench' fetches");
        useNewSchema("hive", "stock");
        try (LocalTrino server = Lake.server("metastores/stock")
                .release(TrinoRelease.STOCK)
                .catalog("hive", Map.of("connector.name", "delta_lake", "hive.metastore.uri", hive.uri(), "fs.hadoop.enabled", "true"))
                .start();
                TrinoSession stock = server.connect()) {
            stock.query("USE hive.stock");
            for (TrinoSession writer : List.of(trino, stock)) {
                TrinoSession reader = writer.equals(trino) ? stock : trino;
                writer.query("CREATE TABLE managed AS SELECT 1 x");
                writer.query("CREATE TABLE external WITH (location = 'file://%s/stock-%s') AS SELECT 2 x".formatted(DISK, writer.equals(trino)));
                writer.query("CREATE VIEW both_tables AS TABLE managed UNION ALL TABLE external");
                assertThat(reader.query("TABLE both_tables").column("x")).containsExactlyInAnyOrder("1", "2");

                Path managed = directoryOf("managed");
                Path external = directoryOf("external");
                reader.query("DROP VIEW both_tables");
                reader.query("DROP TABLE managed");
                reader.query("DROP TABLE external");
                // The stock connector takes every table that Hive 4 has stored for an external one
                assertThat(filesIn(managed).isEmpty()).isEqualTo(reader.equals(trino));
                assertThat(filesIn(external)).isNotEmpty();
            }
        }
    }

    private URI startGlue()
            throws IOException
    {
        URI uri = Loopback.uri(Loopback.freePort());
        Path directory = Directories.recreate(DIRECTORY.resolve("glue"));
        ProcessBuilder command = new ProcessBuilder("moto_server", "--host", uri.getHost(), "--port", String.valueOf(uri.getPort())).directory(directory.toFile());
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        closer.register(Loopback.start(command, uri.getPort(), directory.resolve("server.log"))::destroyForcibly);
        return uri;
    }

    /**
     * The Hive connector cannot create it, as the emulator has no column statistics.
     */
    private void createHiveTableInGlue(String schema)
            throws IOException, InterruptedException
    {
        String table =
                """
                {"DatabaseName": "%s", "TableInput": {
                  "Name": "plain", "TableType": "EXTERNAL_TABLE", "PartitionKeys": [{"Name": "p", "Type": "int"}],
                  "StorageDescriptor": {
                    "Columns": [{"Name": "x", "Type": "int"}], "Location": "s3://my-bucket/plain",
                    "InputFormat": "org.apache.hadoop.mapred.TextInputFormat",
                    "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"}}}}
                """.formatted(schema);
        // The emulator takes the region and the service from this header, and checks no signature
        HttpRequest request = HttpRequest.newBuilder(glue.uri())
                .headers("X-Amz-Target", "AWSGlue.CreateTable", "Content-Type", "application/x-amz-json-1.1")
                .header("Authorization", "AWS4-HMAC-SHA256 Credential=local-access-key/20260101/us-east-1/glue/aws4_request, SignedHeaders=host, Signature=0")
                .POST(BodyPublishers.ofString(table))
                .build();
        try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            assertThat(client.send(request, BodyHandlers.ofString()).statusCode()).isEqualTo(200);
        }
    }

    private void useNewSchema(String catalog, String schema)
    {
        trino.query("CREATE SCHEMA %s.%s".formatted(catalog, schema));
        trino.query("USE %s.%s".formatted(catalog, schema));
    }

    private Path directoryOf(String table)
    {
        String location = trino.query("SELECT location FROM \"%s$detail\"".formatted(table)).onlyValue();
        return Path.of(location.replace("s3://my-bucket", BUCKET.toString()).replace("file://", ""));
    }

    private int glueRequests(String sql)
    {
        glue.takeRequests();
        trino.query(sql);
        return glue.takeRequests().size();
    }

    private void assertRefused(String sql, String message)
    {
        assertThatThrownBy(() -> trino.query(sql)).hasMessageContaining(message);
    }

    private static List<Path> filesIn(Path directory)
    {
        return Streams.stream(MoreFiles.fileTraverser().depthFirstPreOrder(directory)).filter(Files::isRegularFile).sorted().toList();
    }

    @SafeVarargs
    private static Map<String, String> with(Map<String, String> settings, Map<String, String>... changes)
    {
        Map<String, String> all = new HashMap<>(settings);
        for (Map<String, String> change : changes) {
            all.putAll(change);
        }
        return all;
    }
}
