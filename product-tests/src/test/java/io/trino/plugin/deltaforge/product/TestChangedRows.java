package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * DELETE, UPDATE and MERGE on what only Spark can make.
 */
final class TestChangedRows
{
    @Test
    void testVariantsKeepTheirTypes()
    {
        Table table = new Table("changed_variants");
        table.spark("CREATE TABLE {table} USING delta AS SELECT id, CAST(DATE '2024-01-31' AS variant) a, array(CAST(X'01' AS variant)) b, 0 n FROM range(0, 4, 1, 1)");
        table.trino("UPDATE {table} SET n = 1 WHERE id = 1");
        table.trino(
                """
                MERGE INTO {table} t USING (VALUES 2, 3, 4) s(id) ON t.id = s.id
                WHEN MATCHED AND s.id = 2 THEN UPDATE SET a = JSON 'true'
                WHEN MATCHED THEN UPDATE SET b = ARRAY[JSON '"x"']
                WHEN NOT MATCHED THEN INSERT VALUES (4, JSON 'false', ARRAY[JSON 'true'], 0)
                """);
        assertThat(table.spark("SELECT concat_ws(' ', id, schema_of_variant(a), schema_of_variant(b[0]), n) row FROM {table}").column("row"))
                .containsExactlyInAnyOrder("0 DATE BINARY 0", "1 DATE BINARY 1", "2 BOOLEAN BINARY 0", "3 DATE STRING 0", "4 BOOLEAN BOOLEAN 0");
    }

    @Test
    void testRules()
    {
        Table table = new Table("changed_under_rules");
        table.spark("CREATE TABLE {table} (id bigint GENERATED ALWAYS AS IDENTITY, n int, twice int GENERATED ALWAYS AS (n * 2)) USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true)");
        table.spark("ALTER TABLE {table} ADD CONSTRAINT small CHECK (n < 100)");
        table.trino("INSERT INTO {table} (n) VALUES (1), (2)");
        table.trino("MERGE INTO {table} t USING (VALUES 2, 3) s(n) ON t.n = s.n WHEN MATCHED THEN UPDATE SET n = 20 WHEN NOT MATCHED THEN INSERT (n) VALUES (s.n)");
        assertThat(table.spark("SELECT twice FROM table_changes_by_path('%s', 3)".formatted(table.path())).column("twice")).containsExactlyInAnyOrder("4", "40", "6");
        assertThatThrownBy(() -> table.trino("UPDATE {table} SET n = 100")).hasMessageContaining("the CHECK constraint small");
        assertThatThrownBy(() -> table.trino("UPDATE {table} SET id = 7")).hasMessageContaining("Cannot update column id");
        table.spark("INSERT INTO {table} (n) VALUES (4)");
        assertThat(table.agreedRows().column("id")).hasSize(4).doesNotHaveDuplicates();

        table.spark("ALTER TABLE {table} ADD CONSTRAINT opaque CHECK (xxhash64(n) <> 0)");
        assertThatThrownBy(() -> table.trino("UPDATE {table} SET n = 5")).hasMessageContaining("xxhash64");
        assertThatThrownBy(() -> table.trino("MERGE INTO {table} t USING (VALUES 9) s(n) ON t.n = s.n WHEN NOT MATCHED THEN INSERT (n) VALUES (9)")).hasMessageContaining("xxhash64");
        table.trino("DELETE FROM {table} WHERE n = 1");
        assertThat(table.agreedRows().column("twice")).containsExactlyInAnyOrder("40", "6", "8");
    }

    @Test
    void testFeedOfRestore()
    {
        Table table = new Table("restored");
        table.trino("CREATE TABLE {table} WITH (change_data_feed_enabled = true, deletion_vectors_enabled = true) AS SELECT * FROM UNNEST(sequence(1, 5)) t(id)");
        table.trino("DELETE FROM {table} WHERE id = 1");
        table.trino("DELETE FROM {table} WHERE id = 2");
        table.spark("RESTORE {table} TO VERSION AS OF 1");
        Rows changes = table.trino("SELECT * FROM TABLE(system.table_changes('%s', 'restored', 0))".formatted(Lake.SCHEMA));
        changes.assertSameAs(table.spark("SELECT * FROM table_changes_by_path('%s', 1)".formatted(table.path())), "Changes");
        assertThat(changes.column("_change_type")).containsExactlyInAnyOrder("delete", "delete", "insert");

        table.spark("REPLACE TABLE {table} USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT 'one' id");
        assertThatThrownBy(() -> table.trino("SELECT * FROM TABLE(system.table_changes('%s', 'restored', 3))".formatted(Lake.SCHEMA))).hasMessageContaining("it replaced the table with one of other columns");
    }
}
