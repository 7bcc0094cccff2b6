package io.trino.plugin.deltaforge;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.metadata.ViewColumn;
import io.trino.metadata.ViewDefinition;
import io.trino.plugin.deltaforge.migration.StockSettings;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;

import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.tableDirectory;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.warehouse;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * What a team brings along from Trino's own Delta connector.
 */
@Execution(SAME_THREAD)
final class TestMovingOver
        extends AbstractTestQueryFramework
{
    // With the settings of metastores, object stores and access control, which have their own tests, these are all that it has
    private static final Map<String, String> HONOURED = settings(
            """
            delta.compression-codec=SNAPPY
            delta.default-checkpoint-writing-interval=2
            delta.deletion-vectors-enabled=true
            delta.domain-compaction-threshold=500
            delta.dynamic-filtering.wait-timeout=0s
            delta.extended-statistics.collect-on-write=false
            delta.extended-statistics.enabled=true
            delta.max-split-size=64MB
            delta.metadata.cache-max-retained-size=50MB
            delta.metadata.parallelism=4
            delta.minimum-assigned-split-weight=0.1
            delta.projection-pushdown-enabled=true
            delta.query-partition-filter-required=true
            delta.table-statistics-enabled=true
            delta.target-max-file-size=1GB
            delta.vacuum.min-retention=1d
            parquet.ignore-statistics=false
            parquet.max-buffer-size=8MB
            parquet.max-footer-read-size=15MB
            parquet.max-merge-distance=1MB
            parquet.max-read-block-row-count=4096
            parquet.max-read-block-size=16MB
            parquet.use-column-index=true
            parquet.writer.block-size=128MB
            parquet.writer.page-value-count=60000
            parquet.writer.row-group-max-row-count=500000
            """);
    private static final Map<String, String> WITHOUT_EFFECT = settings(
            """
            delta.checkpoint-filtering.enabled=true
            delta.checkpoint-processing.parallelism=4
            delta.checkpoint-row-statistics-writing.enabled=false
            delta.delete-schema-locations-fallback=true
            delta.enable-non-concurrent-writes=true
            delta.fs.cache.disable-transaction-log-caching=true
            delta.idle-writer-min-file-size=16MB
            delta.load-metadata-from-checksum-file=true
            delta.max-outstanding-splits=1000
            delta.max-partitions-per-writer=1
            delta.metadata.cache-ttl=30m
            delta.metadata.live-files.cache-size=1GB
            delta.metadata.live-files.cache-ttl=30m
            delta.metadata.virtual-threads-enabled=true
            delta.metastore.store-table-metadata=true
            delta.metastore.store-table-metadata-interval=1s
            delta.metastore.store-table-metadata-threads=5
            delta.object-store-layout.enabled=true
            delta.parquet.time-zone=UTC
            delta.per-transaction-metastore-cache-maximum-size=1000
            delta.s3.transaction-log-conditional-writes.enabled=true
            delta.transaction-log.max-cached-file-size=16MB
            fs.hadoop.enabled=false
            fs.local.enabled=false
            fs.tracking.enabled=true
            parquet.experimental.vectorized-decoding.enabled=true
            parquet.footer-read-size=48kB
            parquet.max-page-read-size=500MB
            parquet.small-file-threshold=3MB
            parquet.use-bloom-filter=true
            parquet.writer.batch-size=10000
            parquet.writer.delta-length-byte-array-encoding-enabled=true
            parquet.writer.page-size=1MB
            parquet.writer.validation-percentage=5
            """);
    private static final Map<String, String> REFUSED = settings(
            """
            delta.max-splits-per-second=100
            delta.parquet.time-zone=Europe/Warsaw
            delta.s3.transaction-log-conditional-writes.enabled=false
            fs.hadoop.enabled=true
            fs.native-local.enabled=true
            hive.config.resources=/etc/hadoop/core-site.xml
            hive.hdfs.authentication.type=KERBEROS
            hive.s3.aws-secret-key=hunter2
            local.location=/data
            s3.exclusive-create=false
            """);

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        DeltaforgeQueryRunner.Builder builder = DeltaforgeQueryRunner.builder();
        HONOURED.forEach(builder::addCatalogProperty);
        WITHOUT_EFFECT.forEach(builder::addCatalogProperty);
        return builder.build();
    }

    @Test
    void testStartNamesSettingsWithoutEffect()
    {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger(StockSettings.class.getName());
        logger.setFilter(record -> !warnings.add(record.getMessage()));
        try {
            start(WITHOUT_EFFECT);
        }
        finally {
            logger.setFilter(null);
        }
        assertThat(warnings).hasSize(WITHOUT_EFFECT.size());
        WITHOUT_EFFECT.keySet().forEach(name -> assertThat(warnings).anyMatch(warning -> warning.startsWith("Catalog setting %s has no effect and can be removed: ".formatted(name))));
    }

    @Test
    void testStartNamesAllSettingsThatMustGo()
    {
        String failure = Throwables.getStackTraceAsString(catchThrowable(() -> start(REFUSED)));
        REFUSED.keySet().forEach(name -> assertThat(failure).contains("Remove the catalog setting %s: ".formatted(name)));
        assertThat(failure).contains("no HDFS").doesNotContain("hunter2");

        assertThatThrownBy(() -> start(Map.of("delta.compression-codec", "LZ4"))).hasMessageContaining("delta.compression-codec");
        assertThatThrownBy(() -> start(Map.of("delta.no-such-setting", "1"))).hasMessageContaining("'delta.no-such-setting' was not used");
    }

    @Test
    void testSessionProperties()
    {
        Session.SessionBuilder session = Session.builder(getSession());
        settings(
                """
                checkpoint_filtering_enabled=true
                compression_codec=GZIP
                dynamic_filtering_wait_timeout=1s
                extended_statistics_collect_on_write=true
                extended_statistics_enabled=true
                idle_writer_min_file_size=1MB
                load_metadata_from_checksum_file=false
                max_split_size=1MB
                parquet_ignore_statistics=true
                parquet_max_read_block_row_count=128
                parquet_max_read_block_size=1MB
                parquet_small_file_threshold=1MB
                parquet_use_column_index=false
                parquet_vectorized_decoding_enabled=false
                parquet_writer_batch_size=100
                parquet_writer_page_size=1MB
                parquet_writer_page_value_count=1000
                parquet_writer_row_group_max_row_count=1000
                parquet_writer_row_group_size=128MB
                projection_pushdown_enabled=false
                query_partition_filter_required=false
                statistics_enabled=false
                target_max_file_size=1GB
                vacuum_min_retention=0s
                """).forEach((name, value) -> session.setCatalogSessionProperty(CATALOG, name, value));
        assertUpdate(session.build(), "CREATE TABLE tuned WITH (partitioned_by = ARRAY['regionkey']) AS TABLE tpch.tiny.nation", 25);
        assertQuery(session.build(), "SELECT name FROM tuned", "SELECT name FROM nation");

        assertThat(computeActual("SHOW SESSION LIKE 'lake.parquet_writer%'").getMaterializedRows())
                .extracting(row -> row.getField(0) + "=" + row.getField(1))
                .containsExactly("lake.parquet_writer_page_value_count=60000", "lake.parquet_writer_row_group_max_row_count=500000", "lake.parquet_writer_row_group_size=128MB");
    }

    @Test
    void testStatementsInTheirSpelling()
    {
        assertUpdate(
                """
                CREATE TABLE spelled (x bigint, p bigint)
                WITH (partitioned_by = ARRAY['p'], checkpoint_interval = 5, change_data_feed_enabled = true, column_mapping_mode = 'NAME', deletion_vectors_enabled = false)
                """);
        assertUpdate("INSERT INTO spelled VALUES (1, 1), (2, 2)", 2);
        assertUpdate("INSERT INTO spelled VALUES (3, 1)", 1);
        computeActual("ALTER TABLE spelled EXECUTE optimize(file_size_threshold => '100MB') WHERE p = 1 AND \"$file_modified_time\" > TIMESTAMP '2020-01-01 00:00:00 UTC'");
        assertQuery("SELECT partition.p, file_count FROM \"spelled$partitions\"", "VALUES (1, 1), (2, 1)");
        assertUpdate("CALL system.vacuum(schema_name => 'test', table_name => 'spelled', retention => '7d')");
        assertUpdate("CALL system.drop_extended_stats(schema_name => 'test', table_name => 'spelled')");
        assertQuery(
                "SELECT x, _change_type, _commit_version FROM TABLE(system.table_changes(schema_name => 'test', table_name => 'spelled', since_version => 1))",
                "VALUES (3, 'insert', 2)");
    }

    @Test
    void testDefaultCheckpointInterval()
    {
        assertUpdate("CREATE TABLE often (x bigint)");
        assertUpdate("CREATE TABLE seldom (x bigint) WITH (checkpoint_interval = 3)");
        for (String table : List.of("often", "often", "seldom", "seldom")) {
            assertUpdate("INSERT INTO %s VALUES 1".formatted(table), 1);
        }
        String checkpoint = "_delta_log/00000000000000000002.checkpoint.parquet";
        assertThat(tableDirectory(getQueryRunner(), "often").resolve(checkpoint)).exists();
        assertThat(tableDirectory(getQueryRunner(), "seldom").resolve(checkpoint)).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void testPartitionFilterRequired(boolean skipping)
    {
        Session session = Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "data_skipping_enabled", String.valueOf(skipping)).build();
        assertUpdate("CREATE OR REPLACE TABLE guarded WITH (partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES (1, 1), (2, 2), (3, 3)) t(x, p)", 3);
        for (String sql : List.of(
                "SELECT x FROM guarded",
                "SELECT count(*) FROM guarded",
                "SELECT p FROM guarded WHERE x = 1",
                "SELECT p FROM guarded WHERE x % 2 = 1",
                "SELECT a.x FROM guarded a JOIN guarded b ON a.x = b.x WHERE a.p = 1",
                "UPDATE guarded SET x = 0",
                "DELETE FROM guarded WHERE x % 2 = 1",
                "ANALYZE guarded")) {
            assertQueryFails(session, sql, "Filter required on test.guarded for at least one partition column: p.*");
        }
        for (String filter : List.of("p = 2", "p % 2 = 0", "p IS NOT NULL AND x = 2", "CAST(p AS varchar) LIKE '%2'", "p = 2 OR x = 2")) {
            assertQuery(session, "SELECT x FROM guarded WHERE " + filter, "VALUES 2");
        }
        assertUpdate(session, "UPDATE guarded SET x = 0 WHERE p = 1", 1);
        assertUpdate(session, "DELETE FROM guarded WHERE p = 2", 1);
        computeActual(session, "ALTER TABLE guarded EXECUTE optimize");
        assertQuery(session, "SELECT x FROM guarded WHERE p > 0", "VALUES 0, 3");
    }

    @Test
    void testStatisticsCarryOver()
            throws IOException
    {
        assertUpdate("CREATE TABLE analyzed AS SELECT custkey % 10 x FROM tpch.tiny.orders", 15000);
        assertThat(distinctValues("analyzed")).isNull();
        Path file = Files.createDirectories(tableDirectory(getQueryRunner(), "analyzed").resolve("_delta_log/_trino_meta")).resolve("extended_stats.json");
        Files.writeString(file,
                """
                {"modelVersion": 4, "alreadyAnalyzedModifiedTimeMax": "2025-01-01T00:00:00.123Z", "columnStatistics": {"x": {"ndvSummary": "%s"}}}
                """.formatted(computeScalar("SELECT to_base64(CAST(approx_set(x) AS varbinary)) FROM analyzed")));
        assertThat(distinctValues("analyzed")).isEqualTo(10.0);

        assertUpdate("CALL system.drop_extended_stats('test', 'analyzed')");
        assertThat(distinctValues("analyzed")).isNull();

        Files.writeString(file, "{\"columnStatistics\": {\"x\": {}}}");
        assertThat(distinctValues("analyzed")).isNull();
    }

    @Test
    void testStoredViewGainsPrecisionWhenRefreshed()
    {
        // The view keeps the type that it saw through a connector with millisecond timestamps
        assertUpdate("CREATE TABLE events (at timestamp(6) with time zone)");
        assertUpdate("INSERT INTO events VALUES TIMESTAMP '2025-01-01 00:00:00.123456 UTC'", 1);
        ViewDefinition stored = new ViewDefinition(
                "SELECT at FROM events",
                Optional.of(CATALOG),
                Optional.of("test"),
                List.of(new ViewColumn("at", TIMESTAMP_TZ_MILLIS.getTypeId(), Optional.empty())),
                Optional.empty(),
                Optional.empty(),
                List.of());
        newTransaction().singleStatement().execute(getSession(), session -> {
            getQueryRunner().getPlannerContext().getMetadata().createView(session, new QualifiedObjectName(CATALOG, "test", "recent"), stored, Map.of(), false);
        });
        assertQuery("SELECT CAST(at AS varchar) FROM recent", "VALUES '2025-01-01 00:00:00.123 UTC'");
        assertQuery(
                """
                SELECT DISTINCT table_schema, table_name
                FROM information_schema.columns JOIN information_schema.views USING (table_schema, table_name)
                WHERE data_type LIKE '%timestamp(3) with time zone%'
                """,
                "VALUES ('test', 'recent')");

        assertUpdate("ALTER VIEW recent REFRESH");
        assertQuery("SELECT CAST(at AS varchar) FROM recent", "VALUES '2025-01-01 00:00:00.123456 UTC'");
    }

    private Object distinctValues(String table)
    {
        return computeActual("SHOW STATS FOR " + table).getMaterializedRows().getFirst().getField(2);
    }

    private void start(Map<String, String> settings)
    {
        Map<String, String> config = new HashMap<>(settings);
        config.put("deltaforge.warehouse", warehouse(getQueryRunner()).toString());
        new DeltaforgeConnectorFactory(_ -> {}).create("moved", config, new TestingConnectorContext()).shutdown();
    }

    private static Map<String, String> settings(String lines)
    {
        return Splitter.on('\n').omitEmptyStrings().withKeyValueSeparator('=').split(lines);
    }
}
