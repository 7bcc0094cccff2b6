package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.Lists;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ApplicationTransaction;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Runs with a worker, on which neither the transaction nor the user's rights are known.
 */
@Execution(SAME_THREAD)
final class TestInspection
        extends AbstractTestQueryFramework
{
    static final List<String> SUFFIXES = List.of("detail", "files", "history", "properties", "partitions", "clustering");

    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .setWorkerCount(1)
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                .withOneWriter()
                .wrapFileSystem(hooks::wrap)
                .build();
    }

    @Test
    void testDetailAndProperties()
    {
        assertUpdate("CREATE TABLE described COMMENT 'text' WITH (clustered_by = ARRAY['K'], checkpoint_interval = 5, deletion_vectors_enabled = true) AS SELECT * FROM (VALUES 1, 2, 3) t(k)", 3);
        OutsideWriter table = new OutsideWriter(getQueryRunner(), "described");
        table.deleteRows(table.files(), 1);

        assertQuery(
                """
                SELECT format, id, description, location, d.version, last_modified = h.timestamp, created_at <= now(), cardinality(partition_columns), clustering_columns[1],
                    num_files, size_in_bytes, num_records, properties['delta.checkpointInterval'], min_reader_version, min_writer_version, contains(table_features, 'clustering')
                FROM "described$detail" d JOIN "described$history" h ON d.version = h.version
                """,
                "VALUES ('delta', '%s', 'text', 'file://%s', 1, true, true, 0, 'k', 1, %s, 2, '5', 3, 7, true)".formatted(table.latest().definition().metadata().id(), table.directory(), table.files().getFirst().size()));
        assertQuery(
                "SELECT * FROM \"described$properties\" WHERE regexp_like(key, 'Interval|Version|clustering')",
                "VALUES ('delta.checkpointInterval', '5'), ('delta.minReaderVersion', '3'), ('delta.minWriterVersion', '7'), ('delta.feature.clustering', 'supported')");
        assertQuery("SELECT record_count, deleted_rows, clustering_provider, health FROM \"described$files\"", "VALUES (3, 1, 'deltaforge', 1.0)");
    }

    @Test
    void testHistory()
    {
        assertUpdate("CREATE TABLE past AS SELECT 1 k", 1);
        assertUpdate("INSERT INTO past VALUES 2, 3", 2);
        new OutsideWriter(getQueryRunner(), "past").commit(List.of(new ApplicationTransaction("stream", 1, OptionalLong.empty())));

        assertThat(columns("past$history")).containsExactly("version", "timestamp", "user_id", "user_name", "operation", "operation_parameters", "cluster_id", "read_version", "isolation_level", "is_blind_append", "operation_metrics");
        assertQuery(
                "SELECT version, operation, element_at(operation_parameters, 'mode'), read_version, isolation_level, is_blind_append, element_at(operation_metrics, 'numOutputRows') FROM \"past$history\" WHERE version > 0",
                "VALUES (1, 'WRITE', 'Append', 0, 'Serializable', true, '2'), (2, NULL, NULL, NULL, NULL, NULL, NULL)");
        assertQuery("SELECT version FROM \"past$history\" WHERE version IN (-1, 0, 2, 9)", "VALUES 0, 2");
        assertQueryReturnsEmptyResult("SELECT * FROM \"past$history\" WHERE version IS NULL");
        assertQueryReturnsEmptyResult("SELECT * FROM \"past$history\" WHERE version < -5");
    }

    @Test
    void testFiles()
    {
        assertUpdate("CREATE TABLE listed (n bigint, s row(text varchar, inner_row row(day date)), list array(bigint), amount decimal(30, 2), p varchar) WITH (partitioned_by = ARRAY['p'])");
        assertUpdate("INSERT INTO listed VALUES (1, ROW('a', ROW(DATE '2020-01-01')), NULL, 1.5, 'x y'), (5, ROW(rpad('b', 99, 'b'), NULL), ARRAY[1], NULL, 'x y'), (NULL, NULL, NULL, NULL, NULL)", 3);

        assertThat(query("SELECT path, size, CAST(modification_time AS timestamp(6) with time zone), partition.p, record_count, min_values.n, max_values.n, null_counts.n, max_values.s.inner_row.day, min_values.amount FROM \"listed$files\""))
                .matches("SELECT \"$path\", \"$file_size\", \"$file_modified_time\", p, count(*), min(n), max(n), count_if(n IS NULL), max(s.inner_row.day), min(amount) FROM listed GROUP BY 1, 2, 3, 4");
        assertQuery(
                "SELECT min_values.s.text, max_values.s.text > rpad('b', 99, 'b'), to_utf8(max_values.s.text) = to_utf8(from_utf8(to_utf8(max_values.s.text))), health, clustering_state FROM \"listed$files\" WHERE partition.p = 'x y'",
                "VALUES ('a', true, true, NULL, NULL)");
    }

    @Test
    void testPartitions()
    {
        assertUpdate("CREATE TABLE parted WITH (partitioned_by = ARRAY['orderstatus']) AS SELECT orderkey, orderdate, IF(orderkey % 3 = 0, custkey) custkey, orderstatus FROM tpch.tiny.orders", 15000);
        assertUpdate("INSERT INTO parted VALUES (-1, DATE '2030-01-01', NULL, 'F'), (7, NULL, NULL, NULL)", 2);

        assertThat(query("SELECT partition.orderstatus, record_count, file_count, data.orderkey.min, data.orderdate.max, data.custkey.min, data.custkey.null_count FROM \"parted$partitions\""))
                .matches("SELECT orderstatus, count(*), count(DISTINCT \"$path\"), min(orderkey), max(orderdate), min(custkey), count_if(custkey IS NULL) FROM parted GROUP BY 1");
        assertThat(query("SELECT sum(total_size) FROM \"parted$partitions\"")).matches("SELECT size_in_bytes FROM \"parted$detail\"");

        OutsideWriter table = new OutsideWriter(getQueryRunner(), "parted");
        table.commit(List.of(AddFile.of("unknown.parquet", Map.of("orderstatus", "F"), 1, 0, "").withStats(Optional.empty())));
        assertQuery("SELECT record_count, data.orderkey.min, data.orderkey.max, data.orderkey.null_count FROM \"parted$partitions\" WHERE partition.orderstatus = 'F'", "VALUES (NULL, NULL, NULL, NULL)");
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "(k bigint, p bigint) WITH (partitioned_by = ARRAY['p'])",
            "(k bigint) WITH (clustered_by = ARRAY['k'])",
            "AS SELECT ARRAY[1] no_bounds",
    })
    void testAnyTableHasEveryReport(String definition)
    {
        computeActual("CREATE TABLE bare " + definition);
        SUFFIXES.forEach(suffix -> assertQuerySucceeds("SELECT * FROM \"bare$%s\"".formatted(suffix)));
        assertQueryReturnsEmptyResult("SELECT * FROM \"bare$partitions\"");
        assertQueryReturnsEmptyResult("SELECT * FROM TABLE(system.optimize_plan('test', 'bare'))");
        // SQLAlchemy takes the columns for partition columns unless they are exactly these
        assertQuery(
                "SELECT " + columns("bare$partitions").stream().map("'%1$s ' || split_part(typeof(max(%1$s)), '(', 1)"::formatted).collect(joining(", ")) + " FROM \"bare$partitions\"",
                "VALUES ('partition row', 'record_count bigint', 'file_count bigint', 'total_size bigint', 'data row')");
        assertUpdate("DROP TABLE bare");
    }

    @Test
    void testClustering()
    {
        assertUpdate("CREATE TABLE depths (apart bigint, across bigint, flag boolean) WITH (clustered_by = ARRAY['apart'])");
        for (int file = 0; file < 4; file++) {
            assertUpdate("INSERT INTO depths SELECT %s + k, k, true FROM UNNEST(sequence(1, 100)) t(k)".formatted(1000 + 100 * file), 100);
        }
        String rounded = "SELECT column_name, file_count, files_without_bounds, round(mean_depth, 1), max_depth, round(read_share, 2), round(ideal_read_share, 2) FROM ";

        assertQuery(rounded + "\"depths$clustering\"", "VALUES ('apart', 4, 0, 1.0, 1, 0.25, 0.25)");
        assertQuery(rounded + "TABLE(system.clustering_information('TEST', 'Depths'))", "VALUES ('apart', 4, 0, 1.0, 1, 0.25, 0.25)");
        assertQuery(rounded + "TABLE(system.clustering_information('test', 'depths', ARRAY['ACROSS', 'apart']))", "VALUES ('across', 4, 0, 4.0, 4, 1.0, 0.5), ('apart', 4, 0, 1.0, 1, 0.25, 0.5)");

        new OutsideWriter(getQueryRunner(), "depths").commit(List.of(AddFile.of("unknown.parquet", Map.of(), 1, 0, "{}")));
        assertQuery("SELECT files_without_bounds, max_depth FROM \"depths$clustering\"", "VALUES (1, 2)");

        assertQueryFails("SELECT * FROM TABLE(system.clustering_information('test', 'depths', ARRAY['nope']))", ".*'nope': the table has no such column. Choose from: apart, across.*");
        assertQueryFails("SELECT * FROM TABLE(system.clustering_information('test', 'depths', ARRAY[NULL]))", ".*the table has no such column.*");
        assertQueryFails("SELECT * FROM TABLE(system.clustering_information('test', 'depths', ARRAY[]))", "There is no column of test.depths to measure.*");
        assertQueryFails("SELECT * FROM TABLE(system.optimize_plan('test', 'depths', 'fast'))", "Invalid mode 'fast'.*");
    }

    @Test
    void testNoDataFileIsOpened()
    {
        Session session = Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "target_max_file_size", "100kB").build();
        assertUpdate(session, "CREATE TABLE closed WITH (partitioned_by = ARRAY['orderstatus']) AS SELECT * FROM tpch.tiny.orders", 15000);

        hooks.before("newInputFile", path -> path.contains("/closed/") && !path.contains("_delta_log"), () -> {});
        SUFFIXES.forEach(suffix -> assertQuerySucceeds("SELECT * FROM \"closed$%s\"".formatted(suffix)));
        assertQuery("SELECT count(DISTINCT group_id) FROM TABLE(system.optimize_plan(schema_name => 'test', table_name => 'closed', zorder_by => ARRAY['custkey']))", "VALUES 3");
        assertQuery("SELECT column_name FROM TABLE(system.clustering_information('test', 'closed', ARRAY['orderstatus', 'clerk']))", "VALUES 'orderstatus', 'clerk'");
        assertQueryReturnsEmptyResult("SELECT * FROM TABLE(system.vacuum_plan('test', 'closed'))");
        assertThat(hooks.hasRun()).isFalse();
        assertQuerySucceeds("SELECT sum(totalprice) FROM closed");
        assertThat(hooks.hasRun()).isTrue();
    }

    @Test
    void testNames()
    {
        assertUpdate("CREATE TABLE \"us$d$files\" AS SELECT 7 k", 1);
        assertUpdate("CREATE TABLE \"us$d\" AS SELECT 1 k", 1);

        assertQuery("TABLE \"us$d$files\"", "VALUES 7");
        assertQuery("SELECT num_records FROM \"US$D$Detail\"", "VALUES 1");
        for (String name : List.of("missing$files", "us$d$nothing", "$files", "us$d$detail$files")) {
            assertQueryFails("TABLE \"%s\"".formatted(name), ".* does not exist");
        }
    }

    @Test
    void testNoRightOnTheTable()
    {
        assertUpdate("CREATE TABLE secret AS SELECT 1 k", 1);
        Stream.concat(SUFFIXES.stream().map("\"secret$%s\""::formatted), Stream.of("clustering_information", "optimize_plan", "vacuum_plan").map("TABLE(system.%s('test', 'secret'))"::formatted))
                .forEach(relation -> assertAccessDenied("SELECT count(*) FROM " + relation, "Cannot select from columns .* in table or view lake.test.secret", privilege("secret", SELECT_COLUMN)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void testHiddenColumn(boolean masked)
    {
        assertUpdate("CREATE TABLE by_key WITH (clustered_by = ARRAY['s.pay']) AS SELECT 1 k, CAST(ROW(2) AS row(pay integer)) s", 1);
        assertUpdate("CREATE TABLE by_partition WITH (partitioned_by = ARRAY['s']) AS SELECT 1 k, 2 s", 1);
        assertUpdate("CREATE TABLE in_partition WITH (partitioned_by = ARRAY['k']) AS SELECT 2 s, 1 k", 1);
        for (String table : List.of("by_key", "by_partition", "in_partition")) {
            if (masked) {
                getQueryRunner().getAccessControl().columnMask(new QualifiedObjectName(CATALOG, "test", table), "s", getSession().getUser(), ViewExpression.builder().expression("NULL").build());
            }
            else {
                getQueryRunner().getAccessControl().deny(privilege(table + ".s", SELECT_COLUMN));
            }
        }
        try {
            assertDenied(
                    "SELECT min_values FROM \"by_key$files\"",
                    "SELECT count(*) FROM \"by_key$files\" WHERE max_values.s.pay > 1",
                    "SELECT null_counts FROM \"by_key$files\"",
                    "SELECT health FROM \"by_key$files\"",
                    "SELECT operation_parameters FROM \"by_key$history\"",
                    "TABLE \"by_key$clustering\"",
                    "SELECT * FROM TABLE(system.clustering_information('test', 'by_key'))",
                    "SELECT * FROM TABLE(system.layout_svg('test', 'by_key'))",
                    "SELECT * FROM TABLE(system.optimize_plan('test', 'by_key'))",
                    "SELECT path FROM \"by_partition$files\"",
                    "SELECT count(*) FROM \"by_partition$partitions\"",
                    "SELECT * FROM TABLE(system.optimize_plan('test', 'by_partition'))",
                    "SELECT * FROM TABLE(system.vacuum_plan('test', 'by_partition'))",
                    "SELECT data FROM \"in_partition$partitions\"");
            assertQuery("SELECT record_count FROM \"by_key$files\"", "VALUES 1");
            assertQuery("SELECT num_records FROM \"by_key$detail\"", "VALUES 1");
            assertQuery("SELECT partition.k, file_count FROM \"in_partition$partitions\"", "VALUES (1, 1)");
            assertQuery("SELECT max_depth FROM TABLE(system.clustering_information('test', 'by_key', ARRAY['k']))", "VALUES 1");
        }
        finally {
            getQueryRunner().getAccessControl().reset();
            List.of("by_key", "by_partition", "in_partition").forEach(table -> assertUpdate("DROP TABLE " + table));
        }
    }

    @Test
    void testRowFilter()
    {
        assertUpdate("CREATE TABLE filtered WITH (partitioned_by = ARRAY['p']) AS SELECT 1 k, 1 p", 1);
        getQueryRunner().getAccessControl().rowFilter(new QualifiedObjectName(CATALOG, "test", "filtered"), getSession().getUser(), ViewExpression.builder().expression("k > 1").build());
        try {
            assertDenied(
                    "SELECT count(*) FROM \"filtered$files\"",
                    "SELECT count(*) FROM \"filtered$partitions\"",
                    "SELECT num_records FROM \"filtered$detail\"",
                    "SELECT operation_metrics FROM \"filtered$history\"",
                    "SELECT operation_parameters FROM \"filtered$history\"",
                    "SELECT * FROM TABLE(system.clustering_information('test', 'filtered', ARRAY['k']))",
                    "SELECT * FROM TABLE(system.optimize_plan('test', 'filtered'))",
                    "SELECT * FROM TABLE(system.vacuum_plan('test', 'filtered'))");
            assertQuery("SELECT version, operation FROM \"filtered$history\"", "VALUES (0, 'CREATE TABLE AS SELECT')");
            assertQuerySucceeds("TABLE \"filtered$properties\"");
        }
        finally {
            getQueryRunner().getAccessControl().reset();
        }
    }

    @Test
    void testManyPartitions()
    {
        assertManyFiles("many", 17_000);
    }

    @Test
    @Tag("extended")
    void testQuarterOfAMillionFiles()
    {
        assertManyFiles("very_many", 250_000);
    }

    /**
     * Each file is a partition of its own, and exists only in the log.
     */
    private void assertManyFiles(String name, int count)
    {
        assertUpdate("CREATE TABLE %s (k bigint, p bigint) WITH (partitioned_by = ARRAY['p'])".formatted(name));
        OutsideWriter table = new OutsideWriter(getQueryRunner(), name);
        String statistics = "{\"numRecords\":2,\"minValues\":{\"k\":%1$s},\"maxValues\":{\"k\":%1$s},\"nullCount\":{\"k\":0}}";
        for (List<Integer> files : Lists.partition(IntStream.range(0, count).boxed().toList(), 10_000)) {
            table.commit(files.stream().map(file -> AddFile.of(file + ".parquet", Map.of("p", file.toString()), 10, 0, statistics.formatted(file))).toList());
        }
        table.latest().writeCheckpoint();

        String all = "VALUES " + count;
        assertQuery("SELECT count_if(min_values.k = partition.p AND path LIKE '%%/' || CAST(max_values.k AS varchar) || '.parquet') FROM \"%s$files\"".formatted(name), all);
        assertQuery("SELECT count_if(data.k.max = partition.p AND record_count = 2) FROM \"%s$partitions\"".formatted(name), all);
        assertQuery("SELECT num_files FROM \"%s$detail\"".formatted(name), all);
        assertQuery("SELECT file_count FROM TABLE(system.clustering_information('test', '%s', ARRAY['k'])) WHERE max_depth = 1".formatted(name), all);
        assertQuery("SELECT count(*) FROM TABLE(system.optimize_plan(schema_name => 'test', table_name => '%s', zorder_by => ARRAY['k']))".formatted(name), all);
        assertQueryReturnsEmptyResult("SELECT * FROM TABLE(system.vacuum_plan('test', '%s'))".formatted(name));
    }

    private void assertDenied(String... queries)
    {
        for (String sql : queries) {
            assertQueryFails(sql, "Access Denied: .*");
        }
    }

    private List<String> columns(String table)
    {
        return computeActual("DESCRIBE \"%s\"".formatted(table)).getMaterializedRows().stream().map(row -> (String) row.getField(0)).toList();
    }
}
