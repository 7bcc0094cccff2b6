package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.TableDirectories;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs in a cluster, where the changes to one file have to find the same sink.
 */
final class TestChangeConflicts
        extends AbstractChangeTest
{
    private static final String FEATURES = "deletion_vectors_enabled = true, change_data_feed_enabled = true";

    @Override
    DeltaforgeQueryRunner.Builder configure(DeltaforgeQueryRunner.Builder builder)
    {
        return builder.setWorkerCount(1);
    }

    @Test
    void testEachFileIsChangedOnce()
    {
        for (boolean vectors : new boolean[] {true, false}) {
            assertUpdate(sessionWith("target_max_file_size", "10kB"), "CREATE TABLE spread WITH (clustered_by = ARRAY['custkey'], deletion_vectors_enabled = %s) AS TABLE tpch.tiny.orders".formatted(vectors), 15000);
            int files = committed("spread", "add").size();
            assertUpdate("MERGE INTO spread t USING (SELECT * FROM tpch.tiny.orders WHERE orderkey % 4 = 0) s ON t.orderkey = s.orderkey WHEN MATCHED THEN UPDATE SET shippriority = 1", 3750);
            assertThat(committed("spread", "remove")).hasSize(files).hasSizeGreaterThan(20);
            assertQuery("SELECT count(*), sum(orderkey), sum(shippriority) FROM spread", "SELECT count(*), sum(orderkey), 3750 FROM orders");
            assertUpdate("DROP TABLE spread");
        }
    }

    @Test
    void testOptimizeLosesToDelete()
    {
        createHundreds("optimized", FEATURES);
        beforeNextCommit(() -> assertUpdate("DELETE FROM optimized WHERE id = 1", 1));
        assertThat(query("ALTER TABLE optimized EXECUTE optimize(mode => 'full')")).failure().hasErrorCode(TRANSACTION_CONFLICT);
        assertQuery("SELECT count(*), sum(id) FROM optimized", "VALUES (399, 79799)");
    }

    @Test
    void testLoserCleansUpOnlyItsOwnFiles()
    {
        for (String properties : List.of(FEATURES, "change_data_feed_enabled = true")) {
            createHundreds("raced", properties);
            assertUpdate("DELETE FROM raced WHERE id = 0", 1);
            List<String> expected = new ArrayList<>(files("raced"));
            beforeNextCommit(() -> {
                List<String> before = files("raced");
                assertUpdate("UPDATE raced SET v = -1 WHERE id = 7", 1);
                files("raced").stream().filter(file -> !before.contains(file)).forEach(expected::add);
            });
            assertLoses("UPDATE raced SET v = -2 WHERE id = 7");
            assertThat(files("raced")).containsExactlyInAnyOrderElementsOf(expected);
            assertQuery("SELECT count(*), min(v), sum(id) FROM raced", "VALUES (399, -1, 79800)");
            assertUpdate("DROP TABLE raced");
        }
    }

    @Test
    void testDisjointStatementsBothSucceed()
    {
        createHundreds("disjoint", FEATURES);
        assertBothSucceed("UPDATE disjoint SET v = 0 WHERE id = 101", "DELETE FROM disjoint WHERE id = 1");
        assertBothSucceed("INSERT INTO disjoint VALUES (1000, 0)", "UPDATE disjoint SET v = 0 WHERE id = 2");
        assertBothSucceed("UPDATE disjoint SET v = 0 WHERE id = 102", "DELETE FROM disjoint WHERE id = 1000");
        assertBothSucceed(upsert("disjoint", 201), upsert("disjoint", 301));
        assertBothSucceed(upsert("disjoint", 500), upsert("disjoint", 600));
        assertQuery("SELECT id FROM disjoint WHERE v = 0", "VALUES 0, 2, 101, 102, 201, 301, 500, 600");
        assertQuery("SELECT count(*) FROM disjoint", "VALUES 401");
    }

    @Test
    void testRealConflicts()
    {
        createHundreds("contended", FEATURES);
        // Another row of the same file
        assertConflict("DELETE FROM contended WHERE id = 1", "DELETE FROM contended WHERE id = 2");
        // A row that would have matched
        assertConflict("INSERT INTO contended VALUES (3, 3)", "UPDATE contended SET v = 0 WHERE id = 3");
        assertConflict("UPDATE contended SET id = 399 WHERE id = 4", "DELETE FROM contended WHERE id >= 300");
        assertConflict(upsert("contended", 500), upsert("contended", 500));
        // A row that only a subquery read
        assertConflict("DELETE FROM contended WHERE id = 205", "DELETE FROM contended WHERE id = 105 AND v + 100 IN (SELECT v FROM contended WHERE id BETWEEN 200 AND 210)");
        beforeNextCommit(() -> assertUpdate("CALL system.optimize('test', 'contended', 'full')"));
        assertLoses("DELETE FROM contended WHERE id = 6");
        beforeNextCommit(() -> assertUpdate("ALTER TABLE contended SET PROPERTIES change_data_feed_enabled = false"));
        assertLoses("DELETE FROM contended WHERE id = 6");
        assertConflict("INSERT INTO contended VALUES (700, 0)", "TRUNCATE TABLE contended");
        assertQuery("SELECT count(*), sum(id) FROM contended", "VALUES (401, 79800 - 1 + 3 - 4 + 399 + 500 - 205 + 700)");
    }

    @Test
    void testWriteSerializableLetsAppendsPass()
    {
        createHundreds("strict", FEATURES);
        TableDirectories.copyAsAnotherEngine(directory("strict"), directory("relaxed"), line -> line.replace("\"configuration\":{", "\"configuration\":{\"delta.isolationLevel\":\"WriteSerializable\","));
        assertBothSucceed("INSERT INTO relaxed VALUES (3, -3)", "DELETE FROM relaxed WHERE id = 3");
        assertQuery("SELECT v FROM relaxed WHERE id = 3", "VALUES -3");
    }

    private static String upsert(String table, int id)
    {
        return "MERGE INTO %s t USING (SELECT nationkey + %s id FROM tpch.tiny.nation WHERE name = 'ALGERIA') s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 0 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)".formatted(table, id);
    }

    private void assertBothSucceed(String winner, String statement)
    {
        beforeNextCommit(() -> assertUpdate(winner, 1));
        assertUpdate(sessionWith("dynamic_filtering_wait_timeout", "1m"), statement, 1);
    }

    private void assertConflict(String winner, String loser)
    {
        beforeNextCommit(() -> assertUpdate(winner, 1));
        assertLoses(loser);
    }

    private void assertLoses(String statement)
    {
        assertThat(query(statement)).failure().hasErrorCode(TRANSACTION_CONFLICT).hasMessageContaining("retry the statement");
    }
}
