package io.trino.plugin.deltaforge.product;

import com.google.common.base.CaseFormat;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Metadata tables and vacuum, against what Spark says and does.
 */
final class TestMaintenance
{
    @Test
    void testDetailAndHistory()
    {
        Table table = new Table("inspected");
        table.spark(
                """
                CREATE TABLE {table} USING delta CLUSTER BY (s.a) COMMENT 'text'
                TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableInCommitTimestamps = true, delta.columnMapping.mode = 'name')
                AS SELECT id, named_struct('a', -id) s FROM range(0, 100, 1, 1)
                """);
        table.spark("DELETE FROM {table} WHERE id < 30");
        assertThat(table.trino("SELECT record_count, deleted_rows, min_values.s.a, max_values.id FROM product.\"inspected$files\"").values()).containsExactly(List.of("100", "30", "-99", "99"));
        assertThat(table.trino("SELECT reason FROM TABLE(system.optimize_plan('product', 'inspected'))").onlyValue()).isEqualTo("unclustered");
        Rows metrics = table.optimize();

        assertSameColumns(
                table.trino("TABLE product.\"inspected$detail\""),
                table.spark("DESCRIBE DETAIL {table}"),
                "format id description createdAt partitionColumns clusteringColumns numFiles sizeInBytes properties minReaderVersion minWriterVersion tableFeatures");
        Rows history = table.spark("DESCRIBE HISTORY {table}");
        assertSameColumns(
                table.trino("SELECT * FROM product.\"inspected$history\" ORDER BY version DESC"),
                history,
                "version timestamp operation operationParameters readVersion isolationLevel isBlindAppend operationMetrics");
        assertThat(history.column("operationParameters").getFirst()).contains("s.a");
        assertThat(history.column("operationMetrics").getFirst()).contains(
                "'numDeletionVectorsRemoved'='1'",
                "'numRemovedBytes'='%s'".formatted(metrics.metric("rewritten_bytes")),
                "'maxFileSize'='%s'".formatted(metrics.metric("added_bytes")));
    }

    @Test
    void testVacuumLeavesWhatSparksLeaves()
            throws IOException
    {
        Table table = new Table("vacuumed");
        table.spark(
                """
                CREATE TABLE {table} USING delta PARTITIONED BY (_p)
                TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true, delta.deletedFileRetentionDuration = 'interval 0 hours')
                AS SELECT id, element_at(array('a b', 'c:d', '50%'), CAST(id % 3 + 1 AS int)) _p FROM range(0, 30, 1, 1)
                """);
        table.trino("INSERT INTO {table} VALUES (30, 'a b'), (31, 'c:d'), (32, '50%')");
        table.spark("DELETE FROM {table} WHERE id < 3");
        table.trino("UPDATE {table} SET id = -id WHERE id = 4");
        table.optimize("WHERE _p = 'a b'");
        Rows rows = table.agreedRows();
        Table twin = Table.copyOf(table.path(), "vacuumed_by_spark");
        List<String> before = table.storedFiles();

        assertThatThrownBy(() -> table.trino("CALL system.vacuum('product', 'vacuumed', '0s')")).hasMessageContaining("shorter than the minimum of 7.00d");
        table.trino("CALL system.vacuum('product', 'vacuumed')");
        assertThat(table.storedFiles()).isEqualTo(before);

        table.trino("SET SESSION lake.vacuum_min_retention = '0s'");
        long planned = table.trino("SELECT count(*) FROM TABLE(system.vacuum_plan('product', 'vacuumed')) WHERE path NOT LIKE '%.crc'").onlyLong();
        table.trino("CALL system.vacuum('product', 'vacuumed')");
        twin.spark("VACUUM {table}");
        assertThat(table.storedFiles()).isEqualTo(twin.storedFiles()).hasSize(before.size() - (int) planned).hasSizeLessThan(before.size()).anyMatch(file -> file.endsWith(".bin"));
        table.assertRows(rows);
        assertThat(table.spark("DESCRIBE HISTORY {table} LIMIT 2").column("operation")).containsExactly("VACUUM END", "VACUUM START");
    }

    @Test
    void testStreamGoesOnAfterVacuum()
    {
        Table table = new Table("streamed_past_vacuum");
        Path sink = Lake.DIRECTORY.resolve("vacuum-sink");
        table.trino("CREATE TABLE {table} AS SELECT 1 id");
        table.trino("INSERT INTO {table} VALUES (2)");
        Lake.SPARK.stream(table.path(), sink);

        table.trino("CALL system.optimize('product', 'streamed_past_vacuum')");
        table.trino("SET SESSION lake.vacuum_min_retention = '0s'");
        table.trino("CALL system.vacuum('product', 'streamed_past_vacuum', '0s')");
        assertThat(table.lastCommitInfo().required("operationMetrics").required("numDeletedFiles").asLong()).isEqualTo(2);
        table.trino("INSERT INTO {table} VALUES (3)");
        assertThat(Lake.SPARK.stream(table.path(), sink).column("id")).containsExactlyInAnyOrder("1", "2", "3");
    }

    private static void assertSameColumns(Rows ours, Rows sparks, String sparkNames)
    {
        for (String name : sparkNames.split(" ")) {
            assertThat(ours.column(CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, name))).as(name).isEqualTo(sparks.column(name));
        }
    }
}
