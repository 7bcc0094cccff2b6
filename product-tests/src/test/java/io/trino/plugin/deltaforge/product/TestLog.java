package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spark finds the whole state of a table in our commits, and in our checkpoints.
 */
final class TestLog
{
    @Test
    void testCommitsAloneAndCheckpointAlone()
            throws IOException
    {
        Table table = new Table("replayed");
        table.targetFileSize("64kB");
        table.trino("CREATE TABLE {table} WITH (checkpoint_interval = 2) AS SELECT orderkey, custkey, orderdate, comment FROM tpch.tiny.orders");
        table.trino("INSERT INTO {table} VALUES (-1, NULL, NULL, NULL)");
        List<String> keys = List.of("custkey", "orderdate");
        table.clusterBy(keys);
        table.optimize();
        Rows rows = table.trino("SELECT orderkey, custkey, orderdate, comment FROM tpch.tiny.orders UNION ALL VALUES (-1, NULL, NULL, NULL)");

        Table fromCheckpoint = table.fromOurCheckpoint();
        for (Table copy : List.of(table.fromCommits(), fromCheckpoint)) {
            copy.assertRows(rows);
            copy.assertKeys(keys);
            copy.targetFileSize("64kB");
            copy.assertNothingToOptimize();
        }

        String marks = "SELECT add.path, add.clusteringProvider, CAST(add.tags AS map<string, string>) tags FROM parquet.`%s` WHERE add IS NOT NULL";
        Rows ourMarks = table.spark(marks.formatted(table.log().file(table.log().version(), "checkpoint.parquet")));
        assertThat(ourMarks.column("clusteringProvider")).hasSameSizeAs(table.log().liveFiles()).containsOnly("deltaforge");
        assertThat(ourMarks.column("tags")).allSatisfy(tags -> assertThat(tags).contains("'deltaforge."));

        // Spark builds its own checkpoint from ours
        fromCheckpoint.spark("ALTER TABLE {table} SET TBLPROPERTIES (note = 'by Spark')");
        table.spark(marks.formatted(fromCheckpoint.log().file(fromCheckpoint.log().version(), "checkpoint.parquet"))).assertSameAs(ourMarks, "marks");
        fromCheckpoint.assertRows(rows);
    }

    @Test
    void testCheckpointsOfBothEnginesInTurn()
    {
        Table table = new Table("in_turn");
        table.trino("CREATE TABLE {table} (id integer) WITH (checkpoint_interval = 1)");
        table.spark("INSERT INTO {table} VALUES (1)");
        table.trino("INSERT INTO {table} VALUES (2)");
        table.spark("INSERT INTO {table} VALUES (3)");
        table.trino("INSERT INTO {table} VALUES (4)");
        assertThat(table.agreedRows().column("id")).containsExactlyInAnyOrder("1", "2", "3", "4");
    }

    @Test
    void testSchemaReplacedAfterCheckpoint()
            throws IOException
    {
        Table table = new Table("replaced_after_checkpoint");
        table.spark("CREATE TABLE {table} (x int) USING delta TBLPROPERTIES (delta.checkpointInterval = 1)");
        table.spark("INSERT INTO {table} VALUES (5)");
        assertThat(table.trino("SELECT x FROM {table} WHERE x = 5").onlyLong()).isEqualTo(5);

        table.spark("REPLACE TABLE {table} USING delta AS SELECT 'five' x");
        for (Table form : List.of(table, table.fromCommits(), table.fromOurCheckpoint())) {
            assertThat(form.agreed("SELECT x FROM {table} WHERE x > 'e'").column("x")).containsExactly("five");
        }
        assertThat(table.trino("SELECT x FROM {table} FOR VERSION AS OF 1").onlyLong()).isEqualTo(5);
    }

    @Test
    void testStreamSeesNoRowTwice()
    {
        Table table = new Table("streamed");
        Path sink = Lake.DIRECTORY.resolve("stream-sink");
        table.trino("CREATE TABLE {table} AS SELECT 1 id");
        table.trino("INSERT INTO {table} VALUES (2)");
        assertThat(Lake.SPARK.stream(table.path(), sink).column("id")).containsExactlyInAnyOrder("1", "2");

        table.trino("INSERT INTO {table} VALUES (3)");
        table.clusterBy(List.of("id"));
        assertThat(table.optimize().metric("rewritten_data_files_count")).isEqualTo(3);
        table.trino("INSERT INTO {table} VALUES (4)");
        assertThat(Lake.SPARK.stream(table.path(), sink).column("id")).containsExactlyInAnyOrder("1", "2", "3", "4");

        Rows history = table.spark("DESCRIBE HISTORY {table}");
        assertThat(history.column("operation")).containsExactly("WRITE", "OPTIMIZE", "CLUSTER BY", "WRITE", "WRITE", "CREATE TABLE AS SELECT");
        assertThat(history.column("operationMetrics").get(1)).contains("'numRemovedFiles'='3'", "'numAddedFiles'='1'");
    }
}
