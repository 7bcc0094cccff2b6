package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Writes and rewrites on tables with the features that other engines turn on.
 */
final class TestTableFeatures
{
    private static final String ROW_IDS = "SELECT id, _metadata.row_id, _metadata.row_commit_version FROM {table}";

    @Test
    void testDatabricksDefaults()
            throws IOException
    {
        Table table = new Table("databricks_defaults");
        table.spark(
                """
                CREATE TABLE {table} USING delta CLUSTER BY (k, s.a)
                TBLPROPERTIES (
                    delta.enableDeletionVectors = true,
                    delta.enableRowTracking = true,
                    delta.enableInCommitTimestamps = true,
                    delta.columnMapping.mode = 'name',
                    delta.checkpointPolicy = 'v2',
                    delta.checkpointInterval = 2,
                    delta.checkpoint.writeStatsAsJson = false,
                    delta.checkpoint.writeStatsAsStruct = true)
                AS SELECT id, id % 7 k, named_struct('a', -id) s FROM range(100)
                """);
        table.spark("DELETE FROM {table} WHERE id % 10 = 3");
        table.spark("UPDATE {table} SET k = 100 WHERE id = 55");
        table.trino("INSERT INTO {table} VALUES (100, 1, ROW(1)), (101, NULL, NULL)");
        Rows rows = table.agreedRows();
        Rows rowIds = table.spark(ROW_IDS);
        assertThat(rowIds.column("row_id")).hasSize(92).doesNotContainNull().doesNotHaveDuplicates();

        assertThat(table.optimize().metric("removed_deletion_vectors_count")).isEqualTo(2);
        assertThat(table.lastCommitInfo().hasNonNull("inCommitTimestamp")).isTrue();
        table.spark(ROW_IDS).assertSameAs(rowIds, "row ids after EXECUTE");

        // The second rewrite starts from ids that are stored in the files
        table.clusterBy(List.of("id"));
        long version = table.log().version();
        table.trino("CALL system.optimize('product', 'databricks_defaults')");
        assertThat(table.log().version()).isEqualTo(version + 1);

        Table copy = table.fromOurCheckpoint();
        copy.assertRows(rows);
        copy.spark(ROW_IDS).assertSameAs(rowIds, "row ids after CALL");
        copy.spark("INSERT INTO {table} VALUES (102, 2, NULL)");
        assertThat(copy.spark(ROW_IDS).column("row_id")).hasSize(93).doesNotHaveDuplicates();
    }

    /**
     * Writer version 6 without column mapping is how Databricks writes identity columns, and other writers leave out timestampNtz.
     */
    @Test
    void testProtocolOfAnotherWriterIsRaised()
            throws IOException
    {
        Table made = new Table("protocol_made");
        made.trino("CREATE TABLE {table} AS SELECT 1 a, TIMESTAMP '2024-01-01 00:00:00' t");
        Table table = Table.copyOf(made.path(), "protocol_raised");
        Path commit = table.log().file(0, "json");
        Files.writeString(commit, Files.readString(commit).replaceFirst("\\{\"minReaderVersion[^}]*", "{\"minReaderVersion\":1,\"minWriterVersion\":6"));

        table.trino("ALTER TABLE {table} SET PROPERTIES column_mapping_mode = 'NAME'");
        assertThat(table.log().actions(1, "protocol")).singleElement().hasToString("{\"minReaderVersion\":2,\"minWriterVersion\":6}");
        table.trino("ALTER TABLE {table} RENAME COLUMN a TO b");
        table.clusterBy(List.of("b"));
        assertThat(table.agreedRows().column("b")).containsExactly("1");
    }

    @Test
    void testRenamedKey()
    {
        Table table = new Table("renamed_key");
        table.spark("CREATE TABLE {table} USING delta CLUSTER BY (a) TBLPROPERTIES (delta.columnMapping.mode = 'name') AS SELECT id % 10 a, id b FROM range(100)");
        table.spark("ALTER TABLE {table} RENAME COLUMN a TO c");
        // The old name now means another column
        table.spark("ALTER TABLE {table} RENAME COLUMN b TO a");
        table.assertKeys(List.of("c"));
        assertSameAfterOptimize(table, "c = 3 AND a > 50", 5);
    }

    @Test
    void testRenamedPartitionColumn()
    {
        Table table = new Table("renamed_partition");
        table.spark("CREATE TABLE {table} USING delta PARTITIONED BY (a) TBLPROPERTIES (delta.columnMapping.mode = 'id') AS SELECT id b, id % 2 a FROM range(100)");
        table.spark("ALTER TABLE {table} RENAME COLUMN a TO c");
        table.trino("INSERT INTO {table} VALUES (101, 1)");
        assertSameAfterOptimize(table, "c = 1 AND b > 90", 6);
    }

    @Test
    void testPartitionsWrittenByUs()
            throws IOException
    {
        Table table = new Table("partitioned");
        String values =
                """
                SELECT * FROM (VALUES
                    (1, CAST('a b:c%20/+=é' AS varchar), DATE '0001-01-01', TIMESTAMP '2020-01-01 01:02:03.000004 UTC', TIMESTAMP '1969-12-31 23:59:59.999999', DECIMAL '-0.00000001', true, nan()),
                    (2, '..', DATE '2024-02-29', TIMESTAMP '2020-01-01 01:02:03 +02:00', TIMESTAMP '2018-04-01 02:13:55', DECIMAL '10', false, 1e-10),
                    (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL))
                    t(id, text, day, zoned, plain, amount, flag, ratio)
                """;
        table.trino("CREATE TABLE {table} WITH (partitioned_by = ARRAY['text', 'day', 'zoned', 'plain', 'amount', 'flag', 'ratio']) AS " + values);
        table.assertRows(table.trino(values));

        // Spark spells partition values in its own way; they are the same partitions
        table.spark("INSERT INTO {table} SELECT * FROM {table}");
        table.trino("INSERT INTO {table} " + values);
        assertSameAfterOptimize(table, "text = 'a b:c%20/+=é' OR zoned IS NULL", 6);
        table.fromOurCheckpoint().assertRows(table.trino("SELECT t.* FROM (%s) t, UNNEST(sequence(1, 3))".formatted(values)));
    }

    private static void assertSameAfterOptimize(Table table, String filter, int count)
    {
        String query = "SELECT * FROM {table} WHERE " + filter;
        Rows before = table.agreed(query);
        assertThat(before.values()).hasSize(count);
        assertThat(table.optimize().metric("rewritten_data_files_count")).isPositive();
        table.agreed(query).assertSameAs(before, query);
    }
}
