package io.trino.plugin.deltaforge.security;

import io.trino.Session;
import io.trino.execution.QueryInfo;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.spi.connector.Connector;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.security.Identity;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static com.google.common.base.Throwables.getStackTraceAsString;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.warehouse;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Several catalogs share one warehouse. The same file-based rules are the catalog's own in {@code ruled}, and the server's
 * in {@code central} and {@code listed}.
 */
@Execution(SAME_THREAD)
final class TestAccessControl
        extends AbstractTestQueryFramework
{
    private static final List<String> METADATA_TABLES = List.of("detail", "files", "history", "properties", "partitions", "clustering");
    private static final long REGIONS = 5;
    // Only a dynamic filter can tell that no salary is this high
    private static final String JOIN = "SELECT id FROM staff JOIN (SELECT CAST(999990 + regionkey AS integer) salary FROM tpch.tiny.region) USING (salary)";
    private static final String RANGES = "deltaforge.column-ranges-enabled";
    private static final String RULES =
            """
            {"functions": [{"schema": "system|builtin", "privileges": ["EXECUTE", "GRANT_EXECUTE"]}],
             "procedures": [{"schema": "system", "privileges": ["EXECUTE"]}],
             "tables": [%s
               {"user": "user", "privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"]},
               {"table": ".*[$].*|.*_view|maintenance_runs", "privileges": ["SELECT"]},
               {"user": "reader", "privileges": ["SELECT"]},
               {"user": "partial", "privileges": ["SELECT", "INSERT", "UPDATE", "DELETE"], "columns": [{"name": "salary", "allow": false}]},
               {"user": "masked", "privileges": ["SELECT", "INSERT", "DELETE"], "columns": [{"name": "salary", "mask": "IF(team = 1, salary)"}]},
               {"user": "filtered", "privileges": ["SELECT", "INSERT", "DELETE", "OWNERSHIP", "GRANT_SELECT"], "filter": "Team = 1"}]}
            """;

    @TempDir
    static Path directory;

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        Path serverRules = Files.writeString(directory.resolve("server.json"), RULES.formatted(
                """
                {"catalog": "lake|ruled|frozen|tpch", "privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"]},
                """));
        return DeltaforgeQueryRunner.builder()
                .setWorkerCount(1)
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                .setSystemAccessControl("file", Map.of("security.config-file", serverRules.toString()))
                .amendSession(session -> session
                        .setSystemProperty("collect_plan_statistics_for_all_queries", "true")
                        .setSystemProperty("join_reordering_strategy", "NONE"))
                .withOneWriter()
                .build();
    }

    @BeforeAll
    void createCatalogsAndTables()
            throws IOException
    {
        createCatalog("ruled", Map.of(RANGES, "true", "delta.security", "file", "security.config-file", Files.writeString(directory.resolve("catalog.json"), RULES.formatted("")).toString()));
        createCatalog("frozen", Map.of("delta.security", "read-only"));
        createCatalog("central", Map.of("delta.security", "SYSTEM"));
        createCatalog("plain", Map.of());
        createCatalog("listed", Map.of(RANGES, "true", "delta.security", "system", "deltaforge.private-columns", "test\\..*\\.(Salary|home)"));

        // Team 1 shares its file with team 2, and team 3 has the other
        assertUpdate("CREATE TABLE staff (id int, team int, salary int, home row(zip int)) WITH (clustered_by = ARRAY['salary'], change_data_feed_enabled = true)");
        assertUpdate("INSERT INTO staff VALUES (1, 1, 100, ROW(10)), (2, 2, 777777, ROW(20))", 2);
        assertUpdate("INSERT INTO staff VALUES (3, 3, 888888, ROW(30))", 1);
        assertUpdate("CREATE TABLE bands WITH (partitioned_by = ARRAY['salary']) AS SELECT id, team, salary FROM staff", 3);
    }

    @Test
    void testReadOnly()
    {
        Session session = as("user", "frozen");
        List<String> before = TableDirectories.files(warehouse(getQueryRunner()));
        assertQuery(session, "SELECT count(*) FROM staff", "VALUES 3");
        assertQuery(session, "SELECT max(max_values.salary) FROM \"staff$files\"", "VALUES 888888");
        assertDenied(
                session,
                "CREATE SCHEMA other",
                "CREATE TABLE other AS SELECT 1 x",
                "CREATE OR REPLACE TABLE staff (x int)",
                "CREATE VIEW other AS SELECT 1 x",
                "INSERT INTO staff (id) VALUES 4",
                "UPDATE staff SET id = 4",
                "DELETE FROM staff",
                "TRUNCATE TABLE staff",
                "ANALYZE staff",
                "ALTER TABLE staff SET PROPERTIES clustered_by = ARRAY['id']",
                "ALTER TABLE staff ALTER COLUMN id SET DATA TYPE bigint",
                "ALTER TABLE staff EXECUTE optimize",
                "CALL system.optimize('test', 'staff')",
                "CALL system.vacuum('test', 'staff')",
                "DROP TABLE staff",
                "DROP SCHEMA test CASCADE");
        assertThat(TableDirectories.files(warehouse(getQueryRunner()))).isEqualTo(before);
    }

    @Test
    void testWhoManagesGrants()
    {
        assertQueryFails(as("user", "lake"), "GRANT SELECT ON staff TO reader", "This connector does not support grants on tables");
        assertQueryFails(as("user", "central"), "GRANT SELECT ON staff TO reader", "Catalog does not support permission management: central");
    }

    @Test
    void testBadSettingsAreNamed()
    {
        assertThatThrownBy(() -> createCatalog("bad", Map.of("delta.security", "sql-standard"))).hasStackTraceContaining("delta.security");
        assertThatThrownBy(() -> createCatalog("bad", Map.of("delta.security", "file"))).hasStackTraceContaining("security.config-file");
        assertThatThrownBy(() -> createCatalog("bad", Map.of("deltaforge.private-columns", "(a"))).hasStackTraceContaining("deltaforge.private-columns must be a regular expression");
    }

    /**
     * The user may call every routine and select from every metadata table, but has no right on the table.
     */
    @ParameterizedTest
    @ValueSource(strings = {"ruled", "central"})
    void testEveryRoutineChecksTheTable(String catalog)
    {
        Connector connector = getDistributedQueryRunner().getCoordinator().getConnector(catalog);
        String arguments = "(schema_name => 'test', table_name => 'staff')";
        List<String> statements = Stream.of(
                        // TestMetastoreCatalog has the rights of register_table, which makes a table
                        connector.getProcedures().stream().map(Procedure::getName).filter(name -> !name.equals("register_table")).map(name -> "CALL system." + name + arguments),
                        connector.getTableProcedures().stream().map(procedure -> "ALTER TABLE staff EXECUTE " + procedure.getName()),
                        connector.getTableFunctions().stream().map(function -> "SELECT count(*) FROM TABLE(system." + function.getName() + arguments + ")"),
                        METADATA_TABLES.stream().map("SELECT count(*) FROM \"staff$%s\""::formatted))
                .flatMap(kind -> kind)
                .toList();
        assertThat(statements).hasSizeGreaterThanOrEqualTo(16).allSatisfy(sql -> assertQueryFails(as("stranger", catalog), sql, "Access Denied: .*test\\.staff"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ruled", "central"})
    void testMaintenanceNeedsTheRightToWrite(String catalog)
    {
        String table = "kept_" + catalog;
        assertUpdate("CREATE TABLE %s AS SELECT id, team, salary FROM staff".formatted(table), 3);
        String execute = "ALTER TABLE %s EXECUTE optimize".formatted(table);
        String call = "CALL system.optimize('test', '%s')".formatted(table);
        String vacuum = "CALL system.vacuum('test', '%s')".formatted(table);

        assertDenied(as("reader", catalog), execute, call, vacuum, "CALL system.drop_extended_stats('test', '%s')".formatted(table));
        assertDenied(as("masked", catalog), call);
        assertDenied(as("filtered", catalog), call);
        assertDenied(
                as("partial", catalog),
                execute + "(zorder_by => ARRAY['salary'])",
                execute + " WHERE salary > 5",
                "CALL system.optimize(schema_name => 'test', table_name => '%s', zorder_by => ARRAY['salary'])".formatted(table));
        assertQuery("SELECT version FROM \"%s$detail\"".formatted(table), "VALUES 0");

        Stream.of(execute + "(zorder_by => ARRAY['team']) WHERE id > 0", call, vacuum).forEach(sql -> assertQuerySucceeds(as("partial", catalog), sql));
        assertQuery("SELECT version FROM \"%s$detail\"".formatted(table), "VALUES 1");

        String runs = "SELECT count(*) FROM system.maintenance_runs WHERE table_name = '%s'".formatted(table);
        assertQuery(as("reader", catalog), runs, "VALUES 1");
        for (String user : List.of("partial", "masked", "filtered", "stranger")) {
            assertQuery(as(user, catalog), runs, "VALUES 0");
            assertDenied(as(user, catalog), "SELECT * FROM TABLE(system.recommend_clustering('test', '%s'))".formatted(table));
        }
        assertDenied(as("partial", catalog), "ALTER TABLE %s SET PROPERTIES auto_optimize = true".formatted(table));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ruled", "central"})
    void testReportsOnHiddenValuesAreRefused(String catalog)
    {
        String[] reports = {
                "SELECT max_values FROM \"staff$files\"",
                "SELECT count(*) FROM \"staff$files\" WHERE min_values.salary > 1000",
                "SELECT health FROM \"staff$files\"",
                "SELECT path FROM \"bands$files\"",
                "SELECT partition FROM \"bands$partitions\"",
                "SELECT operation_parameters FROM \"staff$history\"",
                "TABLE \"staff$clustering\"",
                "SELECT * FROM TABLE(system.clustering_information('TEST', 'Staff', ARRAY['SALARY']))",
                "SELECT * FROM TABLE(system.optimize_plan('test', 'staff'))",
                "SELECT * FROM TABLE(system.vacuum_plan('test', 'bands'))",
                "SELECT id FROM TABLE(system.table_changes('test', 'staff'))",
        };
        Stream.of("partial", "masked", "filtered").forEach(user -> assertDenied(as(user, catalog), reports));
        Stream.of(reports).forEach(sql -> assertQuerySucceeds(as("reader", catalog), sql));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "ruled", "central", "listed"})
    void testStatisticsShowNoHiddenValue(String catalog)
    {
        for (String user : List.of("masked", "filtered")) {
            for (String sql : List.of("SHOW STATS FOR staff", "SHOW STATS FOR bands", "SHOW STATS FOR (SELECT salary FROM staff WHERE salary > 0)", "EXPLAIN SELECT max(salary) FROM staff")) {
                assertThat(computeActual(as(user, catalog), sql).toString()).as(sql).doesNotContain("777777", "888888");
            }
            assertThat(estimates(as(user, catalog))).doesNotContain("777777.0", "888888.0");
            assertQuery(as(user, catalog), "SELECT max(salary) FROM staff", "VALUES 100");
            assertQuery(as(user, catalog), "SELECT max(salary) FROM bands", "VALUES 100");
        }
    }

    @Test
    void testStatisticsOfOtherColumnsAndUsersStay()
    {
        assertThat(estimates(as("reader", "ruled"))).contains("888888.0");
        assertThat(computeActual(as("reader", "ruled"), "SHOW STATS FOR staff").toString()).contains("100, 888888]");
        assertThat(computeActual(as("masked", "ruled"), "SHOW STATS FOR (SELECT id FROM staff)").toString()).contains("1, 3]");
        assertThat(computeActual(as("reader", "listed"), "SHOW STATS FOR (SELECT id FROM staff)").toString()).contains("1, 3]");
    }

    /**
     * Each pair of filters has the same answer for the user, and only the first lies within the hidden values' bounds.
     */
    @ParameterizedTest
    @ValueSource(strings = {"ruled", "listed"})
    void testCostsDoNotDependOnHiddenValues(String catalog)
    {
        for (String user : List.of("masked", "filtered")) {
            Session session = as(user, catalog);
            for (String query : List.of("SELECT id FROM staff WHERE salary >= %s", "SELECT id FROM bands WHERE salary = %s", "SELECT id FROM bands WHERE salary + 1 > %s")) {
                assertThat(rowsRead(session, query.formatted(777777))).as(query).isPositive().isEqualTo(rowsRead(session, query.formatted(999999)));
            }
            assertThat(rowsRead(session, JOIN)).isGreaterThan(REGIONS);
        }
        assertThat(rowsRead(as("filtered", catalog), "SELECT id FROM staff WHERE home.zip > 99")).isEqualTo(2);
    }

    @Test
    void testPrivateBoundsServeNoOrderOrExtreme()
    {
        for (String sql : List.of("SELECT id FROM staff ORDER BY salary DESC LIMIT 1", "SELECT max(salary) FROM staff")) {
            assertThat(rowsRead(as("reader", "listed"), sql)).as(sql).isEqualTo(3);
        }
    }

    @Test
    void testWhatStillSkips()
    {
        assertThat(rowsRead(as("reader", "ruled"), "SELECT id FROM staff WHERE salary >= 999999")).isZero();
        assertThat(rowsRead(as("reader", "ruled"), JOIN)).isEqualTo(REGIONS);
        assertThat(rowsRead(as("filtered", "ruled"), "SELECT id FROM staff")).isEqualTo(2);
        assertThat(rowsRead(as("masked", "ruled"), "SELECT salary FROM staff WHERE id = 3")).isEqualTo(1);
        assertThat(rowsRead(as("reader", "central"), "SELECT id FROM bands WHERE salary = 100")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ruled", "listed"})
    void testPathOfHiddenPartition(String catalog)
    {
        for (String user : List.of("partial", "masked")) {
            assertDenied(as(user, catalog), "SELECT \"$path\" FROM bands", "SELECT count(*) FROM bands WHERE \"$path\" LIKE '%salary=7%'");
            assertQuery(as(user, catalog), "SELECT count(DISTINCT \"$path\") FROM staff", "VALUES 2");
        }
    }

    @Test
    void testViewHasTheLimitsOfItsOwner()
    {
        assertUpdate(as("user", "ruled"), "CREATE VIEW whole_view AS SELECT id, salary FROM staff");
        assertThat(rowsRead(as("filtered", "ruled"), "SELECT id FROM whole_view WHERE salary >= 888888")).isEqualTo(1);

        assertUpdate(as("filtered", "ruled"), "CREATE VIEW team_one AS SELECT id, salary FROM staff");
        assertThat(computeActual(as("reader", "ruled"), "SHOW STATS FOR team_one").toString()).doesNotContain("777777", "888888");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ruled", "central", "listed"})
    void testChangesUnderRules(String catalog)
    {
        String table = "changed_" + catalog;
        assertUpdate("CREATE TABLE %s WITH (partitioned_by = ARRAY['salary'], row_tracking_enabled = true) AS SELECT id, team, home, salary FROM staff".formatted(table), 3);
        assertUpdate(as("user", catalog), "UPDATE %s SET salary = 100, home = ROW(7) WHERE salary = 777777".formatted(table), 1);
        assertUpdate(as("user", catalog), "MERGE INTO %s t USING (VALUES 888888) s(salary) ON t.salary = s.salary WHEN MATCHED THEN UPDATE SET salary = 5".formatted(table), 1);
        assertUpdate(as("filtered", catalog), "DELETE FROM %s WHERE salary = 100".formatted(table), 1);
        assertQuerySucceeds(as("user", catalog), "ANALYZE " + table);
        assertQuery("SELECT id, salary, home.zip FROM " + table, "VALUES (2, 100, 7), (3, 5, 30)");
    }

    @Test
    void testRefusedUpdateQuotesNoOldValue()
    {
        assertUpdate("CREATE TABLE checked AS SELECT 1 id, 777777 salary", 1);
        new OutsideWriter(getQueryRunner(), "checked").configure("delta.constraints.paid", "id * salary > 0");
        for (int id : List.of(0, 10_000)) {
            assertThatThrownBy(() -> computeActual(as("partial", "ruled"), "UPDATE checked SET id = " + id))
                    .hasMessageMatching(".*CHECK constraint paid .* for an updated row")
                    .satisfies(failure -> assertThat(getStackTraceAsString(failure)).doesNotContain("777777"));
        }
    }

    private void createCatalog(String name, Map<String, String> settings)
    {
        Map<String, String> properties = new HashMap<>(settings);
        properties.put("deltaforge.warehouse", warehouse(getQueryRunner()).toString());
        getQueryRunner().createCatalog(name, "deltaforge", properties);
    }

    private Session as(String user, String catalog)
    {
        return Session.builder(getSession())
                .setIdentity(Identity.ofUser(user))
                .setOriginalIdentity(Identity.ofUser(user))
                .setCatalog(catalog)
                .setCatalogSessionProperty(catalog, "dynamic_filtering_wait_timeout", "1m")
                .build();
    }

    private void assertDenied(Session session, String... statements)
    {
        for (String sql : statements) {
            assertThat(query(session, sql)).describedAs(sql).failure().hasErrorCode(PERMISSION_DENIED);
        }
    }

    private long rowsRead(Session session, String sql)
    {
        return run(session, sql).getQueryStats().getPhysicalInputPositions();
    }

    /**
     * The estimates that the owner of a query finds in its JSON.
     */
    private String estimates(Session session)
    {
        return run(session, "SELECT salary FROM staff").getStages().orElseThrow().getStages().stream().map(stage -> stage.plan().getStatsAndCosts().getStats()).toList().toString();
    }

    private QueryInfo run(Session session, String sql)
    {
        return getDistributedQueryRunner().getCoordinator().getQueryManager().getFullQueryInfo(getDistributedQueryRunner().executeWithPlan(session, sql).queryId());
    }
}
