package io.trino.plugin.deltaforge.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.Session;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ApplicationTransaction;
import io.trino.plugin.deltaforge.log.action.DomainMetadata;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ParquetReaderConfig;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.testing.MaterializedResult;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestRowChanges
        extends AbstractChangeTest
{
    @Test
    void testEmptyPartitionValueIsRefused()
    {
        assertUpdate("CREATE TABLE blank WITH (partitioned_by = ARRAY['p']) AS SELECT 1 n, 'a' p", 1);
        for (String statement : List.of("INSERT INTO blank VALUES (2, 'b'), (3, '')", "UPDATE blank SET p = ''")) {
            assertQueryFails(statement, "A partition value cannot be empty.*");
        }
        assertUpdate("INSERT INTO blank VALUES (4, NULLIF('', ''))", 1);
        assertQuery("SELECT * FROM blank", "VALUES (1, 'a'), (4, NULL)");
    }

    @Test
    void testNamesThatDifferInADot()
    {
        assertUpdate("CREATE TABLE turkish WITH (partitioned_by = ARRAY['kır']) AS SELECT 1 kir, 2 \"kır\", CAST(ROW(3) AS row(\"İl\" integer)) r", 1);
        assertQuery("SELECT a, b, c[1], path LIKE '%=2/%' FROM (SELECT *, \"$path\" FROM turkish) t(a, b, c, path)", "VALUES (1, 2, 3, true)");
    }

    @Test
    void testDeepestType()
    {
        String value = Stream.iterate("n", "ARRAY[%s]"::formatted).skip(Limits.TYPE_DEPTH).findFirst().orElseThrow();
        assertUpdate("CREATE TABLE deep WITH (checkpoint_interval = 1) AS SELECT n, %s c FROM (VALUES 1, 2) t(n)".formatted(value), 2);
        assertUpdate("DELETE FROM deep WHERE n = 1", 1);
        assertQuery("SELECT c%s FROM deep".formatted("[1]".repeat(Limits.TYPE_DEPTH)), "VALUES 2");
        assertQueryFails("CREATE TABLE deeper AS SELECT ARRAY[c] c FROM deep", "The type of column c nests more than 100 rows, arrays and maps.*");
    }

    private static final String VECTORS = "deletion_vectors_enabled = true";
    private static final String COPIES = "deletion_vectors_enabled = false";

    @Test
    void testPointChangesWithDeletionVectors()
    {
        createHundreds("marked", VECTORS);
        assertThat(dataFilesOpenedBy("DELETE FROM marked WHERE id = 150", 1)).isEqualTo(1);
        assertThat(committed("marked", "add")).singleElement().satisfies(add -> {
            assertThat(add.get("path")).isEqualTo(committed("marked", "remove").getFirst().get("path"));
            assertThat(add.get("clusteringProvider").textValue()).isEqualTo("deltaforge");
            assertThat(add.get("stats").textValue()).contains("\"numRecords\":100", "\"tightBounds\":false", "\"minValues\":{\"id\":100");
        });
        assertThat(metric("marked", "numAddedBytes")).isZero();

        assertThat(dataFilesOpenedBy("UPDATE marked SET v = -1 WHERE id = 151", 1)).isEqualTo(1);
        assertThat(committed("marked", "add")).extracting(add -> add.at("/deletionVector/cardinality").asInt()).containsExactlyInAnyOrder(2, 0);
        assertThat(metric("marked", "numCopiedRows")).isZero();
        assertThat(metric("marked", "numDeletionVectorsUpdated")).isEqualTo(1);
        assertQuery("SELECT id, v FROM marked WHERE id BETWEEN 149 AND 152", "VALUES (149, 149), (151, -1), (152, 152)");

        // The last rows of a file take it with them
        assertUpdate("DELETE FROM marked WHERE id / 100 = 1", 99);
        assertThat(committed("marked", "add")).isEmpty();
        assertQuery("SELECT count(*), count(DISTINCT \"$path\") FROM marked", "VALUES (300, 3)");
    }

    @Test
    void testCopiesKeepOrderAndMarks()
    {
        Session smallPages = Session.builder(sessionWith("parquet_writer_row_group_max_row_count", "8000")).setCatalogSessionProperty("lake", "parquet_writer_page_value_count", "200").build();
        assertUpdate(smallPages, "CREATE TABLE items WITH (clustered_by = ARRAY['shipdate', 'partkey']) AS TABLE tpch.tiny.lineitem", 60175);
        JsonNode original = getOnlyElement(committed("items", "add"));
        String probe = "SELECT sum(quantity) FROM items WHERE partkey = 777";
        long rowsReadBefore = rowsRead(probe);
        long deleted = (long) computeScalar("SELECT count(*) FROM items WHERE linenumber = 2");

        assertUpdate("DELETE FROM items WHERE linenumber = 2", deleted);
        JsonNode copy = getOnlyElement(committed("items", "add"));
        assertThat(copy.get("tags")).isNotEmpty().isEqualTo(original.get("tags"));
        assertThat(copy.get("clusteringProvider")).isEqualTo(original.get("clusteringProvider"));
        assertThat(metric("items", "numCopiedRows")).isEqualTo(60175 - deleted);
        assertThat(rowsRead(probe)).isLessThan(rowsReadBefore).isLessThan(60175 / 8);
        assertQuery("SELECT count(*), sum(orderkey * linenumber), max(comment) FROM items", "SELECT count(*), sum(orderkey * linenumber), max(comment) FROM lineitem WHERE linenumber <> 2");

        // Row groups too large to hold at once are copied piece by piece
        assertUpdate(sessionWith("parquet_writer_row_group_max_row_count", "1000"), "DELETE FROM items WHERE orderkey = 1", 5);
        assertQuery("SELECT count(*), sum(orderkey * linenumber) FROM items", "SELECT count(*), sum(orderkey * linenumber) FROM lineitem WHERE linenumber <> 2 AND orderkey <> 1");
    }

    @Test
    void testWholeFilesAreDeletedUnread()
    {
        createHundreds("whole", COPIES + ", change_data_feed_enabled = true");
        assertThat(dataFilesOpenedBy("DELETE FROM whole WHERE id < 100 OR v >= 300", 200)).isZero();
        assertThat(dataFilesOpenedBy("DELETE FROM whole WHERE id > 1000", 0)).isZero();
        assertThat(metric("whole", "numDeletedRows")).isEqualTo(200);
        // What statistics cannot judge still counts
        assertUpdate("DELETE FROM whole WHERE id < 200 AND v % 2 = 0", 50);
        assertUpdate("DELETE FROM whole WHERE id < 200 AND id IN (SELECT nationkey + 100 FROM tpch.tiny.nation)", 12);
        assertUpdate("DELETE FROM whole WHERE id < 200 AND rand() < 0", 0);
        assertUpdate("UPDATE whole SET v = NULL WHERE id BETWEEN 200 AND 299", 100);
        assertUpdate("DELETE FROM whole WHERE v > 0", 38);
        assertThat(dataFilesOpenedBy("DELETE FROM whole", 100)).isZero();
        assertQueryReturnsEmptyResult("TABLE whole");
    }

    @Test
    void testCoveredFilesAreNotRewritten()
    {
        createHundreds("covered", COPIES);
        assertUpdate("DELETE FROM covered WHERE id < 250", 250);
        assertThat(committed("covered", "remove")).hasSize(3);
        assertThat(metric("covered", "numCopiedRows")).isEqualTo(50);
    }

    @Test
    void testPartitions()
    {
        assertUpdate("CREATE TABLE parts WITH (partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES ('a b:%', 1), ('a b:%', 2), (NULL, 3), (NULL, 4), ('c', 5), ('c', 6)) t(p, id)", 6);
        assertThat(dataFilesOpenedBy("DELETE FROM parts WHERE p = 'c'", 2)).isZero();
        assertUpdate("UPDATE parts SET p = 'moved' WHERE id IN (1, 3)", 2);
        assertQuery("TABLE parts", "VALUES ('moved', 1), ('a b:%', 2), ('moved', 3), (NULL, 4)");
        assertUpdate("DELETE FROM parts WHERE length(p) = 5 AND id <> 3", 2);
        assertQuery("TABLE parts", "VALUES ('moved', 3), (NULL, 4)");
    }

    @Test
    void testTruncate()
    {
        createHundreds("emptied", VECTORS);
        assertUpdate("DELETE FROM emptied WHERE id = 1", 1);
        assertUpdate("TRUNCATE TABLE emptied");
        assertThat(committed("emptied", "remove")).hasSize(4);
        assertQuery("SELECT count(*) FROM emptied", "VALUES 0");
        assertQuery("SELECT count(*) FROM emptied FOR VERSION AS OF 5", "VALUES 399");
    }

    @Test
    void testMerge()
    {
        for (String properties : List.of(VECTORS, COPIES)) {
            createHundreds("merged", properties);
            String merge =
                    """
                    MERGE INTO merged t USING (VALUES (110, 'set'), (111, 'add'), (112, 'drop'), (113, 'keep'), (500, 'new')) s(id, action) ON t.id = s.id
                    WHEN MATCHED AND action = 'set' THEN UPDATE SET id = 1000
                    WHEN MATCHED AND action = 'drop' THEN DELETE
                    WHEN MATCHED AND action = 'add' THEN UPDATE SET v = v + 1
                    WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
                    """;
            assertThat(dataFilesOpenedBy(merge, 4)).isEqualTo(1);
            assertQuery("SELECT * FROM merged WHERE id BETWEEN 110 AND 113 OR id >= 400", "VALUES (1000, 110), (111, 112), (113, 113), (500, NULL)");
            assertThat(Stream.of("numTargetRowsInserted", "numTargetRowsUpdated", "numTargetRowsDeleted").map(name -> metric("merged", name))).containsExactly(1L, 2L, 1L);
            assertUpdate("DROP TABLE merged");
        }
    }

    @Test
    void testRowMatchedTwiceIsRefused()
    {
        createHundreds("twice", VECTORS);
        List<String> files = files("twice");
        assertQueryFails(
                "MERGE INTO twice t USING (VALUES (1, 1), (1, 2)) s(id, n) ON t.id = s.id WHEN MATCHED AND n = 1 THEN UPDATE SET v = 0 WHEN MATCHED THEN UPDATE SET v = 7",
                "One MERGE target table row matched more than one source row");
        assertThat(files("twice")).isEqualTo(files);
    }

    @Test
    void testNoChangeMakesNoCommit()
    {
        createHundreds("untouched", COPIES);
        assertUpdate("DELETE FROM untouched WHERE v % 1000 = 999", 0);
        assertUpdate("UPDATE untouched SET v = 0 WHERE false", 0);
        assertUpdate("MERGE INTO untouched t USING (VALUES 1) s(id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (1, 1)", 0);
        computeActual("EXPLAIN DELETE FROM untouched");
        assertThat(version("untouched")).isEqualTo(4);
    }

    @Test
    void testVectorsOutliveTheirProperty()
    {
        createHundreds("switched", VECTORS);
        assertUpdate("DELETE FROM switched WHERE id IN (1, 101)", 2);
        assertUpdate("ALTER TABLE switched SET PROPERTIES " + COPIES);
        assertUpdate("DELETE FROM switched WHERE id = 2", 1);
        assertThat(getOnlyElement(committed("switched", "add")).has("deletionVector")).isFalse();
        assertQuery("SELECT id FROM switched WHERE id % 100 < 3 AND id < 200", "VALUES 0, 100, 102");
    }

    @Test
    void testWrongRecordCountCostsNoRows()
    {
        createHundreds("counted", VECTORS);
        TableDirectories.copyAsAnotherEngine(directory("counted"), directory("miscounted"), line -> line.replace("numRecords\\\":100", "numRecords\\\":1"));
        assertUpdate("DELETE FROM miscounted WHERE id = 7", 1);
        assertQuery("SELECT sum(v) FROM miscounted WHERE id < 100", "VALUES 4943");
    }

    @Test
    void testFilesWithoutStatistics()
    {
        createHundreds("described", VECTORS);
        TableDirectories.copyAsAnotherEngine(directory("described"), directory("bare"), line -> line.replace("\"stats\"", "\"unknown\""));
        assertUpdate("DELETE FROM bare WHERE id < 101", 101);
        assertThat(getOnlyElement(committed("bare", "add")).get("stats").textValue()).contains("\"numRecords\":100");
        assertUpdate("DELETE FROM bare", 299);
    }

    @Test
    void testRowIdsSurvive()
    {
        for (String properties : List.of(VECTORS, COPIES)) {
            createHundreds("tracked", properties + ", row_tracking_enabled = true, column_mapping_mode = 'ID'");
            assertUpdate("DELETE FROM tracked WHERE id = 100", 1);
            assertUpdate("UPDATE tracked SET id = id + 1000 WHERE id IN (102, 202)", 2);
            assertUpdate("MERGE INTO tracked t USING (VALUES 102, 1102) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = 2102 WHEN NOT MATCHED THEN INSERT VALUES (s.id, NULL)", 2);
            assertThat(committed("tracked", "commitInfo").getFirst().get("tags").get("delta.rowTracking.preserved").textValue()).isEqualTo("true");

            // The first rows got their ids in order
            assertQuery("SELECT count(*), count(DISTINCT \"$row_id\"), count_if(\"$row_id\" = v), count_if(\"$row_id\" >= 400) FROM tracked", "VALUES (400, 400, 399, 1)");
            assertQuery("SELECT id, \"$row_commit_version\" FROM tracked WHERE \"$row_commit_version\" <> id / 100 + 1", "VALUES (1202, 6), (2102, 7), (102, 7)");
            assertUpdate("DROP TABLE tracked");
        }
    }

    @Test
    void testAppendOnly()
    {
        createHundreds("ledger", "append_only = true");
        List<String> files = files("ledger");
        for (String statement : List.of(
                "DELETE FROM ledger",
                "DELETE FROM ledger WHERE id = 1",
                "TRUNCATE TABLE ledger",
                "UPDATE ledger SET v = 0",
                "MERGE INTO ledger t USING (VALUES 1, 1000) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)")) {
            assertQueryFails(statement, "Cannot delete or change rows: the table is append-only.*");
        }
        assertThat(files("ledger")).isEqualTo(files);
        assertUpdate("MERGE INTO ledger t USING (VALUES 1, 1000) s(id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)", 1);
        assertThat(committed("ledger", "commitInfo").getFirst().get("isBlindAppend").booleanValue()).isFalse();
    }

    @Test
    void testCheckpointAloneKeepsEverything()
            throws IOException
    {
        createHundreds("lasting", VECTORS + ", in_commit_timestamps_enabled = true, checkpoint_interval = 8");
        long timestamp = committed("lasting", "commitInfo").getFirst().get("inCommitTimestamp").longValue();
        OutsideWriter outside = new OutsideWriter(getQueryRunner(), "lasting");
        List<Action> foreignState = List.of(new DomainMetadata("com.example.state", "{}", false), new ApplicationTransaction("stream", 7, OptionalLong.empty()));
        outside.commit(foreignState);
        assertUpdate("DELETE FROM lasting WHERE id = 1", 1);
        assertThat(committed("lasting", "commitInfo").getFirst().get("inCommitTimestamp").longValue()).isGreaterThan(timestamp);

        // Another writer may add the path before it removes it
        AddFile file = outside.files().stream().filter(live -> live.deletionVector().isEmpty()).findFirst().orElseThrow();
        outside.deleteRows(List.of(file), 0);
        Path commit = directory("lasting").resolve("_delta_log").resolve(commits("lasting").getLast());
        Files.write(commit, Files.readAllLines(commit).stream().sorted(comparing(line -> line.startsWith("{\"remove\""))).toList());
        assertUpdate("UPDATE lasting SET v = 0 WHERE id = 2", 1);

        for (String older : commits("lasting").subList(0, 8)) {
            Files.delete(directory("lasting").resolve("_delta_log").resolve(older));
        }
        assertThat(outside.latest().version()).isEqualTo(8);
        assertThat(new OutsideWriter(getQueryRunner(), "lasting").files()).hasSize(5).allSatisfy(live -> {
            assertThat(live.clusteringProvider()).contains("deltaforge");
            assertThat(live.tags()).containsKey("deltaforge.keys");
        });
        assertThat(checkpointColumn("lasting", "domainMetadata", "domain")).containsExactlyInAnyOrder("com.example.state", "delta.clustering");
        assertThat(checkpointColumn("lasting", "txn", "appId")).containsExactly("stream");
        assertUpdate("DELETE FROM lasting WHERE id = 3", 1);
        assertQuery("SELECT count(v) FROM lasting", "VALUES 397");
    }

    @Test
    void testColumnReplacedAfterCheckpoint()
    {
        assertUpdate("CREATE TABLE retyped WITH (checkpoint_interval = 1) AS SELECT 5 x", 1);
        assertUpdate("UPDATE retyped SET x = 6", 1);
        assertUpdate("CREATE OR REPLACE TABLE retyped AS SELECT * FROM (VALUES VARCHAR 'five', 'six') t(x)", 2);
        assertUpdate("DELETE FROM retyped WHERE x > 'g'", 1);
        assertQuery("TABLE retyped", "VALUES 'five'");
    }

    @Test
    void testFilesFromBeforeSchemaChanges()
    {
        assertUpdate("CREATE TABLE evolved (id int, gone varchar, s row(a int)) WITH (column_mapping_mode = 'NAME', type_widening_enabled = true)");
        assertUpdate("INSERT INTO evolved VALUES (1, 'x', ROW(1)), (2, 'y', ROW(2)), (3, 'z', NULL)", 3);
        assertUpdate("ALTER TABLE evolved DROP COLUMN gone");
        assertUpdate("ALTER TABLE evolved ADD COLUMN gone varchar");
        assertUpdate("ALTER TABLE evolved ALTER COLUMN id SET DATA TYPE bigint");
        assertUpdate("UPDATE evolved SET id = 5000000000, gone = 'back' WHERE s.a = 2", 1);
        assertQuery("SELECT id, s.a, gone FROM evolved", "VALUES (1, 1, NULL), (5000000000, 2, 'back'), (3, NULL, NULL)");
    }

    @Test
    void testWrittenBytesAreReported()
    {
        createHundreds("measured", COPIES);
        assertQueryStats(
                getSession(),
                "UPDATE measured SET v = 0 WHERE id = 1",
                stats -> assertThat(stats.getPhysicalWrittenDataSize().toBytes()).isEqualTo(metric("measured", "numAddedBytes")),
                result -> assertThat(result.getUpdateCount()).hasValue(1));
    }

    @Test
    void testFailedWriteLeavesNothing()
    {
        createHundreds("failing", COPIES + ", change_data_feed_enabled = true");
        List<String> files = files("failing");
        hooks.before("newOutputFile", location -> location.contains("_change_data"), () -> {
            throw new UncheckedIOException(new IOException("The disk is full"));
        });
        assertThatThrownBy(() -> computeActual("UPDATE failing SET v = 0 WHERE id % 50 = 0")).hasMessageContaining("The disk is full");
        assertThat(files("failing")).isEqualTo(files);
        assertThat(version("failing")).isEqualTo(4);
    }

    /**
     * The values of one field in the checkpoint of the last version.
     */
    private List<String> checkpointColumn(String table, String action, String field)
            throws IOException
    {
        DiskFileSystem log = new DiskFileSystem(directory(table).resolve("_delta_log"));
        DeltaField text = DeltaField.of(field, DeltaPrimitive.STRING);
        ReadRequest request = ReadRequest.of(List.of(FieldPath.of(DeltaField.of(action, new DeltaStruct(List.of(text)))).child(text)), ColumnMappingMode.NONE);
        try (ConnectorPageSource source = new ParquetFiles(new ParquetReaderConfig()).open(log.newInputFile(log.root().appendPath("%020d.checkpoint.parquet".formatted(version(table)))), request)) {
            return MaterializedResult.materializeSourceDataStream(getSession().toConnectorSession(), source, List.of(VARCHAR)).getOnlyColumn().filter(Objects::nonNull).map(String.class::cast).toList();
        }
    }

    private long rowsRead(String sql)
    {
        return getDistributedQueryRunner().getCoordinator().getQueryManager().getFullQueryInfo(getDistributedQueryRunner().executeWithPlan(getSession(), sql).queryId()).getQueryStats().getPhysicalInputPositions();
    }
}
