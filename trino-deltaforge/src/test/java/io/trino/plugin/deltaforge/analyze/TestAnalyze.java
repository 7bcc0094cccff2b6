package io.trino.plugin.deltaforge.analyze;

import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.INVALID_ANALYZE_PROPERTY;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.INSERT_TABLE;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestAnalyze
        extends AbstractTestQueryFramework
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().build();
    }

    @Test
    void testWritesKeepTheCounts()
    {
        assertUpdate("CREATE TABLE written (a int, b varchar, c array(int), j json) WITH (column_mapping_mode = 'NAME')");
        assertUpdate("INSERT INTO written (a, b) VALUES (1, 'x'), (2, 'x')", 2);
        assertUpdate("INSERT INTO written (a, b) VALUES (2, 'x'), (3, NULL)", 2);
        assertUpdate("ALTER TABLE written RENAME COLUMN a TO renamed");
        assertThat(distinctValues("written")).isEqualTo(Map.of("renamed", 3.0, "b", 1.0));
        assertThat(distinctValues("(SELECT renamed FROM written WHERE renamed > 10)").values()).allMatch(count -> count == 0);

        assertUpdate("CREATE OR REPLACE TABLE written AS SELECT name b, regionkey FROM tpch.tiny.nation", 25);
        assertThat(distinctValues("written")).isEqualTo(Map.of("b", 25.0, "regionkey", 5.0));
        assertUpdate(without("extended_statistics_collect_on_write"), "CREATE OR REPLACE TABLE written AS SELECT 'x' b", 1);
        assertThat(distinctValues("written")).isEmpty();

        // The new rows say nothing of those before
        assertUpdate("INSERT INTO written VALUES 'y'", 1);
        assertThat(distinctValues("written")).isEmpty();
    }

    @Test
    void testWritesHashAsAnalyzeDoes()
    {
        List<String> values = List.of(
                "orderkey % 2 = 0",
                "CAST(orderkey % 100 AS tinyint)",
                "CAST(custkey AS smallint)",
                "CAST(custkey AS integer)",
                "orderkey",
                "CAST(totalprice AS real)",
                "totalprice",
                "CAST(totalprice AS decimal(12, 2))",
                "CAST(totalprice AS decimal(30, 2))",
                "nullif(orderstatus, 'F')",
                "comment",
                "to_utf8(clerk)",
                "orderdate",
                "CAST(orderdate AS timestamp(6))",
                "CAST(orderdate AS timestamp(6) with time zone)");
        String columns = IntStream.range(0, values.size()).mapToObj(column -> values.get(column) + " c" + column).collect(joining(", "));
        assertUpdate("CREATE TABLE hashed AS SELECT %s FROM tpch.tiny.orders".formatted(columns), 15000);
        MaterializedResult written = computeActual("SHOW STATS FOR hashed");
        assertThat(distinctValues("hashed")).hasSize(values.size());

        // This merges a sketch of the same rows into each of those
        assertUpdate("ANALYZE hashed", 15000);
        assertThat(computeActual("SHOW STATS FOR hashed").getMaterializedRows()).isEqualTo(written.getMaterializedRows());
    }

    @Test
    void testAnalyzeReadsOnlyNewFiles()
    {
        Session quiet = without("extended_statistics_collect_on_write");
        assertUpdate(quiet, "CREATE TABLE loaded AS SELECT name, regionkey FROM tpch.tiny.nation", 25);
        assertUpdate("ANALYZE loaded", 25);
        assertUpdate("ANALYZE loaded", 0);
        Object size = computeActual("SHOW STATS FOR loaded").getMaterializedRows().getFirst().getField(1);
        assertThat((double) size).isPositive();

        assertUpdate(quiet, "INSERT INTO loaded SELECT name, regionkey + 1 FROM loaded", 25);
        assertUpdate("ANALYZE loaded", 25);
        assertThat(distinctValues("loaded")).isEqualTo(Map.of("name", 25.0, "regionkey", 6.0));
        assertThat(computeActual("SHOW STATS FOR loaded").getMaterializedRows().getFirst().getField(1)).isEqualTo(2 * (double) size);

        assertUpdate("ANALYZE loaded WITH (mode = 'full_refresh', columns = ARRAY['NAME'])", 50);
        assertThat(distinctValues("loaded")).isEqualTo(Map.of("name", 25.0));
        assertUpdate("ANALYZE loaded WITH (files_modified_after = TIMESTAMP '2999-01-01 00:00:00 UTC')", 0);
        assertUpdate("ANALYZE loaded", 50);
        assertThat(distinctValues("loaded")).isEqualTo(Map.of("name", 25.0, "regionkey", 6.0));

        assertAccessDenied("CALL system.drop_extended_stats('test', 'loaded')", "Cannot insert into table .*", privilege("loaded", INSERT_TABLE));
        assertUpdate("CALL system.drop_extended_stats('test', 'loaded')");
        assertThat(distinctValues("loaded")).isEmpty();
    }

    @Test
    void testBadRequests()
    {
        assertUpdate("CREATE TABLE nested AS SELECT ARRAY[1] a", 1);
        assertUpdate("ANALYZE nested", 1);
        for (String columns : List.of("", "'a'", "'missing'")) {
            assertThat(query("ANALYZE nested WITH (columns = ARRAY[%s])".formatted(columns))).failure().hasErrorCode(INVALID_ANALYZE_PROPERTY);
        }
        assertQueryFails(without("extended_statistics_enabled"), "ANALYZE nested", ".*extended_statistics_enabled is false");
        assertQueryFails("CALL system.drop_extended_stats('test', 'missing')", ".*not found");
    }

    @Test
    void testDamagedFileIsIgnored()
            throws IOException
    {
        assertUpdate("CREATE TABLE damaged AS SELECT 1 a", 1);
        Path file = DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), "damaged").resolve("_delta_log/_deltaforge_statistics");
        for (String text : List.of("", "null", "{", "{\"columns\":{\"a\":{\"values\":\"AgwB\"}}}")) {
            Files.writeString(file, text);
            assertThat(distinctValues("damaged")).isEmpty();
            assertUpdate("ANALYZE damaged", 1);
            assertThat(distinctValues("damaged")).isEqualTo(Map.of("a", 1.0));
        }
    }

    private Map<Object, Double> distinctValues(String relation)
    {
        return computeActual("SHOW STATS FOR " + relation).getMaterializedRows().stream()
                .filter(row -> row.getField(2) != null)
                .collect(toImmutableMap(row -> row.getField(0), row -> (Double) row.getField(2)));
    }

    private Session without(String property)
    {
        return Session.builder(getSession()).setCatalogSessionProperty("lake", property, "false").build();
    }
}
