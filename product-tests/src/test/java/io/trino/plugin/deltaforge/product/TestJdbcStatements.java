package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;

import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * The table {@code days} has ten files, each with the 1,000 rows of one day.
 */
@Execution(SAME_THREAD)
@Timeout(value = 5, unit = MINUTES)
final class TestJdbcStatements
{
    private static final String ENDLESS_ROWS = "SELECT orderkey id, comment note FROM tpch.sf10000.orders";

    @AutoClose
    private static final TrinoSession TRINO = Lake.trino().connect();

    @BeforeAll
    static void createTables()
    {
        TRINO.query("CREATE SCHEMA bi_statements");
        TRINO.query("USE lake.bi_statements");
        TRINO.query(
                """
                CREATE TABLE days (id bigint, price decimal(12, 2), code varchar, day date, wall timestamp(6), instant timestamp(6) with time zone)
                WITH (clustered_by = ARRAY['id'])
                """);
        for (int day = 0; day < 10; day++) {
            TRINO.query(
                    """
                    INSERT INTO days
                    SELECT id, id / 4.00, format('c%%04d', id), date(wall), wall, with_timezone(wall, 'UTC')
                    FROM (SELECT %1$s * 1000 + n id, TIMESTAMP '2025-01-01' + %1$s * INTERVAL '1' DAY + n * INTERVAL '1' SECOND wall FROM UNNEST(sequence(0, 999)) t(n))
                    """.formatted(day));
        }
        TRINO.query("CREATE TABLE partitioned WITH (partitioned_by = ARRAY['day']) AS SELECT id, day FROM days");
    }

    @Test
    void testParametersOfEachTypePrune()
    {
        assertPrunes("id = ?", 1, 1, 4321L);
        assertPrunes("id = ?", 1, 1, 4321);
        assertPrunes("id = ?", 1, 1, 4321.0);
        assertPrunes("id < ?", 1001, 2, new BigDecimal("1000.5"));
        assertPrunes("price = ?", 1, 1, new BigDecimal("1000.25"));
        assertPrunes("price < ?", 4, 1, 1);
        assertPrunes("code = ?", 1, 1, "c4321");
        assertPrunes("day = ?", 1000, 1, Date.valueOf("2025-01-03"));
        assertPrunes("wall >= ?", 1000, 1, Timestamp.valueOf("2025-01-10 00:00:00"));
        assertPrunes("instant >= ?", 1000, 1, Timestamp.valueOf("2025-01-10 00:00:00"));
        assertPrunes("instant < ?", 2000, 2, LocalDate.of(2025, 1, 3));
    }

    @Test
    void testParametersInEachPlacePrune()
    {
        assertPrunes("id IN (?, ?)", 2, 2, 1, 9999);
        assertPrunes("id BETWEEN ? AND ?", 1001, 2, 3000, 4000);
        assertPrunes("code LIKE ?", 100, 1, "c43%");
        assertPrunes("id = ? OR day = ?", 1001, 2, 1, LocalDate.of(2025, 1, 3));
        assertPrunes("(? IS NULL OR id = ?)", 1, 1, 7, 7);
        assertPrunes("(? IS NULL OR id = ?)", 10_000, 10, null, null);
        assertPrunes("CAST(instant AS date) = CAST(? AS date)", 1000, 1, "2025-01-03");
        assertPrunes("code = ?", 0, 0, "x' OR '1' = '1");

        assertThat(TRINO.prepared("SELECT id FROM partitioned WHERE day = ?", List.of(LocalDate.of(2025, 1, 3))).values()).hasSize(1000);
        assertThat(TRINO.lastQuery().filesSelected()).isEqualTo(1);
        assertThat(TRINO.prepared("SELECT id FROM days ORDER BY id DESC LIMIT ?", List.of(2)).column("id")).containsExactly("9999", "9998");
        assertThat(TRINO.lastQuery().rowsDecoded()).isBetween(2L, 1000L);
    }

