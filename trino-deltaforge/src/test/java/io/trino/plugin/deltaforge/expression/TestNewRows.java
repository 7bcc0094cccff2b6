package io.trino.plugin.deltaforge.expression;

import io.trino.Session;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;

final class TestNewRows
        extends AbstractTestQueryFramework
{
    private static final DeltaField N = DeltaField.of("n", INTEGER);

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().setWorkerCount(1).build();
    }

    @Test
    void testCheckConstraint()
    {
        create("checked", Map.of("delta.constraints.positive", "n > 0 AND `a name` != \"x\"", "delta.columnMapping.mode", "name"), N, DeltaField.of("a name", STRING));
        assertUpdate("INSERT INTO checked VALUES (1, 'a')", 1);
        List<String> files = files(directory("checked"));

        assertQueryFails("INSERT INTO checked VALUES (2, 'b'), (0, 'c')", "\\QCannot write the rows: the CHECK constraint positive (n > 0 AND `a name` != \"x\") does not hold for the row with n = 0, a name = 'c'");
        assertQueryFails("INSERT INTO checked (n) VALUES 2", ".* for the row with n = 2, a name = NULL");
        assertThat(files(directory("checked"))).isEqualTo(files);
    }

    @Test
    void testRulesOfStructFields()
    {
        DeltaStruct struct = new DeltaStruct(List.of(
                text(N, TableRules.INVARIANT, "{\"expression\":{\"expression\":\"s.n < 10\"}}"),
                text(DeltaField.of("code", STRING), "__CHAR_VARCHAR_TYPE_STRING", "varchar(2)"),
                DeltaField.of("needed", INTEGER).withNullable(false)));
        create("nested", Map.of(), DeltaField.of("s", struct), N);
        assertUpdate("INSERT INTO nested VALUES (ROW(9, 'é😀', 1), 1), (ROW(1, NULL, 1), 2)", 2);
        assertQueryFails("INSERT INTO nested VALUES (ROW(10, 'a', 1), 1)", ".*the invariant of s.n \\(s.n < 10\\) does not hold for the row with s.n = 10");
        assertQueryFails("INSERT INTO nested VALUES (NULL, 1)", ".*the invariant of s.n .* s.n = NULL");
        assertQueryFails("INSERT INTO nested VALUES (ROW(1, 'abc', 1), 1)", ".*the type varchar\\(2\\) of s.code .* s.code = 'abc'");
        assertQueryFails("INSERT INTO nested VALUES (ROW(1, 'a', NULL), 1)", "NULL value not allowed for NOT NULL column: s.needed");
    }

    @Test
    void testGeneratedColumns()
    {
        create("generated", Map.of(), text(DeltaField.of("twice", INTEGER), TableRules.GENERATION_EXPRESSION, "n * 2").withNullable(false), N);
        assertUpdate("ALTER TABLE generated SET PROPERTIES clustered_by = ARRAY['twice']");
        assertUpdate("INSERT INTO generated (n) VALUES 1", 1);
        assertUpdate("INSERT INTO generated VALUES (4, 2), (NULL, 3)", 2);
        assertQuery("SELECT * FROM generated WHERE twice > 0", "VALUES (2, 1), (4, 2), (6, 3)");

        assertQueryFails("INSERT INTO generated VALUES (5, 2)", "Cannot insert 5 into column twice: .* \\(n \\* 2\\) gives 4 for the row with n = 2. Leave the column out.");
        assertQueryFails("INSERT INTO generated VALUES (NULL, NULL)", "NULL value not allowed for NOT NULL column: twice");
        assertQueryFails("INSERT INTO generated (n) VALUES 2000000000", "Cannot evaluate .* for the row with n = 2000000000: 4000000000 is out of range for integer");
        assertQueryFails("ALTER TABLE generated ALTER COLUMN twice SET DEFAULT 1", "Column twice cannot have a default.*");
    }

    @Test
    void testIdentityColumns()
    {
        create("numbered", Map.of(), identity("id", 1, 1, false), identity("down", -10, -5, true), N);
        assertUpdate("INSERT INTO numbered (n) VALUES 1, 2", 2);
        assertUpdate("INSERT INTO numbered (down, n) VALUES (7, 3)", 1);
        assertQuery("SELECT down, n FROM numbered WHERE n = 3", "VALUES (7, 3)");
        assertQuery("SELECT count(DISTINCT id), count(DISTINCT down), count_if(down <= -10 AND down % 5 = 0) FROM numbered", "VALUES (3, 3, 2)");
        assertQueryFails("INSERT INTO numbered VALUES (100, 1, 1)", "Cannot insert 100 into column id: it is GENERATED ALWAYS AS IDENTITY.*");

        create("exhausted", Map.of(), identity("id", Long.MAX_VALUE, 1, false), N);
        assertQueryFails("INSERT INTO exhausted (n) VALUES 1, 2", "Identity column id has run out of bigint values.*");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testUpdateAndMerge(boolean deletionVectors)
    {
        String table = "changed_" + deletionVectors;
        create(table,
                Map.of("delta.constraints.small", "twice < 100 AND c > 0", "delta.enableChangeDataFeed", "true", "delta.enableDeletionVectors", Boolean.toString(deletionVectors)),
                identity("id", 1, 1, false),
                N,
                text(DeltaField.of("twice", INTEGER), TableRules.GENERATION_EXPRESSION, "n * 2").withNullable(false),
                text(DeltaField.of("c", INTEGER), ColumnDefaults.KEY, "7"));
        assertUpdate("INSERT INTO %s (n) VALUES 1, 2".formatted(table), 2);
        Object id = computeScalar("SELECT id FROM %s WHERE n = 1".formatted(table));
        assertUpdate("UPDATE %s SET n = 10 WHERE n = 1".formatted(table), 1);
        String merge = "MERGE INTO " + table + " t USING (VALUES %s) s(n) ON t.n = s.n WHEN MATCHED THEN UPDATE SET n = 20 WHEN NOT MATCHED THEN INSERT (n) VALUES (s.n)";
        assertUpdate(merge.formatted("2, 3"), 2);
        assertUpdate("INSERT INTO %s (n) VALUES 4".formatted(table), 1);

        assertQueryFails("UPDATE %s SET n = 50".formatted(table), ".*CHECK constraint small .* does not hold for an updated row");
        assertQueryFails(merge.formatted("60"), ".*CHECK constraint small .* twice = 120, c = 7");
        assertQueryFails("UPDATE %s SET twice = 1".formatted(table), "Cannot update column twice: .*");
        assertQueryFails("UPDATE %s SET id = 1".formatted(table), "Cannot update column id: .*");

        assertQuery("SELECT n, twice, c FROM " + table, "VALUES (10, 20, 7), (20, 40, 7), (3, 6, 7), (4, 8, 7)");
        assertQuery("SELECT count(DISTINCT id), max(if(n = 10, id)) FROM " + table, "VALUES (4, %s)".formatted(id));
        assertQuery(
                "SELECT twice, id IS NULL FROM TABLE(system.table_changes('test', '%s', 1)) WHERE _change_type <> 'update_preimage'".formatted(table),
                "VALUES (20, false), (40, false), (6, false), (8, false)");
    }

    @Test
    void testColumnOfAnExpressionStays()
    {
        create("kept", Map.of("delta.constraints.positive", "N > 0", "delta.columnMapping.mode", "name", "delta.enableTypeWidening", "true"), N, DeltaField.of("other", INTEGER));
        for (String change : List.of("DROP COLUMN n", "RENAME COLUMN n TO m", "ALTER COLUMN n SET DATA TYPE bigint")) {
            assertQueryFails("ALTER TABLE kept " + change, "Cannot drop, rename or retype n: the CHECK constraint positive \\(N > 0\\) uses it.*");
        }
        assertUpdate("ALTER TABLE kept DROP COLUMN other");
        assertUpdate("CREATE OR REPLACE TABLE kept AS SELECT -1 n", 1);
    }

    @Test
    void testIdentityValuesOfManySinksAreDistinct()
    {
        create("spread", Map.of(), identity("id", 1, 1, false), N);
        Session manySinks = Session.builder(getSession())
                .setSystemProperty("scale_writers", "false")
                .setSystemProperty("task_min_writer_count", "4")
                .build();
        for (int insert = 0; insert < 2; insert++) {
            assertUpdate(manySinks, "INSERT INTO spread (n) SELECT linenumber FROM tpch.tiny.lineitem", 60175);
        }
        assertQuery("SELECT count(DISTINCT id), count(DISTINCT \"$path\") > 4, min(id) FROM spread", "VALUES (120350, true, 1)");
    }

    @Test
    void testUnknownExpressionStopsOnlyNewRows()
    {
        assertUpdate("CREATE TABLE plain AS SELECT 1 n", 1);
        assertUpdate("INSERT INTO plain VALUES 2, 5", 2);
        copyAsAnotherEngine(directory("plain"), directory("exotic"), line -> line
                .replace("\"minWriterVersion\":2", "\"minWriterVersion\":3")
                .replace("\"configuration\":{", "\"configuration\":{\"delta.constraints.odd\":\"xxhash64(n) != 0\""));

        assertQueryFails("INSERT INTO exotic VALUES 3", ".*cannot evaluate the CHECK constraint odd \\(xxhash64\\(n\\) != 0\\), because the function xxhash64 is not supported.*");
        assertQueryFails("UPDATE exotic SET n = 3", ".*xxhash64\\(n\\) != 0.*");
        assertQueryFails("MERGE INTO exotic USING (VALUES 3) s(k) ON n = k WHEN NOT MATCHED THEN INSERT VALUES (k)", ".*xxhash64\\(n\\) != 0.*");
        assertUpdate("DELETE FROM exotic WHERE n % 5 = 0", 1);
        getQueryRunner().execute("ALTER TABLE exotic EXECUTE optimize");
        assertQuery("SELECT sum(n), count(DISTINCT \"$path\") FROM exotic", "VALUES (3, 1)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock =
            """
            tinyint                     | -128
            bigint                      | -9223372036854775808
            boolean                     | true
            real                        | 0.1
            double                      | DOUBLE '-Infinity'
            double                      | 1e-300
            decimal(38,10)              | -1.5
            varchar                     | 'it''s \\ "é" now()'
            varbinary                   | X'00ff'
            date                        | DATE '0001-01-01'
            timestamp(6)                | TIMESTAMP '2024-01-01 01:02:03.000004'
            timestamp(6) with time zone | TIMESTAMP '2024-01-01 01:02:03.5 Europe/Paris'
            timestamp(6) with time zone | TIMESTAMP '2024-01-01 01:02:03'
            array(integer)              | NULL
            """)
    void testDefaultKeepsItsValue(String type, String literal)
    {
        String table = "default_" + randomNameSuffix();
        assertUpdate("CREATE TABLE %s (n integer, c %s DEFAULT %s)".formatted(table, type, literal));
        assertUpdate("INSERT INTO %s (n) VALUES 1".formatted(table), 1);
        assertThat(computeScalar("SELECT c IS NOT DISTINCT FROM CAST(%s AS %s) FROM %s".formatted(literal, type, table))).isEqualTo(true);
    }

    @Test
    void testSetAndDropDefault()
    {
        assertUpdate("CREATE TABLE changing AS SELECT 1 n, CAST(NULL AS integer) c", 1);
        assertUpdate("ALTER TABLE changing ALTER COLUMN c SET DEFAULT 7");
        assertThat((String) computeScalar("SHOW CREATE TABLE changing")).contains("c integer DEFAULT 7");
        assertUpdate("INSERT INTO changing (n) VALUES 2", 1);
        assertUpdate("INSERT INTO changing VALUES (3, NULL)", 1);
        assertUpdate("ALTER TABLE changing ALTER COLUMN c DROP DEFAULT");
        assertUpdate("INSERT INTO changing (n) VALUES 4", 1);
        assertQuery("SELECT * FROM changing", "VALUES (1, NULL), (2, 7), (3, NULL), (4, NULL)");
        assertQueryFails("ALTER TABLE changing ALTER COLUMN c SET DEFAULT 1.5", "Cannot make DECIMAL '1.5' the default of column c: .*");
    }

    @Test
    void testDefaultsThatAreNoLiterals()
    {
        create("expressions",
                Map.of(),
                text(N, ColumnDefaults.KEY, "6 * 7"),
                text(DeltaField.of("at", TIMESTAMP), ColumnDefaults.KEY, "current_timestamp()"),
                text(DeltaField.of("key", STRING), ColumnDefaults.KEY, "concat('k', uuid())"));
        assertUpdate("CREATE TABLE alike (LIKE expressions)");
        for (String table : List.of("expressions", "alike")) {
            assertThat((String) computeScalar("SHOW CREATE TABLE " + table)).contains("DEFAULT 42", "DEFAULT spark_sql('current_timestamp()')", "DEFAULT spark_sql('concat(''k'', uuid())')");
            assertUpdate("INSERT INTO %s (key) SELECT to_iso8601(current_timestamp)".formatted(table), 1);
            assertQuery("SELECT n, abs(date_diff('millisecond', at, from_iso8601_timestamp(key))) <= 1 FROM " + table, "VALUES (42, true)");
            assertQueryFails("INSERT INTO %s (n) VALUES 1".formatted(table), "Cannot insert a row without a value for key: .*\\(concat\\('k', uuid\\(\\)\\)\\).*");
        }
    }

    private static DeltaField text(DeltaField field, String key, String text)
    {
        return field.withMetadataText(key, Optional.of(text));
    }

    private static DeltaField identity(String name, long start, long step, boolean explicit)
    {
        return DeltaField.of(name, LONG)
                .withNullable(false)
                .withMetadata("delta.identity.start", Optional.of(Long.toString(start)))
                .withMetadata("delta.identity.step", Optional.of(Long.toString(step)))
                .withMetadata("delta.identity.allowExplicitInsert", Optional.of(Boolean.toString(explicit)));
    }

    /**
     * Trino's SQL cannot declare these rules.
     */
    private void create(String table, Map<String, String> configuration, DeltaField... columns)
    {
        TableDefinition definition = TableDefinition.create(new DeltaStruct(List.of(columns)), List.of(), configuration, Optional.empty());
        try {
            Path log = Files.createDirectories(directory(table).resolve("_delta_log"));
            Files.write(log.resolve("%020d.json".formatted(0)), ActionJson.write(List.of(definition.protocol(), definition.metadata())));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
