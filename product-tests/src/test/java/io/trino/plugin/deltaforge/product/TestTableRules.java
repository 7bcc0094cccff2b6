package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Rules that one engine declares and the other must follow.
 */
final class TestTableRules
{
    @Test
    void testRulesFromSpark()
    {
        Table table = new Table("spark_rules");
        table.spark(
                """
                CREATE TABLE {table} (
                    id bigint GENERATED ALWAYS AS IDENTITY (START WITH 100 INCREMENT BY -3),
                    n int NOT NULL,
                    code varchar(2),
                    at timestamp DEFAULT current_timestamp(),
                    day date GENERATED ALWAYS AS (CAST(at AS date)))
                USING delta CLUSTER BY (day) TBLPROPERTIES (delta.feature.allowColumnDefaults = 'supported')
                """);
        table.spark("ALTER TABLE {table} ADD CONSTRAINT sane CHECK (n>=-1.5 AND `code` NOT IN ('x', \"y\"))");

        for (int round = 0; round < 2; round++) {
            table.trino("INSERT INTO {table} (n, code) VALUES (1, 'a'), (-1, 'b')");
            table.spark("INSERT INTO {table} (n, code) VALUES (2, 'c'), (3, 'd')");
        }
        table.trino(
                """
                MERGE INTO {table} t USING (VALUES 1, 4) s(n) ON t.n = s.n
                WHEN MATCHED THEN UPDATE SET at = TIMESTAMP '2020-01-01 01:00:00 +02:00'
                WHEN NOT MATCHED THEN INSERT (n, code) VALUES (s.n, 'e')
                """);
        table.spark("INSERT INTO {table} (n, code) VALUES (5, 'f')");
        assertThat(table.agreed("SELECT id FROM {table} WHERE id <= 100 AND (100 - id) % 3 = 0 AND day = CAST(at AS date)").column("id")).hasSize(10).doesNotHaveDuplicates();

        assertThatThrownBy(() -> table.trino("INSERT INTO {table} (n, code) VALUES (-2, 'a')")).hasMessageContaining("CHECK constraint sane");
        assertThatThrownBy(() -> table.trino("INSERT INTO {table} (n, code) VALUES (1, 'y')")).hasMessageContaining("CHECK constraint sane");
        assertThatThrownBy(() -> table.trino("INSERT INTO {table} (n, code) VALUES (1, 'abc')")).hasMessageContaining("varchar(2)");
        assertThatThrownBy(() -> table.trino("INSERT INTO {table} (code) VALUES 'a'")).hasMessageContaining("NOT NULL column: n");
    }

    @Test
    void testDefaultsFromTrino()
    {
        Table table = new Table("trino_defaults");
        table.trino(
                """
                CREATE TABLE {table} (
                    id integer,
                    y tinyint DEFAULT -128,
                    l bigint DEFAULT -9223372036854775808,
                    f real DEFAULT 0.1,
                    d double DEFAULT DOUBLE 'NaN',
                    m decimal(38,10) DEFAULT -0.0000000001,
                    s varchar DEFAULT 'it''s \\n "é"',
                    x varbinary DEFAULT X'00ff',
                    dt date DEFAULT DATE '0001-01-01',
                    ntz timestamp(6) DEFAULT TIMESTAMP '2024-03-31 02:30:00.000001',
                    ts timestamp(6) with time zone DEFAULT TIMESTAMP '2024-01-01 00:00:00.5 +02:00',
                    b boolean)
                """);
        table.trino("ALTER TABLE {table} ALTER COLUMN b SET DEFAULT true");
        table.trino("INSERT INTO {table} (id) VALUES 1");
        table.spark("INSERT INTO {table} (id) VALUES (1)");

        Rows rows = table.agreedRows();
        assertThat(rows.values()).hasSize(2);
        assertThat(rows.values().getFirst()).doesNotContainNull().isEqualTo(rows.values().getLast());
    }
}
