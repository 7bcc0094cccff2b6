package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.Isolated;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Skipping and time travel on the files, bounds and checkpoints that Spark writes. It runs alone, as it changes Spark's settings.
 */
@Isolated
@Execution(SAME_THREAD)
final class TestReading
{
    private static final String LONG_TEXT = "p".repeat(70);
    private static final String CORPUS_WITH_ODD_BOUNDS = "kernel-timestamp-.*|type-widening|data-skipping-basic-stats-all-types-checkpoint|data-skipping-change-.*|data-reader-partition-values"
            + "|basic-decimal-table-legacy|dv-partitioned-with-checkpoint|collations-table|delta-0.1.0|delta-1.2.1";

    // Each column ascends with the id, and has runs of nulls
    private static final String EDGE_ROWS = Stream.of(
                    ascending("l", "bigint", "-9223372036854775808", "-1", "9007199254740993", "9223372036854775807"),
                    ascending("f", "float", "-Infinity", "-0.0", "0.1", "NaN"),
                    ascending("d", "double", "-1.5", "0.0", "Infinity", "NaN"),
                    ascending("n", "decimal(18,0)", "-999999999999999999", "0", "999999999999999998", "999999999999999999"),
                    ascending("w", "decimal(38,10)", "-9999999999999999999999999999.9999999999", "-0.0000000001", "1.5", "9999999999999999999999999999.9999999999"),
                    ascending("v", "string", "", LONG_TEXT + "a", LONG_TEXT + "😀", "😀".repeat(40)),
                    ascending("dt", "date", "0001-01-01", "1582-10-04", "1969-12-31", "9999-12-31"),
                    ascending("tz", "timestamp", "1000-01-01 00:00:00.000001", "1969-12-31 23:59:59.999999", "2024-04-01 00:00:00.0005", "9999-12-31 23:59:59.999999"),
                    ascending("ts", "timestamp_ntz", "0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "2024-04-01 00:00:00.0001", "2024-04-01 00:00:00.0005"))
            .collect(joining(", ", "SELECT id, ", " FROM range(0, 48, 1, 1)"));

    @Test
    void testStatisticsOnlyAsStructsInSidecars()
            throws IOException
    {
        Table table = edgeTable(
                "edges_in_sidecars",
                "delta.checkpointPolicy = 'v2', delta.checkpoint.writeStatsAsJson = false, delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name', delta.checkpointInterval = 1",
                Map.of("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"));
        table.spark("DELETE FROM {table} WHERE id IN (0, 20, 47)");
        Files.delete(table.log().file(0, "json"));
        Files.writeString(table.log().directory().resolve("_last_checkpoint"), "{\"version\":");
        Table copy = Table.copyOf(table.path(), "edges_in_sidecars_copy");
        assertThat(copy.log().directory().resolve("_sidecars")).isNotEmptyDirectory();

        copy.trino("SELECT * FROM {table}").assertSameAs(table.spark(EDGE_ROWS + " WHERE id NOT IN (0, 20, 47)"), "rows");
        assertReads(copy, "id = 21", 1, 2);
        assertReads(copy, "tz > TIMESTAMP '2024-04-01 00:00:00.0001 UTC' AND tz < TIMESTAMP '2025-01-01 UTC'", 2, 12);
        assertSkippingLosesNoRow(copy);
    }

    @Tag("extended")
    @Test
    void testLegacyCalendarAndEncodings()
    {
        Table table = edgeTable("edges_in_legacy_files", "delta.checkpointInterval = 10", Map.of(
                "spark.sql.parquet.outputTimestampType", "INT96",
                "spark.sql.parquet.writeLegacyFormat", "true",
                "spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY",
                "spark.sql.parquet.int96RebaseModeInWrite", "LEGACY"));
        table.trino("SELECT * FROM {table}").assertSameAs(table.spark(EDGE_ROWS), "rows");
        assertReads(table, "id = 21", 1, 2);
        assertSkippingLosesNoRow(table);
    }

    @Test
    void testShreddedVariant()
    {
        Table table = new Table("shredded");
        Map<String, String> shredding = Map.of(
                "spark.sql.variant.writeShredding.enabled", "true",
                "spark.sql.variant.forceShreddingSchemaForTest", "a bigint, b array<string>, c struct<d: decimal(9,2)>");
        withSettings(shredding, () -> table.spark(
                """
                CREATE TABLE {table} USING delta TBLPROPERTIES (delta.enableVariantShredding = true) AS SELECT /*+ COALESCE(1) */ parse_json(text) v FROM VALUES
                    ('{"a":1,"b":["x",null,2],"c":{"d":1.25,"e":true},"z":[{}]}'), ('{"a":"text","c":5}'), ('{"a":null}'), ('{}'), ('[1]'), ('null'), (NULL) t(text)
                """));
        assertThat(table.agreedRows().values()).hasSize(7);
        Path file = table.path().resolve(table.log().liveFiles().getFirst().required("path").asText());
        assertThat(file).content(ISO_8859_1).contains("typed_value");
    }

    @Test
    void testTimeTravelByInCommitTimestamps()
            throws IOException
    {
        Table table = new Table("stamped");
        table.spark("CREATE TABLE {table} USING delta AS SELECT 0 id");
        table.spark("ALTER TABLE {table} SET TBLPROPERTIES (delta.enableInCommitTimestamps = true)");
        table.spark("INSERT INTO {table} VALUES (2)");
        table.trino("INSERT INTO {table} VALUES (3)");
        // As after a copy, the times of the files say nothing about the stamped versions
        Table copy = table.fromCommits();
        Instant yesterday = Instant.now().truncatedTo(DAYS).minus(1, DAYS);
        for (int version = 0; version <= 3; version++) {
            Files.setLastModifiedTime(copy.log().file(version, "json"), FileTime.from(yesterday.plusSeconds(version)));
        }

        Instant second = Instant.ofEpochMilli(copy.log().actions(2, "commitInfo").getFirst().required("inCommitTimestamp").asLong());
        Map.of(yesterday.plusSeconds(60), 1, second.minusMillis(1), 1, second, 2).forEach((time, rows) ->
                assertThat(copy.agreed("SELECT id FROM {table} FOR TIMESTAMP AS OF TIMESTAMP '%s UTC'".formatted(time.toString().replace('T', ' ').replace("Z", ""))).values()).hasSize(rows));
        assertThatThrownBy(() -> copy.trino("SELECT * FROM {table} FOR TIMESTAMP AS OF DATE '2000-01-01'")).hasMessageContaining("The earliest is from " + yesterday);
    }

    @Tag("extended")
    @TestFactory
    Stream<DynamicTest> testSkippingInCorpus()
            throws IOException
    {
        Optional<Path> corpus = Project.shared("corpus");
        assumeTrue(corpus.isPresent(), "No folder of outside tables");
        return Files.readAllLines(corpus.orElseThrow().resolve("expected.tsv")).stream()
                .map(line -> line.split("\t"))
                .filter(fields -> fields[0].matches(CORPUS_WITH_ODD_BOUNDS))
                .map(fields -> dynamicTest(fields[0], () -> assertSkippingLosesNoRow(Table.copyOf(corpus.orElseThrow().resolve(fields[0]), "skipping_" + fields[0]))));
    }

    /**
     * Filters each scalar column at its own values, and compares with counts from a scan that has no filter.
     */
    private static void assertSkippingLosesNoRow(Table table)
    {
        for (List<String> description : table.trino("DESCRIBE {table}").values()) {
            String column = '"' + description.get(0) + '"';
            String type = description.get(1);
            if (type.matches("(array|map|row|json|varbinary).*")) {
                continue;
            }
            List<String> values = table.trino("SELECT CAST(x AS varchar) text FROM (SELECT DISTINCT %s x FROM {table}) WHERE x IS NOT NULL ORDER BY x".formatted(column)).column("text");
            List<String> filters = new ArrayList<>(List.of(column + " IS NULL", column + " IS NOT NULL"));
            IntStream.range(0, values.isEmpty() ? 0 : 4).map(step -> step * (values.size() - 1) / 3).distinct().forEach(index -> {
                for (String operator : List.of("=", "<", ">")) {
                    filters.add("%s %s CAST('%s' AS %s)".formatted(column, operator, values.get(index).replace("'", "''"), type));
                }
            });
            Rows expected = table.trino(filters.stream().map("count_if(%s)"::formatted).collect(joining(", ", "SELECT ", " FROM {table}")));
            Rows actual = table.trino(IntStream.range(0, filters.size())
                    .mapToObj(index -> "SELECT %s i FROM {table} WHERE %s".formatted(index, filters.get(index)))
                    .collect(joining(" UNION ALL ", "SELECT %s FROM (".formatted(IntStream.range(0, filters.size()).mapToObj("count_if(i = %s)"::formatted).collect(joining(", "))), ")")));
            actual.assertSameAs(expected, table.path().getFileName() + ": " + filters);

            if (!values.isEmpty() && !type.matches("real|double")) {
                assertThat(table.trino("SELECT CAST(min(%1$s) AS varchar), CAST(max(%1$s) AS varchar) FROM {table}".formatted(column)).values())
                        .containsExactly(List.of(values.getFirst(), values.getLast()));
                assertThat(table.trino("SELECT CAST(x AS varchar) FROM (SELECT %s x FROM {table} ORDER BY 1 DESC LIMIT 1)".formatted(column)).onlyValue()).isEqualTo(values.getLast());
            }
        }
    }

    private static void assertReads(Table table, String filter, int files, int maxRowsDecoded)
    {
        assertThat(table.trino("SELECT id FROM {table} WHERE " + filter).values()).as(filter).isNotEmpty();
        assertThat(table.lastQuery().filesSelected()).as(filter).isEqualTo(files);
        assertThat(table.lastQuery().rowsDecoded()).as(filter).isLessThanOrEqualTo(maxRowsDecoded);
    }

    /**
     * Six files of eight rows, in pages of two.
     */
    private static Table edgeTable(String name, String properties, Map<String, String> settings)
    {
        Table table = new Table(name);
        Map<String, String> smallPieces = Map.of("spark.sql.files.maxRecordsPerFile", "8", "parquet.page.row.count.limit", "2", "parquet.page.size.row.check.min", "1");
        withSettings(smallPieces, () -> withSettings(settings, () -> table.spark("CREATE TABLE {table} USING delta TBLPROPERTIES (%s) AS %s".formatted(properties, EDGE_ROWS))));
        return table;
    }

    private static void withSettings(Map<String, String> settings, Runnable action)
    {
        settings.forEach((key, value) -> Lake.SPARK.query("SET %s=%s".formatted(key, value)));
        try {
            action.run();
        }
        finally {
            settings.keySet().forEach(key -> Lake.SPARK.query("RESET " + key));
        }
    }

    private static String ascending(String name, String type, String... values)
    {
        return "CAST(if(id BETWEEN 8 AND 17, NULL, array('%s')[id div 12]) AS %s) %s".formatted(String.join("', '", values), type, name);
    }
}