    @Test
    void testParametersOfCallsAndTimeTravel()
    {
        assertThat(TRINO.prepared("SELECT count(*) FROM days FOR VERSION AS OF ?", List.of(3)).onlyLong()).isEqualTo(3000);
        assertThat(TRINO.prepared("SELECT file_count FROM TABLE(system.clustering_information(?, ?))", List.of("bi_statements", "days")).onlyLong()).isEqualTo(10);
    }

    @Test
    void testCancelQuery()
            throws Exception
    {
        String sql = "SELECT max(a.id * b.id + c.id) FROM days a, days b, days c";
        cancel(sql, () -> runningTasks(sql) > 0);
        await(() -> runningTasks(sql) == 0);
    }

    @Test
    void testCancelledInsertLeavesNothing()
            throws Exception
    {
        TRINO.query("CREATE TABLE grown AS SELECT BIGINT '1' id, VARCHAR 'kept' note");
        cancel("INSERT INTO grown " + ENDLESS_ROWS, () -> dataFiles("grown") > 1);
        await(() -> dataFiles("grown") == 1);
        assertThat(TRINO.query("SELECT version FROM \"grown$detail\"").onlyLong()).isZero();
        assertThat(TRINO.query("SELECT note FROM grown").onlyValue()).isEqualTo("kept");
    }

    @Test
    void testCancelledCreateFreesTheName()
            throws Exception
    {
        cancel("CREATE TABLE unborn AS " + ENDLESS_ROWS, () -> dataFiles("unborn") > 0);
        await(() -> dataFiles("unborn") == 0);
        assertThat(TRINO.query("SHOW TABLES").column("Table")).doesNotContain("unborn");
        TRINO.query("CREATE TABLE unborn (id integer)");
    }

    private static void assertPrunes(String filter, int rows, int files, Object... parameters)
    {
        String description = filter + " with " + Arrays.toString(parameters);
        assertThat(TRINO.prepared("SELECT id FROM days WHERE " + filter, Arrays.asList(parameters)).values()).as(description).hasSize(rows);
        assertThat(TRINO.lastQuery().filesSelected()).as(description).isEqualTo(files);
        assertThat(TRINO.lastQuery().rowsDecoded()).as(description).isBetween((long) rows, files * 1000L);
    }

    private static void cancel(String sql, BooleanSupplier isUnderWay)
            throws SQLException, InterruptedException
    {
        String url = "jdbc:trino://%s/lake/bi_statements?sessionProperties=lake.target_max_file_size:1MB".formatted(Lake.trino().uri().getAuthority());
        try (Connection connection = DriverManager.getConnection(url, "analyst", null); Statement statement = connection.createStatement()) {
            FutureTask<Boolean> run = new FutureTask<>(() -> statement.execute(sql) && statement.getResultSet().next());
            Thread.startVirtualThread(run);
            await(() -> run.isDone() || isUnderWay.getAsBoolean());
            statement.cancel();
            assertThatThrownBy(run::get).hasCauseInstanceOf(SQLException.class);
        }
        await(() -> TRINO.prepared("SELECT state FROM system.runtime.queries WHERE query = ?", List.of(sql)).onlyValue().equals("FAILED"));
        assertThat(TRINO.prepared("SELECT error_code FROM system.runtime.queries WHERE query = ?", List.of(sql)).onlyValue()).isEqualTo("USER_CANCELED");
    }

    private static long runningTasks(String sql)
    {
        return TRINO.prepared("SELECT count(*) FROM system.runtime.tasks t JOIN system.runtime.queries USING (query_id) WHERE query = ? AND t.\"end\" IS NULL", List.of(sql)).onlyLong();
    }

    private static int dataFiles(String table)
    {
        Path directory = Lake.WAREHOUSE.resolve("bi_statements").resolve(table);
        return requireNonNullElse(directory.toFile().listFiles(File::isFile), new File[0]).length;
    }

    private static void await(BooleanSupplier condition)
            throws InterruptedException
    {
        while (!condition.getAsBoolean()) {
            Thread.sleep(Duration.ofMillis(50));
        }
    }
}
