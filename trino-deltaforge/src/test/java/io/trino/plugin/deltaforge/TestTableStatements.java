package io.trino.plugin.deltaforge;

import com.google.common.reflect.Reflection;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static io.trino.plugin.deltaforge.Invocations.forward;
import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestTableStatements
        extends AbstractTestQueryFramework
{
    private final Set<String> opened = ConcurrentHashMap.newKeySet();
    // What happens just before the connector first writes a file, by the end of its path
    private final Map<String, Runnable> beforeWrite = new ConcurrentHashMap<>();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().wrapFileSystem(this::watch).build();
    }

    private TrinoFileSystem watch(TrinoFileSystem fileSystem)
    {
        return Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> {
            if (arguments != null && arguments[0] instanceof Location location) {
                if (method.getReturnType() != Optional.class) {
                    opened.add(location.toString());
                }
                if (method.getReturnType() == TrinoOutputFile.class) {
                    beforeWrite.keySet().stream().filter(location.toString()::endsWith).forEach(path -> beforeWrite.remove(path).run());
                }
            }
            return forward(fileSystem, method, arguments);
        });
    }

    @Test
    void testTypesAreStoredAsDeltaHasThem()
    {
        assertUpdate(
                """
                CREATE TABLE types AS SELECT true b, TINYINT '-128' t, SMALLINT '2' s, 3 i, BIGINT '9223372036854775807' l, REAL '1.5' r, 2.5e0 d,
                  DECIMAL '12345678901234567890.12' n, 'text' v, CAST('ch' AS char(2)) c, X'00ff' x, DATE '0001-01-01' dt,
                  TIMESTAMP '2024-01-01 00:00:00.123' ntz, TIMESTAMP '2024-01-01 01:00:00.000001 +01:00' tz,
                  ARRAY['a', NULL] a, MAP(ARRAY['k'], ARRAY[TIMESTAMP '2024-01-01 00:00:00']) m, CAST(ROW('x', 1) AS ROW(f varchar(1), g int)) w
                """,
                1);
        assertThat(query("SELECT * FROM types")).matches(
                """
                SELECT true, TINYINT '-128', SMALLINT '2', 3, BIGINT '9223372036854775807', REAL '1.5', 2.5e0,
                  DECIMAL '12345678901234567890.12', VARCHAR 'text', VARCHAR 'ch', X'00ff', DATE '0001-01-01',
                  TIMESTAMP '2024-01-01 00:00:00.123000', TIMESTAMP '2024-01-01 00:00:00.000001 UTC',
                  ARRAY[VARCHAR 'a', NULL], MAP(ARRAY[VARCHAR 'k'], ARRAY[TIMESTAMP '2024-01-01 00:00:00.000000']), CAST(ROW('x', 1) AS ROW(f varchar, g int))
                """);
    }

    @Test
    void testShowCreateTable()
    {
        assertUpdate(
                """
                CREATE TABLE shown (id bigint NOT NULL COMMENT 'the key', address ROW("Zip" varchar)) COMMENT 'about it'
                WITH (clustered_by = ARRAY['ADDRESS.ZIP', 'Id'], checkpoint_interval = 5, column_mapping_mode = 'name', deletion_vectors_enabled = true, change_data_feed_enabled = false)
                """);
        String expected =
                """
                CREATE TABLE lake.test.shown (
                   id bigint NOT NULL COMMENT 'the key',
                   address ROW(Zip varchar)
                )
                COMMENT 'about it'
                WITH (
                   change_data_feed_enabled = false,
                   checkpoint_interval = 5,
                   clustered_by = ARRAY['address.zip','id'],
                   column_mapping_mode = 'NAME',
                   deletion_vectors_enabled = true,
                   location = 'file://%s'
                )""".formatted(directory("shown"));
        assertThat(computeScalar("SHOW CREATE TABLE shown")).isEqualTo(expected);
        assertQueryFails("INSERT INTO shown VALUES (NULL, NULL)", "NULL value not allowed for NOT NULL column: id");

        assertUpdate("DROP TABLE shown");
        assertThat(directory("shown")).doesNotExist();
        assertUpdate(expected);
        assertThat(showCreate("shown")).isEqualToIgnoringCase(expected);
    }

    @Test
    void testSetProperties()
    {
        assertUpdate("CREATE TABLE keyed AS SELECT 1 a, 2 b", 1);
        assertUpdate("ALTER TABLE keyed SET PROPERTIES clustered_by = ARRAY['B', 'a'], checkpoint_interval = 7");
        assertThat(showCreate("keyed")).contains("clustered_by = ARRAY['b','a']", "checkpoint_interval = 7");
        assertUpdate("ALTER TABLE keyed SET PROPERTIES clustered_by = ARRAY['b', 'a']");
        assertThat(commits("keyed")).isEqualTo(2);

        assertUpdate("ALTER TABLE keyed SET PROPERTIES clustered_by = DEFAULT, checkpoint_interval = DEFAULT");
        assertThat(showCreate("keyed")).doesNotContain("clustered_by", "checkpoint_interval");
        assertUpdate("ALTER TABLE keyed SET PROPERTIES clustered_by = ARRAY['a']");
        assertUpdate("ALTER TABLE keyed SET PROPERTIES clustered_by = ARRAY[]");
        assertThat(showCreate("keyed")).doesNotContain("clustered_by");
        assertThat(commits("keyed")).isEqualTo(5);
        assertQuery("SELECT * FROM keyed", "VALUES (1, 2)");
    }

    @Test
    void testBadKeysCommitNothing()
    {
        assertUpdate("CREATE TABLE bad_keys (id int, tags array(int), flag boolean, s ROW(x int))");
        Map.of("'missing'", "missing", "'id', 'ID'", "ID", "'tags'", "tags", "'flag'", "flag", "'s'", "s", "'s.y'", "s.y", "NULL", "NULL").forEach((keys, named) -> {
            assertThat(query("ALTER TABLE bad_keys SET PROPERTIES checkpoint_interval = 3, clustered_by = ARRAY[%s]".formatted(keys))).failure()
                    .hasErrorCode(INVALID_TABLE_PROPERTY)
                    .hasMessageContaining(named);
            assertThat(query("CREATE TABLE never WITH (clustered_by = ARRAY[%s]) AS TABLE bad_keys".formatted(keys))).failure().hasErrorCode(INVALID_TABLE_PROPERTY);
        });
        assertThat(query("ALTER TABLE bad_keys SET PROPERTIES partitioned_by = ARRAY['id']")).failure().hasErrorCode(NOT_SUPPORTED);
        assertThat(commits("bad_keys")).isEqualTo(1);
        assertThat(directory("never")).doesNotExist();
    }

    @Test
    void testRefusedCreationLeavesNothing()
    {
        Map.of(
                        "(a uuid)", "Unsupported type for column a: uuid",
                        "AS SELECT ROW(1) a", "name every field",
                        "(\"a b\" int)", "column_mapping_mode",
                        "(a int, b int) WITH (partitioned_by = ARRAY['a'], clustered_by = ARRAY['b'])", "partitioned",
                        "(a int) WITH (checkpoint_interval = 0)", "checkpoint_interval",
                        "(a int) WITH (location = '" + directory("elsewhere") + "')", "Leave the location property out")
                .forEach((definition, message) -> assertThat(query("CREATE TABLE refused " + definition)).failure().hasMessageContaining(message));
        computeActual("EXPLAIN CREATE TABLE refused AS SELECT 1 a");
        assertThat(directory("refused")).doesNotExist();
        assertThat(directory("elsewhere")).doesNotExist();
    }

    @Test
    void testFailedCreateAsLeavesNothing()
    {
        assertQueryFails("CREATE TABLE failed AS SELECT 1 / (59975 - orderkey) x, comment FROM tpch.tiny.lineitem", "Division by zero");
        assertEventually(() -> assertThat(directory("failed")).doesNotExist());
        assertUpdate("CREATE TABLE failed AS SELECT 1 x", 1);
    }

    @Test
    void testLoserOfACreationDeletesOnlyItsOwnFiles()
    {
        assertUpdate("CREATE TABLE winner AS SELECT 'winner' x", 1);
        beforeWrite.put("raced/_delta_log/00000000000000000000.json", () -> copyAsAnotherEngine(directory("winner"), directory("raced")));
        assertThat(query("CREATE TABLE raced AS SELECT 'loser' x")).failure();
        assertEventually(() -> assertThat(dataFiles("raced")).isEqualTo(dataFiles("winner")));
        assertQuery("SELECT * FROM raced", "VALUES 'winner'");
        assertThat(query("DROP TABLE raced")).failure().hasErrorCode(NOT_SUPPORTED);
    }

    @Test
    void testInsertIsBlindUnlessItReadsTheTable()
    {
        assertUpdate("CREATE TABLE appended AS SELECT 1 x", 1);
        beforeWrite.put("appended/_delta_log/00000000000000000001.json", () -> assertUpdate("INSERT INTO appended VALUES 2", 1));
        assertUpdate("INSERT INTO appended VALUES 3", 1);
        beforeWrite.put("appended/_delta_log/00000000000000000003.json", () -> assertUpdate("INSERT INTO appended VALUES 4", 1));
        assertThat(query("INSERT INTO appended SELECT max(x) + 1 FROM appended")).failure().hasErrorCode(TRANSACTION_CONFLICT);
        assertQuery("SELECT * FROM appended", "VALUES 1, 2, 3, 4");
        assertThat(dataFiles("appended")).hasSize(4);
        assertUpdate("INSERT INTO appended SELECT * FROM appended WHERE x < 0", 0);
        assertThat(commits("appended")).isEqualTo(4);
    }

    @Test
    void testTransactionSeesOneVersion()
    {
        assertUpdate("CREATE TABLE pinned AS SELECT 1 x", 1);
        newTransaction().execute(getSession(), session -> {
            assertThat(computeScalar(session, "SELECT sum(x) FROM pinned")).isEqualTo(1L);
            assertUpdate("INSERT INTO pinned VALUES 2", 1);
            assertThat(computeScalar(session, "SELECT sum(x) FROM pinned")).isEqualTo(1L);
        });
        assertThat(computeScalar("SELECT sum(x) FROM pinned")).isEqualTo(3L);
    }

    @Test
    void testDirectoriesInAnyLetterCase()
    {
        assertUpdate("CREATE TABLE original AS SELECT 7 x", 1);
        copyAsAnotherEngine(directory("original"), warehouse().resolve("Sales/Orders"));
        assertQuery("SHOW TABLES FROM sales", "VALUES 'orders'");
        assertUpdate("INSERT INTO sales.orders VALUES 8", 1);
        assertQuery("SELECT * FROM SALES.ORDERS", "VALUES 7, 8");
        assertQueryFails("CREATE TABLE sales.orders (x int)", ".*already exists");
        assertQueryFails("CREATE SCHEMA sales", ".*already exists");

        copyAsAnotherEngine(directory("original"), warehouse().resolve("Sales/ORDERS"));
        assertQueryFails("SELECT * FROM sales.orders", "The name orders fits several directories.*");
    }

    @Test
    void testNamesStayInTheWarehouse()
            throws IOException
    {
        for (String name : List.of("..", ".", "../up", "a/b", "/root", "_delta_log", "x".repeat(256))) {
            assertQueryFails("CREATE SCHEMA \"%s\"".formatted(name), "Invalid name.*");
            assertQueryFails("CREATE TABLE \"%s\" (x int)".formatted(name), "Invalid name.*");
            assertQueryFails("SELECT * FROM \"%s\"".formatted(name), ".*does not exist");
        }
        for (String name : List.of("a b", "100%", "a%20b", "x:y#z?", "it's", "back\\slash")) {
            assertUpdate("CREATE TABLE \"%s\" AS SELECT 1 x".formatted(name), 1);
            assertQuery("SELECT x FROM \"%s\"".formatted(name), "VALUES 1");
            assertThat(dataFiles(name)).hasSize(1);
        }

        assertUpdate("CREATE TABLE inside AS SELECT 1 x", 1);
        Path outside = warehouse().resolveSibling("outside");
        copyAsAnotherEngine(directory("inside"), outside);
        Files.createSymbolicLink(directory("linked"), outside);
        assertQueryFails("SELECT * FROM linked", ".*does not exist");
        assertThat(query("CREATE TABLE linked (x int)")).failure().hasErrorCode(PERMISSION_DENIED);

        copyAsAnotherEngine(directory("inside"), directory("pointing"), line -> line.replace("\"path\":\"", "\"path\":\"" + outside.toUri()));
        assertThat(query("SELECT * FROM pointing")).failure().hasErrorCode(PERMISSION_DENIED);
    }

    @Test
    void testDropDeletesOnlyOurTables()
            throws IOException
    {
        Path schema = warehouse().resolve("doomed");
        assertUpdate("CREATE SCHEMA doomed");
        assertUpdate("CREATE TABLE doomed.ours AS SELECT 1 x", 1);
        copyAsAnotherEngine(schema.resolve("ours"), schema.resolve("theirs"));
        assertQueryFails("DROP TABLE doomed.theirs", "Cannot drop doomed.theirs: this connector did not create it.*");
        assertQueryFails("DROP SCHEMA doomed CASCADE", "Cannot drop doomed.theirs.*");

        Files.move(schema.resolve("theirs"), schema.resolve("ours/nested"));
        assertQueryFails("DROP TABLE doomed.ours", ".*another table is nested.*");
        Files.move(schema.resolve("ours/nested"), directory("rescued"));

        Path notes = Files.writeString(Files.createDirectory(schema.resolve("notes")).resolve("todo.txt"), "keep");
        assertThat(query("DROP SCHEMA doomed CASCADE")).failure().hasErrorCode(SCHEMA_NOT_EMPTY).hasMessageContaining("notes/todo.txt");
        assertQueryFails("CREATE TABLE doomed.notes (x int)", ".*already holds todo.txt.*");
        assertQuery("SELECT * FROM doomed.ours UNION ALL TABLE rescued", "VALUES 1, 1");

        Files.delete(notes);
        assertUpdate("DROP SCHEMA doomed CASCADE");
        assertThat(schema).doesNotExist();
    }

    @Test
    void testRecreatedTableIsNotTheOldOne()
    {
        for (String value : List.of("1", "'one'", "2")) {
            assertUpdate("CREATE TABLE again AS SELECT %s x".formatted(value), 1);
            assertQuery("SELECT * FROM again", "VALUES " + value);
            assertUpdate("DROP TABLE again");
        }
    }

    @Test
    void testBrokenTablesDoNotBreakListings()
            throws IOException
    {
        assertUpdate("CREATE SCHEMA mixed");
        for (String table : List.of("good", "corrupt", "unsupported", "emptied")) {
            assertUpdate("CREATE TABLE mixed.%s (x int) COMMENT 'fine'".formatted(table));
        }
        Path schema = warehouse().resolve("mixed");
        Files.writeString(schema.resolve("corrupt/_delta_log/00000000000000000001.json"), "{\"add\":");
        Files.writeString(
                schema.resolve("unsupported/_delta_log/00000000000000000001.json"),
                "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"future\"],\"writerFeatures\":[\"future\"]}}\n");
        Files.delete(schema.resolve("emptied/_delta_log/00000000000000000000.json"));

        assertQuery("SHOW TABLES FROM mixed", "VALUES 'good', 'corrupt', 'unsupported', 'emptied'");
        assertQuery("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'mixed'", "VALUES ('good', 'x')");
        assertQuery("SELECT table_name FROM information_schema.columns WHERE table_schema = 'mixed' AND table_name IN ('good', 'corrupt')", "VALUES 'good'");
        assertQuery("SELECT table_name FROM system.jdbc.columns WHERE table_cat = 'lake' AND table_schem = 'mixed'", "VALUES 'good'");
        assertQuery("SELECT table_name FROM system.metadata.table_comments WHERE catalog_name = 'lake' AND schema_name = 'mixed' AND comment = 'fine'", "VALUES 'good'");
        assertQueryFails("SELECT * FROM mixed.unsupported", ".*future.*");

        assertUpdate("DROP TABLE mixed.corrupt");
        assertUpdate("DROP SCHEMA mixed CASCADE");
    }

    @Test
    void testListingReadsOnlyTheLogsAskedFor()
    {
        assertUpdate("CREATE TABLE template (x int)");
        for (int table = 0; table < 1000; table++) {
            copyAsAnotherEngine(directory("template"), warehouse().resolve("many/t" + table));
        }
        opened.clear();
        assertQuery("SELECT table_name FROM information_schema.columns WHERE table_schema = 'many' AND table_name IN ('t1', 't2')", "VALUES 't1', 't2'");
        assertQuery("SELECT table_name FROM system.jdbc.columns WHERE table_cat = 'lake' AND table_schem LIKE 'many' AND table_name LIKE 't999%'", "VALUES 't999'");
        assertThat(opened.stream().filter(path -> path.contains("_delta_log")).map(path -> path.replaceFirst(".*/many/(\\w+)/.*", "$1")).distinct()).containsExactlyInAnyOrder("t1", "t2", "t999");
        assertQuery("SELECT count(*) FROM information_schema.columns WHERE table_schema = 'many'", "VALUES 1000");
    }

    private String showCreate(String table)
    {
        return (String) computeScalar("SHOW CREATE TABLE " + table);
    }

    private Path warehouse()
    {
        return DeltaforgeQueryRunner.warehouse(getQueryRunner());
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }

    private long commits(String table)
    {
        return files(directory(table)).stream().filter(file -> file.endsWith(".json")).count();
    }

    private List<String> dataFiles(String table)
    {
        return files(directory(table)).stream().filter(file -> !file.startsWith("_delta_log")).toList();
    }
}
