package io.trino.plugin.deltaforge.ddl;

import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import java.nio.file.Path;
import java.util.List;

import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestReplaceTable
        extends AbstractTestQueryFramework
{
    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().wrapFileSystem(hooks::wrap).build();
    }

    @Test
    void testFromPartitionedToClustered()
    {
        assertUpdate("CREATE TABLE nations WITH (partitioned_by = ARRAY['regionkey'], checkpoint_interval = 5) AS TABLE tpch.tiny.nation", 25);
        assertUpdate("CREATE OR REPLACE TABLE nations WITH (clustered_by = ARRAY['regionkey']) AS TABLE nations", 25);
        assertQuery("TABLE nations", "SELECT * FROM nation");
        assertQuery("SELECT * FROM nations FOR VERSION AS OF 0", "SELECT * FROM nation");
        assertThat(showCreate("nations")).contains("clustered_by").doesNotContain("partitioned_by", "checkpoint_interval");

        assertUpdate("CREATE OR REPLACE TABLE nations (regionkey bigint, x int)");
        assertThat(showCreate("nations")).doesNotContain("clustered_by");
        assertQueryReturnsEmptyResult("TABLE nations");
        assertQueryFails("CREATE OR REPLACE TABLE nations (a int, b int) WITH (partitioned_by = ARRAY['a'])", ".*has been clustered.*");
    }

    @Test
    void testSameNameWithAnotherTypeAfterACheckpoint()
    {
        assertUpdate("CREATE TABLE retyped (x int) WITH (checkpoint_interval = 1)");
        assertUpdate("INSERT INTO retyped VALUES 1", 1);
        assertQuery("SELECT x FROM retyped WHERE x = 1", "VALUES 1");
        assertUpdate("CREATE OR REPLACE TABLE retyped WITH (checkpoint_interval = 3) AS SELECT 'one' x", 1);
        assertQuery("SELECT x FROM retyped WHERE x > 'a'", "VALUES 'one'");
        assertUpdate("INSERT INTO retyped VALUES 'two'", 1);
        assertQuery("SELECT x FROM retyped WHERE x > 'a'", "VALUES 'one', 'two'");
    }

    @Test
    void testRowsThatCameMeanwhileAreNotLost()
    {
        assertUpdate("CREATE TABLE raced AS SELECT 1 x", 1);
        hooks.before("newOutputFile", path -> path.endsWith(".parquet"), () -> assertUpdate("INSERT INTO raced VALUES 2", 1));
        assertThat(query("CREATE OR REPLACE TABLE raced AS SELECT x + 10 x FROM raced")).failure().hasErrorCode(TRANSACTION_CONFLICT);
        assertEventually(() -> assertThat(files(directory("raced"))).filteredOn(file -> file.endsWith(".parquet")).hasSize(2));
        assertQuery("TABLE raced", "VALUES 1, 2");

        hooks.before("newOutputFile", path -> path.endsWith(".parquet"), () -> assertUpdate("CREATE OR REPLACE TABLE raced AS SELECT 'text' x", 1));
        assertThat(query("INSERT INTO raced VALUES 3")).failure().hasErrorCode(TRANSACTION_CONFLICT);
        assertQuery("TABLE raced", "VALUES 'text'");
    }

    @Test
    void testFailureLeavesTheOldTable()
    {
        assertUpdate("CREATE TABLE kept AS SELECT 1 x", 1);
        List<String> before = files(directory("kept"));
        assertQueryFails("CREATE OR REPLACE TABLE kept AS SELECT 1 / (59975 - orderkey) x, comment FROM tpch.tiny.lineitem", "Division by zero");
        assertQueryFails("CREATE OR REPLACE TABLE kept (x int) WITH (location = '%s')".formatted(directory("other")), ".*stays there.*");
        assertQueryFails("CREATE OR REPLACE TABLE kept (x int) WITH (append_only = true)", ".*Set append_only afterwards.*");
        assertQueryFails("CREATE OR REPLACE TABLE kept (y int) WITH (change_data_feed_enabled = true)", ".*Set change_data_feed_enabled afterwards.*");
        computeActual("EXPLAIN CREATE OR REPLACE TABLE kept AS SELECT 2 x");
        assertEventually(() -> assertThat(files(directory("kept"))).isEqualTo(before));

        assertUpdate("ALTER TABLE kept SET PROPERTIES append_only = true");
        assertQueryFails("CREATE OR REPLACE TABLE kept (x int)", ".*the table is append-only.*");
        assertQuery("TABLE kept", "VALUES 1");
    }

    @Test
    void testReplacingDoesNotMakeATableOurs()
    {
        assertUpdate("CREATE OR REPLACE TABLE ours AS SELECT 1 x", 1);
        copyAsAnotherEngine(directory("ours"), directory("theirs"));
        assertUpdate("CREATE OR REPLACE TABLE theirs WITH (location = '%s') AS SELECT 2 x".formatted(directory("theirs")), 1);
        assertQueryFails("DROP TABLE theirs", ".*did not create it.*");
        assertUpdate("DROP TABLE ours");
    }

    private String showCreate(String table)
    {
        return (String) computeScalar("SHOW CREATE TABLE " + table);
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
