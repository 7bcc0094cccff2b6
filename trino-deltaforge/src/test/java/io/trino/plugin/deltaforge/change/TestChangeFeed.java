package io.trino.plugin.deltaforge.change;

import io.trino.metadata.QualifiedObjectName;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.spi.security.ViewExpression;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;

final class TestChangeFeed
        extends AbstractChangeTest
{
    private static final String FEED = "change_data_feed_enabled = true";

    @Test
    void testEveryKindOfChange()
    {
        for (String properties : List.of(
                "clustered_by = ARRAY['id']",
                "deletion_vectors_enabled = true, column_mapping_mode = 'ID', row_tracking_enabled = true",
                "partitioned_by = ARRAY['p'], column_mapping_mode = 'NAME'")) {
            assertUpdate("CREATE TABLE fed WITH (%s, %s) AS SELECT id, VARCHAR 'a b' p FROM UNNEST(sequence(1, 5)) t(id)".formatted(FEED, properties), 5);
            assertUpdate("DELETE FROM fed WHERE id = 1", 1);
            assertUpdate("UPDATE fed SET p = NULL WHERE id = 2", 1);
            assertUpdate("MERGE INTO fed t USING (VALUES 3, 4, 6) s(id) ON t.id = s.id WHEN MATCHED AND t.id = 3 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 40 WHEN NOT MATCHED THEN INSERT VALUES (6, 'c')", 3);
            assertUpdate("MERGE INTO fed t USING (VALUES 5, 7) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (7, 'c')", 2);
            assertUpdate("CALL system.optimize('test', 'fed', 'full')");
            assertUpdate("TRUNCATE TABLE fed");
            assertQuery("SELECT id, p, _change_type, least(_commit_version, 5) FROM TABLE(system.table_changes('test', 'fed'))",
                    """
                    VALUES
                        (1, 'a b', 'insert', 0), (2, 'a b', 'insert', 0), (3, 'a b', 'insert', 0), (4, 'a b', 'insert', 0), (5, 'a b', 'insert', 0),
                        (1, 'a b', 'delete', 1),
                        (2, 'a b', 'update_preimage', 2), (2, NULL, 'update_postimage', 2),
                        (3, 'a b', 'delete', 3), (4, 'a b', 'update_preimage', 3), (40, 'a b', 'update_postimage', 3), (6, 'c', 'insert', 3),
                        (5, 'a b', 'delete', 4), (7, 'c', 'insert', 4),
                        (2, NULL, 'delete', 5), (40, 'a b', 'delete', 5), (6, 'c', 'delete', 5), (7, 'c', 'delete', 5)
                    """);
            assertQuery("SELECT count(*) FROM TABLE(system.table_changes('test', 'fed')) JOIN \"fed$history\" ON version = _commit_version AND timestamp = _commit_timestamp", "VALUES 18");
            assertUpdate("DROP TABLE fed");
        }
    }

    @Test
    void testDeletionVectorsNeedNoChangeFiles()
    {
        createHundreds("marked", FEED + ", deletion_vectors_enabled = true");
        assertUpdate("DELETE FROM marked WHERE id = 1", 1);
        assertUpdate("DELETE FROM marked WHERE id IN (2, 102)", 2);
        assertThat(files("marked")).noneMatch(file -> file.startsWith("_change_data"));
        assertQuery("SELECT id, _change_type FROM TABLE(system.table_changes(schema_name => 'TEST', table_name => 'Marked', since_version => 5))", "VALUES (2, 'delete'), (102, 'delete')");
        assertQueryReturnsEmptyResult("SELECT * FROM TABLE(system.table_changes('test', 'marked', 6))");
    }

    @Test
    void testColumnsAreThoseOfToday()
    {
        assertUpdate("CREATE TABLE renamed WITH (%s, column_mapping_mode = 'NAME') AS SELECT 1 a, 2 b".formatted(FEED), 1);
        assertUpdate("ALTER TABLE renamed RENAME COLUMN a TO c");
        assertUpdate("ALTER TABLE renamed DROP COLUMN b");
        assertUpdate("ALTER TABLE renamed ADD COLUMN b varchar");
        assertUpdate("UPDATE renamed SET b = 'x'", 1);
        assertQuery("SELECT c, b, _change_type FROM TABLE(system.table_changes('test', 'renamed'))", "VALUES (1, NULL, 'insert'), (1, NULL, 'update_preimage'), (1, 'x', 'update_postimage')");
    }

    @Test
    void testRemovalWithoutItsNullPartitionValue()
    {
        assertUpdate("CREATE TABLE sparse WITH (%s, partitioned_by = ARRAY['p']) AS SELECT 1 id, CAST(NULL AS varchar) p".formatted(FEED), 1);
        assertUpdate("TRUNCATE TABLE sparse");
        TableDirectories.copyAsAnotherEngine(directory("sparse"), directory("sparser"), line -> line.startsWith("{\"remove\"") ? line.replace("{\"p\":null}", "{}") : line);
        assertThat(committed("sparser", "remove").getFirst().get("partitionValues")).isEmpty();
        assertQuery("SELECT id, p, _change_type FROM TABLE(system.table_changes('test', 'sparser', 0))", "VALUES (1, NULL, 'delete')");
    }

    @Test
    void testRowsOfReplacedColumnsAreNotShownAsNulls()
    {
        assertUpdate("CREATE TABLE reborn WITH (%s, column_mapping_mode = 'NAME') AS SELECT 1 id".formatted(FEED), 1);
        assertUpdate("TRUNCATE TABLE reborn");
        assertUpdate("CREATE OR REPLACE TABLE reborn WITH (column_mapping_mode = 'NAME') AS SELECT 2 id", 1);
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'reborn', 0))", "Cannot read the changes of version 1 .* none of its present columns then.*");
        assertQuery("SELECT id, _change_type FROM TABLE(system.table_changes('test', 'reborn', 1))", "VALUES (2, 'insert')");
    }

    @Test
    void testGapsAreRefused()
            throws IOException
    {
        createHundreds("gaps", "checkpoint_interval = 6");
        assertQuery("SELECT count(*) FROM TABLE(system.table_changes('test', 'gaps'))", "VALUES 400");
        assertUpdate("UPDATE gaps SET v = 0 WHERE id = 1", 1);
        assertUpdate("ALTER TABLE gaps SET PROPERTIES " + FEED);
        assertUpdate("UPDATE gaps SET v = 0 WHERE id = 2", 1);
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'gaps', 4))", "Cannot read the changes of version 5 .* while change_data_feed_enabled was off. Use a since_version of at least 5.");

        for (String older : commits("gaps").subList(0, 6)) {
            Files.delete(directory("gaps").resolve("_delta_log").resolve(older));
        }
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'gaps'))", "Cannot read the changes of version 5 .*: the log no longer has it. Use a since_version of at least 5.");
        assertQuery("SELECT v FROM TABLE(system.table_changes('test', 'gaps', 5))", "VALUES 2, 0");
    }

    @Test
    void testBadArguments()
    {
        assertUpdate("CREATE TABLE few AS SELECT 1 id", 1);
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'few', 1))", "since_version is 1, and table test.few has the versions 0 to 0.*");
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'few', -1))", "since_version is -1, .*");
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', 'none'))", ".*'test.none' not found");
        assertQueryFails("SELECT * FROM TABLE(system.table_changes('test', NULL))", "schema_name and table_name must name a table.*");
    }

    @Test
    void testRights()
    {
        assertUpdate("CREATE TABLE secret AS SELECT 1 id, 2 pay", 1);
        String feed = "SELECT id FROM TABLE(system.table_changes('test', 'secret'))";
        assertAccessDenied(feed, "Cannot select from columns .*", privilege("secret.pay", SELECT_COLUMN));

        QualifiedObjectName table = new QualifiedObjectName("lake", "test", "secret");
        try {
            getQueryRunner().getAccessControl().rowFilter(table, getSession().getUser(), ViewExpression.builder().expression("id > 1").build());
            assertQueryFails(feed, "Access Denied: .* through a row filter.*");
            getQueryRunner().getAccessControl().reset();
            getQueryRunner().getAccessControl().columnMask(table, "pay", getSession().getUser(), ViewExpression.builder().expression("NULL").build());
            assertQueryFails(feed, "Access Denied: .* through a column mask.*");
        }
        finally {
            getQueryRunner().getAccessControl().reset();
        }
    }
}
