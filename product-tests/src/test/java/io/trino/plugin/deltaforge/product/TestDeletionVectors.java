package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A row that Spark deleted stays deleted, whatever we then do to the table.
 */
final class TestDeletionVectors
{
    @Test
    void testRowLateInLargeFile()
    {
        Table table = create("late_deletion", 200_000);
        assertDeleted(table, 190_000);

        // Once more on our own row groups and pages
        table.clusterBy(List.of("id"));
        table.optimize();
        assertDeleted(table, 195_000);
    }

    @Test
    void testOptimizeAppliesThem()
            throws IOException
    {
        Table table = create("applied_deletion", 3);
        table.trino("INSERT INTO {table} VALUES (3), (4), (5)");
        delete(table, "id IN (1, 4)");
        assertThat(table.optimize().metric("removed_deletion_vectors_count")).isEqualTo(2);
        assertThat(table.fromCommits().agreedRows().column("id")).containsExactlyInAnyOrder("0", "2", "3", "5");
    }

    @Test
    void testLoneFileWithManyDeletedRows()
    {
        Table table = create("lone_file", 1000);
        table.clusterBy(List.of("id"));
        table.optimize();
        delete(table, "id % 2 = 0");
        Rows rows = table.agreedRows();

        assertThat(table.optimize().metric("removed_deletion_vectors_count")).isEqualTo(1);
        assertThat(table.log().liveFiles()).singleElement().matches(file -> !file.hasNonNull("deletionVector"));
        table.assertRows(rows);
    }

    @Test
    void testAddAndRemoveOfOnePathInEitherOrder()
            throws IOException
    {
        Table table = create("reordered_commit", 3);
        delete(table, "id = 1");
        Table addFirst = table.fromCommits();
        Path commit = addFirst.log().file(1, "json");
        Files.write(commit, Files.readAllLines(commit).stream().sorted(comparing(line -> line.startsWith("{\"remove\""))).toList());
        assertThat(addFirst.fromOurCheckpoint().agreedRows().column("id")).containsExactlyInAnyOrder("0", "2");

        Files.write(table.log().file(1, "json"), Files.readAllLines(commit).subList(0, 3).reversed());
        Files.delete(table.log().directory().resolve(".%s.crc".formatted(commit.getFileName())));
        assertThat(table.fromOurCheckpoint().agreedRows().column("id")).containsExactlyInAnyOrder("0", "2");
    }

    @Test
    void testPropertyTurnedOff()
    {
        Table table = create("deletion_turned_off", 3);
        delete(table, "id = 1");
        table.spark("ALTER TABLE {table} SET TBLPROPERTIES (delta.enableDeletionVectors = false)");
        table.trino("INSERT INTO {table} VALUES (3)");
        Rows rows = table.agreedRows();
        assertThat(rows.column("id")).containsExactlyInAnyOrder("0", "2", "3");
        assertThat(table.trino("SELECT count(*) FROM {table}").onlyLong()).isEqualTo(3);

        assertThat(table.optimize().metric("removed_deletion_vectors_count")).isEqualTo(1);
        table.assertRows(rows);
    }

    private static Table create(String name, int rows)
    {
        Table table = new Table(name);
        table.spark("CREATE TABLE {table} USING delta TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id FROM range(0, %s, 1, 1)".formatted(rows));
        return table;
    }

    private static void delete(Table table, String filter)
    {
        table.spark("DELETE FROM {table} WHERE " + filter);
        assertThat(table.log().actions(table.log().version(), "add")).isNotEmpty().allMatch(file -> file.hasNonNull("deletionVector"));
    }

    private static void assertDeleted(Table table, int id)
    {
        delete(table, "id = " + id);
        assertThat(table.trino("SELECT id FROM {table} WHERE id = " + id).values()).isEmpty();
        assertThat(table.agreed("SELECT id FROM {table} WHERE id BETWEEN %s AND %s".formatted(id - 1, id + 1)).column("id"))
                .map(Integer::valueOf)
                .containsExactlyInAnyOrder(id - 1, id + 1);
    }
}
