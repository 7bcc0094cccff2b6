package io.trino.plugin.deltaforge.advice;

import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

final class TestRecommendClustering
        extends AbstractTestQueryFramework
{
    private static final int ROWS = 200_000;
    private static final String SALES =
            """
            SELECT id, customer, day, day + id % 3 shipped, id % 2 parity, CAST(id AS varchar) note, id % 3 = 0 gift
            FROM (
                SELECT id, abs(from_big_endian_64(xxhash64(to_big_endian_64(id)))) % 5000 customer, abs(from_big_endian_64(xxhash64(to_big_endian_64(-id)))) % 1000 day
                FROM (SELECT high * 1000 + low id FROM UNNEST(sequence(1, 200)) t(high), UNNEST(sequence(0, 999)) u(low)))
            """;

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().addCatalogProperty("parquet.writer.page-value-count", "1024").build();
    }

    @Test
    void testAdviceComesTrue()
    {
        assertUpdate("CREATE TABLE sales AS " + SALES, ROWS);
        List<String> filters = IntStream.range(0, 12).boxed()
                .flatMap(n -> Stream.of("customer = " + (200 + 400 * n), "day BETWEEN %s AND %s AND parity = 0".formatted(40 + 80 * n, 44 + 80 * n)))
                .collect(toCollection(ArrayList::new));
        filters.add("shipped = 500");
        double before = readShare("sales", filters);

        MaterializedRow advice = recommend("sales");
        assertThat(keys(advice)).containsExactlyInAnyOrder("customer", "day");
        assertThat((double) advice.getField(1)).isCloseTo(before, withinPercentage(5));
        assertThat(advice.getField(3)).isEqualTo(computeScalar("SELECT sum(size) FROM \"sales$files\""));
        assertThat(advice.getField(4)).isEqualTo(25L);
        assertThat(advice.getField(7)).asInstanceOf(MAP).containsExactlyInAnyOrderEntriesOf(Map.of(
                "id", "never filtered",
                "note", "never filtered",
                "gift", "its type cannot be a key",
                "shipped", "implied by the key day",
                "parity", "too few values (2): its filters and joins keep 50% of the rows"));

        assertUpdate((String) advice.getField(6));
        assertThat(recommend("sales").getField(6)).isEqualTo("ALTER TABLE \"lake\".\"test\".\"sales\" EXECUTE optimize");
        computeActual("ALTER TABLE sales EXECUTE optimize");
        double after = readShare("sales", filters);
        assertThat((double) advice.getField(2)).isCloseTo(after, withinPercentage(25)).isLessThan(0.15);

        MaterializedRow settled = recommend("sales");
        assertThat(keys(settled)).isEqualTo(keys(advice));
        assertThat((double) settled.getField(1)).isCloseTo(after, withinPercentage(25));
        assertThat(settled.getField(3)).isEqualTo(0L);
        assertThat((String) settled.getField(5)).endsWith("No other keys are clearly better.");
        assertThat(settled.getField(6)).isNull();
    }

    @Test
    void testJoinsCount()
    {
        assertUpdate("CREATE TABLE facts AS " + SALES, ROWS);
        assertUpdate("CREATE TABLE days AS SELECT day, 'w' || CAST(day / 7 AS varchar) week FROM UNNEST(sequence(0, 999)) t(day)", 1000);
        Session waiting = Session.builder(getSession()).setCatalogSessionProperty("lake", "dynamic_filtering_wait_timeout", "1m").build();
        IntStream.range(0, 12).forEach(n -> computeActual(waiting, "SELECT max(id) FROM facts JOIN days USING (day) WHERE week = 'w%s'".formatted(10 * n + 5)));
        assertThat(keys(recommend("facts"))).containsExactly("day");
    }

    @Test
    void testTooLittleEvidence()
    {
        assertUpdate("CREATE TABLE quiet AS SELECT 1 x", 1);
        assertThat(recommend("quiet").getField(5)).asString().startsWith("Too little evidence").endsWith("there are 0.");
        readShare("quiet", List.of("x = 1", "x = 2", "true"));
        MaterializedRow advice = recommend("quiet");
        assertThat(advice.getField(5)).asString().endsWith("there are 2.");
        assertThat(keys(advice)).isEmpty();
        assertThat(Arrays.asList(advice.getField(1), advice.getField(2), advice.getField(6))).containsOnlyNulls();

        readShare("quiet", Collections.nCopies(10, "x = 1"));
        assertThat(recommend("quiet").getField(5)).asString().contains("No keys would help");
        assertUpdate("DELETE FROM quiet", 1);
        assertThat(recommend("quiet").getField(5)).asString().contains("no rows");

        // Another table of the same name
        assertUpdate("DROP TABLE quiet");
        assertUpdate("CREATE TABLE quiet AS SELECT 1 x", 1);
        assertThat(recommend("quiet").getField(4)).isEqualTo(0L);
    }

    @Test
    void testNamesStayTextAndFollowARename()
    {
        assertUpdate("CREATE TABLE \"it's \"\"odd\"\"\" WITH (column_mapping_mode = 'NAME') AS SELECT id, CAST(ROW(format('c%s', customer)) AS row(code varchar)) who FROM (" + SALES + ")", ROWS);
        readShare("\"it's \"\"odd\"\"\"", IntStream.range(0, 12).mapToObj("who.code = 'c%s' OR who.code IS NULL"::formatted).toList());
        assertUpdate("ALTER TABLE \"it's \"\"odd\"\"\" RENAME COLUMN who TO \"buyer's\"");
        assertUpdate((String) recommend("IT''S \"odd\"").getField(6));
        assertQuery("SELECT column_name FROM \"it's \"\"odd\"\"$clustering\"", "VALUES '`buyer''s`.code'");
    }

    @Test
    void testPartitionedTable()
    {
        assertUpdate("CREATE TABLE parted WITH (partitioned_by = ARRAY['parity']) AS " + SALES, ROWS);
        readShare("parted", IntStream.range(100, 112).mapToObj("parity = 1 AND customer = %s"::formatted).toList());
        MaterializedRow advice = recommend("parted");
        assertThat(keys(advice)).contains("customer");
        assertThat((double) advice.getField(1)).isCloseTo(0.5, withinPercentage(10));
        assertThat(advice.getField(5)).asString().contains("CREATE OR REPLACE TABLE");
        assertThat(advice.getField(6)).isNull();
    }

    private double readShare(String table, List<String> filters)
    {
        return filters.stream()
                .map(filter -> getDistributedQueryRunner().executeWithPlan(getSession(), "SELECT count(*) FROM %s WHERE %s".formatted(table, filter)).queryId())
                .mapToLong(query -> getDistributedQueryRunner().getCoordinator().getQueryManager().getFullQueryInfo(query).getQueryStats().getPhysicalInputPositions())
                .average().orElseThrow() / ROWS;
    }

    private MaterializedRow recommend(String table)
    {
        return getOnlyElement(computeActual("SELECT * FROM TABLE(system.recommend_clustering('test', '%s'))".formatted(table)).getMaterializedRows());
    }

    private static List<String> keys(MaterializedRow advice)
    {
        return ((List<?>) advice.getField(0)).stream().map(String.class::cast).toList();
    }
}
