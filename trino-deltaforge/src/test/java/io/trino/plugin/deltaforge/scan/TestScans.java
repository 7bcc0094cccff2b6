package io.trino.plugin.deltaforge.scan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.Session;
import io.trino.filesystem.Location;
import io.trino.testing.MaterializedRow;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.function.UnaryOperator;

import static io.trino.plugin.deltaforge.TableDirectories.files;
import static io.trino.spi.type.TimeZoneKey.getTimeZoneKey;
import static org.assertj.core.api.Assertions.assertThat;

final class TestScans
        extends AbstractScanTest
{
    /**
     * Four files of 1,000 rows, in pages of 100 and two row groups. In file f, k and s.a run from 1000 f upwards,
     * down runs the other way, and tz has one row a minute from the first of month f + 1.
     */
    @BeforeAll
    void createEvents()
    {
        assertUpdate("CREATE TABLE events (k bigint, down bigint, name varchar, tz timestamp(6) with time zone, s ROW(a bigint, filler varchar)) WITH (clustered_by = ARRAY['k'], deletion_vectors_enabled = true)");
        for (int file = 0; file < 4; file++) {
            assertUpdate(
                    pagesOf(100, 700),
                    """
                    INSERT INTO events SELECT k, -k, format('%%s%%04d', chr(97 + %1$s), k), TIMESTAMP '2024-0%2$s-01 00:00:00.000500 UTC' + k %% 1000 * INTERVAL '1' MINUTE, ROW(k, to_hex(sha512(to_big_endian_64(k))))
                    FROM UNNEST(sequence(%1$s * 1000, %1$s * 1000 + 999)) t(k)
                    """.formatted(file, file + 1),
                    1000);
        }
        assertUpdate("CREATE TABLE parts WITH (partitioned_by = ARRAY['p', 'q']) AS SELECT k, nullif(k % 3, 2) p, if(k < 6, 'a/b', 'c d') q FROM UNNEST(sequence(0, 11)) t(k)", 12);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock =
            """
            k = 1234                                                              | 1    | 1 | 150
            k BETWEEN 990 AND 1010                                                | 21   | 2 | 300
            k IN (5, 3005)                                                        | 2    | 2 | 300
            k IS NULL                                                             | 0    | 0 | 0
            s.a = 2500                                                            | 1    | 1 | 150
            name LIKE 'c250%'                                                     | 10   | 1 | 300
            k = 10 OR down = -3990                                                | 2    | 2 | 300
            k = 10 OR down = -990                                                 | 2    | 1 | 300
            (k < 5 AND name IS NOT NULL) OR name LIKE 'd399_' OR s.a IN (20, 21)  | 17   | 2 | 300
            CAST(tz AS date) = DATE '2024-02-01'                                  | 1000 | 1 | 1000
            date(tz) IN (DATE '2024-02-01', DATE '2024-04-01')                    | 2000 | 2 | 2000
            date_trunc('hour', tz) = TIMESTAMP '2024-03-01 02:00:00 UTC'          | 60   | 1 | 300
            date_trunc('week', tz) = TIMESTAMP '2024-01-29 00:00:00 UTC'          | 1000 | 1 | 1000
            date_trunc('quarter', tz) >= TIMESTAMP '2024-04-01 00:00:00 UTC'      | 1000 | 1 | 1000
            date_trunc('day', CAST(tz AS timestamp)) = TIMESTAMP '2024-03-01'     | 1000 | 1 | 1000
            date(tz AT TIME ZONE 'Asia/Tokyo') = DATE '2024-03-02'                | 100  | 1 | 1000
            year(tz) = 2023 OR k = 1                                              | 1    | 1 | 150
            k = 1 AND year(tz) < 9999999999 AND date(tz) < DATE '5000000-01-01'   | 1    | 1 | 150
            tz > TIMESTAMP '2024-04-01 16:39:00.000100 UTC'                       | 1    | 1 | 150
            """)
    void testFiltersSkipFilesAndPages(String predicate, int rows, int files, int maxDecodedRows)
    {
        Scan scan = scan("SELECT k FROM events WHERE " + predicate);
        assertThat(scan.rows()).hasSize(rows);
        assertThat(scan.files()).isEqualTo(files);
        assertThat(scan.decodedRows()).isBetween((long) rows, (long) maxDecodedRows);
    }

    @Test
    void testExplainShowsSkipping()
    {
        assertThat((String) computeScalar("EXPLAIN ANALYZE VERBOSE SELECT * FROM events WHERE k = 1"))
                .containsPattern("'filesConsidered' = \\D*4\\b")
                .containsPattern("'filesSkipped' = \\D*3\\b");
        assertThat(run(withoutSkipping(), "SELECT * FROM events WHERE k = 1").decodedRows()).isEqualTo(4000);
    }

    @Test
    void testJoinSkipsThroughDynamicFilter()
    {
        Session session = Session.builder(getSession()).setCatalogSessionProperty("lake", "dynamic_filtering_wait_timeout", "1m").build();
        Scan scan = run(session, "SELECT k FROM events JOIN tpch.tiny.nation ON k = nationkey + 2000 WHERE nation.name = 'PERU'");
        assertThat(scan.rows()).hasSize(1);
        assertThat(scan.files()).isEqualTo(1);
        assertThat(scan.decodedRows()).isLessThanOrEqualTo(150);
        assertThat(run(session, "SELECT k FROM events JOIN tpch.tiny.nation ON s.a = nationkey + 2000 WHERE nation.name = 'PERU'").files()).isEqualTo(1);
        assertThat(run(session, "SELECT k FROM parts JOIN tpch.tiny.nation ON p = regionkey WHERE nation.name = 'PERU'").files()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "CAST(tz AS date) = DATE '2024-02-01'",
            "tz >= DATE '2024-01-31' AND tz < DATE '2024-02-03'",
            "tz BETWEEN TIMESTAMP '2024-01-31 00:00:00' AND TIMESTAMP '2024-02-02 00:00:00'",
            "CAST(date_trunc('month', tz) AS date) = DATE '2024-04-01'",
            "date_trunc('day', tz) = date('2024-02-01') OR date_trunc('day', tz) = from_iso8601_timestamp('2024-02-01T00:00:00Z')",
            "CAST(tz AS timestamp) BETWEEN DATE '2024-02-01' AND DATE '2024-02-02'",
    })
    void testTimeFiltersInAnotherSessionZone(String predicate)
    {
        Session session = Session.builder(getSession()).setTimeZoneKey(getTimeZoneKey("America/Los_Angeles")).build();
        Scan scan = run(session, "SELECT k FROM events WHERE " + predicate);
        assertThat(scan.rows()).hasSize(1000);
        assertThat(scan.files()).isEqualTo(1);
    }

    @Test
    void testCommitOfAnotherEngineShowsAtOnce()
            throws IOException
    {
        copy("events", "growing", UnaryOperator.identity());
        Path commit = directory("growing").resolve("_delta_log/%020d.json".formatted(4));
        byte[] actions = Files.readAllBytes(commit);
        Files.delete(commit);
        assertFiles("SELECT count(*), max(k) FROM growing", "VALUES (3000, 2999)", 0);
        Files.write(commit, actions);
        assertFiles("SELECT count(*), max(k) FROM growing", "VALUES (4000, 3999)", 0);
        assertFiles("SELECT down FROM growing WHERE k = 3500", "VALUES -3500", 1);
    }

    @Test
    void testAbsolutePathsAndEveryFormOfDeletionVector()
    {
        // A shallow clone, whose source has a name that needs escaping
        String source = "a b%+c";
        copy("events", source, UnaryOperator.identity());
        copyWithFiles("events", "cloned", add -> {
            deleteRows(add, source, 1, 5, 9);
            ObjectNode vector = (ObjectNode) add.get("deletionVector");
            if (add.get("stats").asText().contains("\"k\":1000")) {
                vector.put("storageType", "i").put("pathOrInlineDv", "^Bg9^0rr910000000000iXQKl0rr91000625c8Xg0rro62(<@9").put("sizeInBytes", 38).remove("offset");
            }
            else {
                String name = files(directory(source)).stream().filter(file -> file.endsWith(".bin")).findFirst().orElseThrow();
                vector.put("storageType", "p").put("pathOrInlineDv", directory(source).resolve(name).toUri().toString());
            }
            add.put("path", directory(source).resolve(add.get("path").asText()).toUri().toString());
        });
        assertFiles("SELECT count(k), count_if(k % 1000 IN (1, 5, 9)), bool_and(strpos(\"$path\", '/a b%+c/') > 0) FROM cloned", "VALUES (3988, 0, true)", 4);
    }

    @Test
    void testHiddenColumns()
            throws IOException
    {
        MaterializedRow row = computeActual("SELECT \"$path\", \"$file_size\" FROM events WHERE k = 1500").getMaterializedRows().getFirst();
        String path = (String) row.getField(0);
        assertThat(row.getField(1)).isEqualTo(Files.size(Path.of(path.substring("file://".length()))));
        copyWithFiles("events", "dated", add -> add.put("modificationTime", 1_000_000_000_123L));
        assertQuery("SELECT DISTINCT to_iso8601(\"$file_modified_time\") FROM dated", "VALUES '2001-09-09T01:46:40.123000Z'");
        assertFiles("SELECT min(k + 0) FROM events WHERE \"$path\" = '%s'".formatted(path), "VALUES 1000", 1);
        assertFiles("SELECT min(k + 0) FROM events WHERE \"$path\" LIKE '%%%s'".formatted(Location.of(path).fileName()), "VALUES 1000", 1);
        assertFiles("SELECT sum(k) FROM events WHERE \"$file_size\" < 10 OR \"$file_modified_time\" < TIMESTAMP '2020-01-01 UTC'", "VALUES NULL", 0);
    }

    @Test
    void testPartitionFilters()
    {
        assertFiles("SELECT k FROM parts WHERE p = 1 AND q = 'a/b'", "VALUES 1, 4", 1);
        assertFiles("SELECT k, p FROM parts WHERE p IS NULL AND upper(q) = 'C D'", "VALUES (8, NULL), (11, NULL)", 1);
        assertFiles("SELECT k FROM parts WHERE (p = 0 AND q = 'c d') OR k = 1", "VALUES 1, 6, 9", 3);
        assertFiles("SELECT count(*), min(k), max(q) FROM parts WHERE p = 1 OR q < 'b'", "VALUES (8, 0, 'c d')", 0);
        assertFiles("SELECT count(*), max(k) FROM parts WHERE p = 7", "VALUES (0, NULL)", 0);
    }

    @Test
    void testPartitionValuesAloneOpenNoFile()
    {
        assertFiles("SELECT count(*) FROM parts WHERE upper(q) LIKE '%B' AND p % 2 = 1", "VALUES 2", 0);
        assertFiles("SELECT p, count(*) FROM parts GROUP BY p", "VALUES (0, 4), (1, 4), (NULL, 4)", 0);
        copyWithFiles("events", "counted", add -> deleteRows(add, "counted", 5, 6));
        Scan inParts = run(Session.builder(getSession()).setCatalogSessionProperty("lake", "max_split_size", "8kB").build(), "SELECT count(*) FROM counted GROUP BY \"$path\"");
        assertThat(inParts.rows()).extracting(row -> row.getField(0)).containsExactly(998L, 998L, 998L, 998L);
        assertThat(inParts.files()).isZero();
        assertThat(run(withoutSkipping(), "SELECT DISTINCT p FROM parts").files()).isEqualTo(6);
    }

    @Test
    void testNullsSkipFilesAndPages()
    {
        assertUpdate(pagesOf(100, 1000), "CREATE TABLE sparse WITH (clustered_by = ARRAY['k']) AS SELECT k, if(k >= 900, k) v FROM UNNEST(sequence(0, 999)) t(k)", 1000);
        assertUpdate("INSERT INTO sparse VALUES (1000, NULL)", 1);
        assertUpdate("INSERT INTO sparse VALUES (1001, 1)", 1);
        assertFiles("SELECT max(k) FROM sparse WHERE v IS NULL", "VALUES 1000", 2);
        Scan scan = scan("SELECT k FROM sparse WHERE v IS NOT NULL");
        assertThat(scan.files()).isEqualTo(2);
        assertThat(scan.decodedRows()).isBetween(101L, 200L);
        assertFiles("SELECT k FROM sparse ORDER BY v, k LIMIT 1", "VALUES 1001", 1);
        assertFiles("SELECT k FROM sparse ORDER BY v NULLS FIRST, k DESC LIMIT 1", "VALUES 1000", 3);
    }

    @Test
    void testAggregatesFromTheLog()
    {
        assertFiles("SELECT count(*), min(k), max(k), max(s.a) FROM events", "VALUES (4000, 0, 3999, 3999)", 0);
        // The log has timestamps only to the millisecond
        assertFiles("SELECT CAST(max(tz) AS varchar) FROM events", "VALUES '2024-04-01 16:39:00.000500 UTC'", 4);
        assertFiles("SELECT count(*) FROM events WHERE k < 1500", "VALUES 1500", 2);
        assertFiles("SELECT count(*) FROM (SELECT * FROM events LIMIT 7)", "VALUES 7", 0);
    }

    @Test
    void testLimitStopsEarly()
    {
        assertFiles("SELECT count(k) FROM (SELECT k FROM events LIMIT 1001)", "VALUES 1001", 2);
        assertQuery("SELECT k FROM (SELECT k FROM events ORDER BY k LIMIT 3) WHERE k > 1", "VALUES 2");
    }

    @ParameterizedTest
    @CsvSource({"k, 0", "k DESC, 3999", "tz DESC, 3999", "tz, 0", "name DESC, 3999", "down NULLS FIRST, 3999"})
    void testOrderedLimitReadsTheEndOfOneFile(String order, long first)
    {
        Scan scan = scan("SELECT * FROM events ORDER BY %s LIMIT 10".formatted(order));
        assertThat(scan.rows()).hasSize(10).first().extracting(row -> row.getField(0)).isEqualTo(first);
        assertThat(scan.files()).isEqualTo(1);
        assertThat(scan.decodedRows()).isLessThanOrEqualTo(150);
    }

    @Test
    void testOnlyTheNamedStructFieldIsRead()
    {
        assertThat(scan("SELECT sum(s.a) FROM events").decodedBytes() * 5).isLessThan(scan("SELECT max(s) FROM events").decodedBytes());
        assertQuery("SELECT s.a, cardinality(ARRAY[s]), transform(ARRAY[1], x -> x + s.a + k)[1] FROM events WHERE k = 7", "VALUES (7, 1, 15)");
    }

    @Test
    void testStatistics()
    {
        assertQuery(
                "SHOW STATS FOR (SELECT k, p FROM parts WHERE q = 'c d')",
                "VALUES ('k', NULL, 6, 0, NULL, '6', '11'), ('p', NULL, 2, 0.33333333, NULL, '0', '1'), (NULL, NULL, NULL, NULL, 6, NULL, NULL)");
    }

    @Test
    void testSplitsOfOneFileGiveEachRowOnce()
    {
        Scan scan = run(Session.builder(getSession()).setCatalogSessionProperty("lake", "max_split_size", "8kB").build(), "SELECT count(k), count(DISTINCT k) FROM events");
        assertThat(scan.rows().getFirst().getFields()).containsExactly(4000L, 4000L);
        assertThat(scan.splits()).isGreaterThan(8);
    }

    @Test
    void testDeletedRowsStayDeleted()
    {
        copyWithFiles("events", "deleted", add -> deleteRows(add, "deleted", 0, 1, 950, 999));
        assertFiles("SELECT k FROM deleted WHERE k BETWEEN 2949 AND 2951", "VALUES 2949, 2951", 1);
        assertFiles("SELECT k FROM deleted WHERE k = 2950", "SELECT 1 WHERE false", 1);
        assertFiles("SELECT count(*) FROM deleted", "VALUES 3984", 0);
        assertFiles("SELECT min(k), max(k) FROM deleted", "VALUES (2, 3998)", 4);
        assertFiles("SELECT k FROM deleted ORDER BY k LIMIT 2", "VALUES 2, 3", 1);
        assertFiles("SELECT max(k) FROM (SELECT k FROM deleted ORDER BY k LIMIT 997)", "VALUES 1002", 2);
        assertFiles("SELECT count(k) FROM (SELECT k FROM deleted LIMIT 997)", "VALUES 997", 2);
    }

    @Test
    void testRowIdsCountDeletedRows()
    {
        copyWithFiles("events", "numbered", add -> deleteRows(add.put("baseRowId", 5000).put("defaultRowCommitVersion", 3), "numbered", 0, 900));
        copy("numbered", "tracked", line -> line
                .replace("\"writerFeatures\":[", "\"writerFeatures\":[\"rowTracking\",")
                .replace(
                        "\"configuration\":{",
                        """
                        "configuration":{"delta.enableRowTracking":"true","delta.rowTracking.materializedRowIdColumnName":"id",\
                        "delta.rowTracking.materializedRowCommitVersionColumnName":"down","""));
        assertQuery("SELECT \"$row_id\", \"$row_commit_version\" FROM tracked WHERE k = 1950", "VALUES (5950, -1950)");
    }

    @Test
    void testMissingAndDamagedStatistics()
    {
        copyWithFiles("events", "no_statistics", add -> add.remove("stats"));
        assertFiles("SELECT count(*), max(k) FROM no_statistics", "VALUES (4000, 3999)", 4);
        assertFiles("SELECT k FROM no_statistics ORDER BY k DESC LIMIT 1", "VALUES 3999", 4);

        copyWithFiles("events", "damaged", add -> add.put("stats", add.get("stats").asText().replaceAll("\"k\":\\d+", "\"k\":null").replaceAll("\"tz\":\"", "\"tz\":\"?")));
        assertFiles("SELECT down FROM damaged WHERE k = 1500", "VALUES -1500", 4);
        assertFiles("SELECT count(k) FROM damaged WHERE tz < TIMESTAMP '2024-02-01 UTC'", "VALUES 1000", 4);
        assertFiles("SELECT k FROM damaged WHERE down = -1500", "VALUES 1500", 1);
    }

    @Test
    void testSchemaChangedAfterFilesWereWritten()
    {
        assertUpdate("CREATE TABLE narrow WITH (column_mapping_mode = 'name', partitioned_by = ARRAY['part'], deletion_vectors_enabled = true) AS SELECT 7 old_key, REAL '0.1' f, 'x' part", 1);
        copy("narrow", "changed", line -> line
                .replace("Features\":[", "Features\":[\"typeWidening\",")
                .replace("old_key", "new_key")
                .replace("\\\"integer\\\"", "\\\"long\\\"")
                .replace("\\\"float\\\",\\\"nullable\\\":true,\\\"metadata\\\":{", "\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{\\\"delta.typeChanges\\\":[{\\\"fromType\\\":\\\"float\\\",\\\"toType\\\":\\\"double\\\"}],")
                .replace("\\\"fields\\\":[", "\\\"fields\\\":[{\\\"name\\\":\\\"added\\\",\\\"type\\\":\\\"date\\\",\\\"metadata\\\":{\\\"delta.columnMapping.id\\\":9,\\\"delta.columnMapping.physicalName\\\":\\\"col-9\\\"}},"));
        assertUpdate("INSERT INTO changed VALUES (DATE '2024-01-01', 5000000000, 2, 'y')", 1);
        assertFiles("SELECT new_key FROM changed WHERE added IS NULL", "VALUES 7", 1);
        assertFiles("SELECT part FROM changed WHERE new_key IN (7, 5000000000)", "VALUES 'x', 'y'", 2);
        assertFiles("SELECT new_key FROM changed WHERE part = 'x' AND f = CAST(REAL '0.1' AS double)", "VALUES 7", 1);
        assertFiles("SELECT max(f) = CAST(REAL '0.1' AS double) FROM changed WHERE new_key = 7", "VALUES true", 1);
    }

    @Test
    void testValuesAtTheEdgeOfTheirBounds()
    {
        assertUpdate("CREATE TABLE edges (d double, n decimal(18,0), tz timestamp(6) with time zone) WITH (checkpoint_interval = 2)");
        assertUpdate("INSERT INTO edges VALUES (1, 999999999999999999, TIMESTAMP '2024-01-01 00:00:00.000500 UTC'), (nan(), NULL, NULL)", 2);
        for (int infinities = 0; infinities < 2; infinities++) {
            assertFiles("SELECT d FROM edges WHERE tz > TIMESTAMP '2024-01-01 00:00:00.000100 UTC'", "VALUES 1", 1);
            assertFiles("SELECT d FROM edges WHERE n = 999999999999999999", "VALUES 1", 1);
            assertThat(scan("SELECT d FROM edges WHERE d <> 1").rows()).hasSize(1 + 2 * infinities);
            assertThat(scan("SELECT d FROM edges WHERE is_nan(d)").rows()).hasSize(1);
            assertThat(scan("SELECT d FROM edges WHERE d > 2").rows()).hasSize(infinities);
            assertUpdate("INSERT INTO edges (d) VALUES infinity(), -infinity()", 2);
        }
        assertThat(files(directory("edges"))).contains("_delta_log/00000000000000000002.checkpoint.parquet");
    }

    @Test
    void testTimeTravel()
            throws IOException
    {
        copy("events", "past", UnaryOperator.identity());
        for (int version = 0; version <= 4; version++) {
            Files.setLastModifiedTime(directory("past").resolve("_delta_log/%020d.json".formatted(version)), FileTime.from(Instant.parse("2020-01-0%sT00:00:00Z".formatted(version + 1))));
        }
        assertQuery("SELECT count(k) FROM past FOR VERSION AS OF 1 UNION ALL SELECT count(k) FROM past", "VALUES 1000, 4000");
        assertQuery("SELECT count(*) FROM past FOR TIMESTAMP AS OF TIMESTAMP '2020-01-03 00:00:00 UTC'", "VALUES 2000");
        assertQuery("SELECT count(*) FROM past FOR TIMESTAMP AS OF TIMESTAMP '2020-01-02 23:59:59.999999 UTC'", "VALUES 1000");
        Session tokyo = Session.builder(getSession()).setTimeZoneKey(getTimeZoneKey("Asia/Tokyo")).build();
        assertQuery(tokyo, "SELECT count(*) FROM past FOR TIMESTAMP AS OF TIMESTAMP '2020-01-03 09:00:00'", "VALUES 2000");
        assertQuery(tokyo, "SELECT count(*) FROM past FOR TIMESTAMP AS OF DATE '2020-01-03'", "VALUES 1000");
        assertQueryFails("SELECT * FROM past FOR VERSION AS OF 99", ".*99.*");
        assertQueryFails("SELECT * FROM past FOR VERSION AS OF 'one'", "Unsupported type for table version: varchar.*");
    }
}
