package io.trino.plugin.deltaforge.optimize;

import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.tableDirectory;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.EXECUTE_TABLE_PROCEDURE;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestOptimize
        extends AbstractTestQueryFramework
{
    private static final String ORDERS = "SELECT * FROM tpch.tiny.orders";
    private static final String LINEITEM = "SELECT * FROM tpch.tiny.lineitem";

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        // So little memory that every larger rewrite spills
        return DeltaforgeQueryRunner.builder()
                .addCatalogProperty("deltaforge.writer.max-memory", "2MB")
                .addCatalogProperty("delta.target-max-file-size", "100kB")
                .build();
    }

    @Test
    void testClustersAndThenFollowsNewData()
            throws IOException
    {
        assertUpdate("CREATE TABLE items AS " + LINEITEM, 60175);
        assertUpdate("ALTER TABLE items SET PROPERTIES clustered_by = ARRAY['shipdate', 'partkey']");
        long filesBefore = fileCount("items");

        Map<String, Long> first = optimize("items", "");
        assertThat(first).containsEntry("rewritten_data_files_count", filesBefore).containsEntry("added_data_files_count", fileCount("items")).containsEntry("remaining_bytes", 0L);
        assertThat(first.get("added_bytes")).isEqualTo(computeScalar("SELECT sum(size) FROM (SELECT DISTINCT \"$path\", \"$file_size\" size FROM items)"));
        assertThat((long) computeScalar("SELECT max(\"$file_size\") FROM items")).isBetween(60_000L, 125_000L);
        assertSameRows("items", LINEITEM);
        assertPartsAreCheapToRead("items");
        assertThat(rowsRead("SELECT sum(quantity) FROM items WHERE shipdate = DATE '1995-06-17'")).isLessThan(60175 / 5);
        assertNothingToDo("items");

        assertUpdate("INSERT INTO items " + LINEITEM + " WHERE orderkey % 40 = 1", "SELECT count(*) FROM lineitem WHERE orderkey % 40 = 1");
        assertUpdate("INSERT INTO items " + LINEITEM + " WHERE orderkey = 2", 1);
        assertThat(optimize("items", "").get("rewritten_bytes")).isLessThan(first.get("added_bytes") / 8);
        assertNothingToDo("items");
    }

    @Test
    void testCallMakesTheSameLayout()
            throws IOException
    {
        assertUpdate("CREATE TABLE called AS " + LINEITEM, 60175);
        assertUpdate("ALTER TABLE called SET PROPERTIES clustered_by = ARRAY['shipdate', 'partkey']");
        assertUpdate("CALL system.optimize('TEST', 'Called')");
        assertSameRows("called", LINEITEM);
        assertPartsAreCheapToRead("called");
        assertNothingToDo("called");
    }

    @Test
    void testCallCommitsBatchByBatch()
            throws IOException
    {
        // A batch is 256 files, and these rows fill more
        String rows = "SELECT custkey, md5(to_big_endian_64(orderkey)) noise FROM tpch.tiny.orders";
        assertUpdate(targetSize("50kB"), "CREATE TABLE batched AS " + rows, 15000);
        assertUpdate("ALTER TABLE batched SET PROPERTIES clustered_by = ARRAY['custkey']");
        long before = commitCount("batched");
        assertUpdate(targetSize("1kB"), "CALL system.optimize(schema_name => 'test', table_name => 'batched')");
        assertThat(commitCount("batched") - before).isGreaterThan(1);
        assertSameRows("batched", rows);
        assertThat(rowsRead("SELECT max(noise) FROM batched WHERE custkey = 778")).isLessThan(300);
    }

    @Test
    void testInsertClustersAsItWrites()
            throws IOException
    {
        assertUpdate("CREATE TABLE fresh WITH (clustered_by = ARRAY['shipdate', 'partkey']) AS " + LINEITEM, 60175);
        assertSameRows("fresh", LINEITEM);
        assertPartsAreCheapToRead("fresh");
        assertNothingToDo("fresh");
    }

    @Test
    void testRowGroupsEndOnCells()
    {
        Session session = Session.builder(targetSize("128MB"))
                .setCatalogSessionProperty(CATALOG, "parquet_writer_row_group_max_row_count", "1250")
                .setCatalogSessionProperty(CATALOG, "parquet_writer_page_value_count", "100000")
                .build();
        assertUpdate("CREATE TABLE grouped AS " + LINEITEM, 60175);
        assertUpdate("ALTER TABLE grouped SET PROPERTIES clustered_by = ARRAY['shipdate', 'partkey']");
        assertThat(optimize(session, "grouped", "")).containsEntry("added_data_files_count", 1L);
        assertSameRows("grouped", LINEITEM);
        assertPartsAreCheapToRead("grouped");
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "'https://example.com/' || lpad('', 100, 'x') || CAST(custkey AS varchar)",
            "CAST(totalprice AS decimal(30, 4))",
            "with_timezone(CAST(orderdate AS timestamp(6)), 'UTC')",
            "IF(orderkey % 10 = 1, custkey)",
            "IF(orderkey % 100 = 1, nan(), totalprice)",
            "orderpriority",
    })
    void testOneKeyOfAnyKind(String key)
    {
        String rows = "SELECT *, CAST(ROW(%s) AS ROW(k %s)) s FROM tpch.tiny.orders".formatted(key, computeScalar("SELECT typeof(%s) FROM tpch.tiny.orders LIMIT 1".formatted(key)));
        assertUpdate("CREATE TABLE one_key AS " + rows, 15000);
        assertUpdate("ALTER TABLE one_key SET PROPERTIES clustered_by = ARRAY['S.k']");
        optimize(targetSize("30kB"), "one_key", "");
        assertSameRows("one_key", rows);
        // No file's range reaches into another's
        assertQuery(
                """
                SELECT count_if(low < previous_high), count(*) > 1
                FROM (SELECT low, lag(high) OVER (ORDER BY low, high) previous_high FROM (SELECT min(s.k) low, max(s.k) high FROM one_key GROUP BY "$path"))
                """,
                "VALUES (0, true)");
        assertUpdate("DROP TABLE one_key");
    }

    @Test
    void testNineKeysAndEveryType()
    {
        String rows =
                """
                SELECT orderkey a, CAST(partkey AS integer) b, CAST(suppkey AS smallint) c, CAST(linenumber AS tinyint) d, CAST(quantity AS real) e,
                    extendedprice f, CAST(discount AS decimal(5, 2)) g, shipdate h, CAST(comment AS varchar) i,
                    date_add('millisecond', orderkey, TIMESTAMP '2020-01-01 00:00:00.000001') micros, to_utf8(shipmode) bytes, tax > 0.04 flag,
                    IF(linenumber > 1, ARRAY[partkey, NULL]) list, MAP(ARRAY[linenumber], ARRAY[CAST(shipmode AS varchar)]) pairs
                FROM tpch.tiny.lineitem
                """;
        assertUpdate("CREATE TABLE nine AS " + rows, 60175);
        assertUpdate("ALTER TABLE nine SET PROPERTIES clustered_by = ARRAY['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i']");
        assertThat(optimize("nine", "").get("added_data_files_count")).isGreaterThan(10);
        assertSameRows("nine", rows);
    }

    @Test
    void testWideTable()
    {
        String rows = "SELECT orderkey k, %s FROM tpch.tiny.orders WHERE orderkey < 12000".formatted(IntStream.range(0, 400).mapToObj(column -> "custkey + %1$s c%1$s".formatted(column)).collect(joining(", ")));
        assertUpdate("CREATE TABLE wide AS " + rows, 2999);
        assertUpdate("ALTER TABLE wide SET PROPERTIES clustered_by = ARRAY['k', 'c399']");
        assertThat(optimize(targetSize("500kB"), "wide", "").get("added_data_files_count")).isGreaterThan(2);
        assertQuery("SELECT count(*), sum(c399 - c0), sum(k * c200) FROM wide", "SELECT 2999, 2999 * 399, sum(orderkey * (custkey + 200)) FROM orders WHERE orderkey < 12000");
    }

    @Test
    void testWhereChoosesFilesAndKeepsEveryRow()
    {
        assertUpdate("CREATE TABLE chosen AS " + ORDERS + " WHERE orderkey <= 1000", 255);
        assertUpdate("INSERT INTO chosen " + ORDERS + " WHERE orderkey BETWEEN 1001 AND 2000", 248);
        assertUpdate("ALTER TABLE chosen SET PROPERTIES clustered_by = ARRAY['orderkey']");

        assertThat(optimize("chosen", "WHERE orderkey = 999999")).containsEntry("rewritten_data_files_count", 0L);
        assertThat(optimize("chosen", "WHERE \"$file_size\" < 10")).containsEntry("rewritten_data_files_count", 0L);
        assertThat(optimize("chosen", "WHERE orderkey = 7 OR orderstatus LIKE 'X%'")).containsEntry("rewritten_data_files_count", 1L);
        assertSameRows("chosen", ORDERS + " WHERE orderkey <= 2000");
        assertQueryFails("ALTER TABLE chosen EXECUTE optimize WHERE orderkey % 2 = 0", "Cannot optimize test.chosen with this WHERE clause: .*");
        assertQueryFails("ALTER TABLE chosen EXECUTE optimize WHERE orderkey > 5 AND lower(comment) = 'x'", "Cannot optimize test.chosen with this WHERE clause: .*");
    }

    @Test
    void testChangedKeysAndLimit()
            throws IOException
    {
        assertUpdate("CREATE TABLE rekeyed WITH (clustered_by = ARRAY['orderkey']) AS " + LINEITEM, 60175);
        assertUpdate("ALTER TABLE rekeyed SET PROPERTIES clustered_by = ARRAY['partkey']");
        int runs = 0;
        Map<String, Long> metrics;
        do {
            metrics = optimize("rekeyed", "(max_rewrite_size => '600kB')");
            assertThat(metrics.get("rewritten_bytes")).isBetween(1L, 600L * 1024);
            runs++;
        }
        while (metrics.get("remaining_bytes") > 0);
        assertThat(runs).isBetween(3, 10);

        optimize("rekeyed", "(mode => 'FULL')");
        assertQuery("SELECT count(DISTINCT \"$path\") FROM rekeyed WHERE partkey = 777", "VALUES 1");
        assertSameRows("rekeyed", LINEITEM);
        assertThat(optimize("rekeyed", "(mode => 'full')")).containsEntry("rewritten_bytes", 0L);
        assertNothingToDo("rekeyed");
    }

    @Test
    void testCompactsEachPartition()
            throws IOException
    {
        assertUpdate("CREATE TABLE parts (n bigint, p varchar) WITH (partitioned_by = ARRAY['p'])");
        for (int round = 0; round < 3; round++) {
            assertUpdate("INSERT INTO parts VALUES (1, 'a b:%/..'), (2, NULL), (3, 'z')", 3);
        }
        assertThat(optimize("parts", "WHERE p = 'z'")).containsEntry("rewritten_data_files_count", 3L).containsEntry("added_data_files_count", 1L);
        assertThat(optimize("parts", "")).containsEntry("rewritten_data_files_count", 6L).containsEntry("added_data_files_count", 2L);
        assertQuery("SELECT p, sum(n), count(DISTINCT \"$path\") FROM parts GROUP BY p", "VALUES ('a b:%/..', 3, 1), (NULL, 6, 1), ('z', 9, 1)");
        assertNothingToDo("parts");
    }

    @Test
    void testZorder()
    {
        assertUpdate("CREATE TABLE zordered WITH (partitioned_by = ARRAY['linestatus']) AS " + LINEITEM, 60175);
        optimize("zordered", "(zorder_by => ARRAY['PartKey', 'suppkey'])");
        assertSameRows("zordered", LINEITEM);
        assertThat(rowsRead("SELECT sum(quantity) FROM zordered WHERE partkey = 777")).isLessThan(60175 / 3);
        assertThat(optimize("zordered", "(zorder_by => ARRAY['suppkey', 'partkey'])")).containsEntry("rewritten_bytes", 0L);
        assertQueryFails("ALTER TABLE zordered EXECUTE optimize(zorder_by => ARRAY['linestatus'])", "Cannot order test.zordered by linestatus: it is a partition column.*");
    }

    @Test
    void testBadArguments()
    {
        assertUpdate("CREATE TABLE refused (k bigint) WITH (clustered_by = ARRAY['k'])");
        assertThat(optimize("refused", "")).containsEntry("rewritten_data_files_count", 0L);
        assertQueryFails("ALTER TABLE refused EXECUTE optimize(mode => 'fast')", "Invalid mode 'fast'. Use 'incremental' or 'full'.");
        assertQueryFails("CALL system.optimize('test', 'refused', 'full', 'lots')", "Invalid max_rewrite_size 'lots'. Give a size such as .*");
        assertQueryFails("CALL system.optimize(schema_name => 'test', table_name => 'refused', zorder_by => ARRAY['k'])", "Cannot use zorder_by on test.refused: it has clustered_by.*");
        assertQueryFails("CALL system.optimize('test', 'missing')", "Table 'test.missing' not found");
        assertQueryFails("CALL system.optimize(NULL, 'refused')", "schema_name and table_name must name a table.*");
        assertUpdate("INSERT INTO refused VALUES 1", 1);
        assertQueryFails("SELECT \"$row\" FROM refused", "The hidden columns .* serve optimize and cannot be read");
    }

    @Test
    void testBothFormsCheckRights()
    {
        assertUpdate("CREATE TABLE guarded AS SELECT 1 k", 1);
        for (String sql : List.of("ALTER TABLE guarded EXECUTE optimize", "CALL system.optimize('test', 'guarded')")) {
            assertAccessDenied(sql, "Cannot execute table procedure OPTIMIZE on .*guarded", privilege("lake.test.guarded.OPTIMIZE", EXECUTE_TABLE_PROCEDURE));
            getQueryRunner().getAccessControl().rowFilter(new QualifiedObjectName(CATALOG, "test", "guarded"), getSession().getUser(), ViewExpression.builder().expression("k > 1").build());
            assertQueryFails(sql, "(?i).*row filter.*");
            getQueryRunner().getAccessControl().reset();
        }
    }

    @Test
    void testOneNodeNeedsNoRemoteExchangeOfRows()
    {
        assertUpdate("CREATE TABLE near AS SELECT 1 k", 1);
        assertThat((String) computeScalar("EXPLAIN ALTER TABLE near EXECUTE optimize WHERE k > 0")).contains("Fragment 1").doesNotContain("Fragment 2");
    }

    private Session targetSize(String size)
    {
        return Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "target_max_file_size", size).build();
    }

    private Map<String, Long> optimize(String table, String rest)
    {
        return optimize(getSession(), table, rest);
    }

    private Map<String, Long> optimize(Session session, String table, String rest)
    {
        MaterializedResult result = computeActual(session, "ALTER TABLE %s EXECUTE optimize %s".formatted(table, rest));
        return result.getMaterializedRows().stream().collect(toImmutableMap(row -> (String) row.getField(0), row -> (Long) row.getField(1)));
    }

    private void assertNothingToDo(String table)
            throws IOException
    {
        long commits = commitCount(table);
        assertThat(optimize(table, "")).containsEntry("rewritten_data_files_count", 0L);
        // A limit makes the planner look at the files instead of the last commit
        assertThat(optimize(table, "(max_rewrite_size => '1PB')")).containsEntry("rewritten_data_files_count", 0L);
        assertUpdate("CALL system.optimize('test', '%s')".formatted(table));
        assertThat(commitCount(table)).isEqualTo(commits);
    }

    private void assertSameRows(String table, String expected)
    {
        String columns = computeActual("SHOW COLUMNS FROM " + table).getMaterializedRows().stream().map(row -> (String) row.getField(0)).collect(joining(", "));
        String fingerprint = "SELECT count(*), to_hex(checksum(ROW(%s))) FROM (%s)";
        assertThat(computeActual(fingerprint.formatted(columns, "TABLE " + table)).getMaterializedRows()).isEqualTo(computeActual(fingerprint.formatted(columns, expected)).getMaterializedRows());
    }

    private long rowsRead(String sql)
    {
        return getDistributedQueryRunner().getCoordinator().getQueryManager().getFullQueryInfo(getDistributedQueryRunner().executeWithPlan(getSession(), sql).queryId()).getQueryStats().getPhysicalInputPositions();
    }

    private long fileCount(String table)
    {
        return (long) computeScalar("SELECT count(DISTINCT \"$path\") FROM " + table);
    }

    private long commitCount(String table)
            throws IOException
    {
        try (Stream<Path> files = Files.list(tableDirectory(getQueryRunner(), table).resolve("_delta_log"))) {
            return files.filter(file -> file.toString().endsWith(".json")).count();
        }
    }

    // The sample, and so the cost of any one value, varies with the order in which rows arrive
    private void assertPartsAreCheapToRead(String table)
    {
        long rows = 0;
        for (int part = 100; part < 2000; part += 200) {
            rows += rowsRead("SELECT sum(quantity) FROM %s WHERE partkey = %s".formatted(table, part));
        }
        assertThat(rows / 10).isLessThan(60175 / 5);
    }
}
