package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.QueryException;
import io.trino.plugin.deltaforge.product.local.Rows;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * The test tables of the Delta Lake project. {@code expected.tsv} gives each one's row count in Spark, or the class of its error.
 */
@Tag("extended")
final class TestCorpus
{
    private static final Map<String, String> CAUSES = Map.of(
            "DELTA_FEATURES_PROTOCOL_METADATA_MISMATCH", "catalogManaged",
            "DELTA_INVALID_PROTOCOL_VERSION", "version 99",
            "DELTA_STATE_RECOVER_ERROR", "no (protocol|metadata)",
            "DELTA_VERSIONS_NOT_CONTIGUOUS", "missing",
            "FAILED_READ_FILE.FILE_NOT_EXIST", "missing|does not exist");

    @TestFactory
    Stream<DynamicTest> testTables()
            throws IOException
    {
        Optional<Path> folder = Project.shared("corpus");
        assumeTrue(folder.isPresent(), "No folder of outside tables");
        Path corpus = folder.orElseThrow();
        return Files.readAllLines(corpus.resolve("expected.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t"))
                .map(fields -> dynamicTest(fields[0], () -> assertTable(corpus.resolve(fields[0]), fields[1])));
    }

    private static void assertTable(Path source, String expected)
            throws IOException
    {
        String name = source.getFileName().toString();
        Table table = Table.copyOf(source, name);
        if (CAUSES.containsKey(expected)) {
            assertThatThrownBy(() -> table.trino("SELECT * FROM {table}"), name)
                    .isInstanceOf(QueryException.class)
                    .hasMessageContaining(name)
                    .hasMessageFindingMatch("(?i)" + CAUSES.get(expected));
            assertThat(table.lastQuery().errorType()).as(name).isNotEqualTo("INTERNAL_ERROR");
            return;
        }

        List<List<String>> columns = table.trino("DESCRIBE {table}").values();
        String projection = columns.stream().noneMatch(column -> column.get(1).contains("map(array("))
                ? "*"
                : columns.stream().map(column -> decodable(column.getFirst(), column.get(1))).collect(joining(", "));
        Rows ours = table.trino("SELECT %s FROM {table}".formatted(projection));
        Rows sparks = table.spark("SELECT %s FROM {table}".formatted(projection));
        assertThat(ours.columns()).as(name).isEqualTo(sparks.columns().stream().map(column -> column.toLowerCase(Locale.ENGLISH)).toList());
        ours.assertSameAs(sparks, name);
        assertThat(ours.values().size()).as(name).isEqualTo(Integer.parseInt(expected));
        assertThat(table.trino("SELECT count(*) FROM {table}").onlyValue()).as(name).isEqualTo(expected);
    }

    // Trino's JDBC driver cannot decode a map whose keys are arrays. The corpus has them as columns, and as the second field of one struct.
    private static String decodable(String column, String type)
    {
        if (type.startsWith("map(array(")) {
            return "map_entries(%1$s) %1$s".formatted(column);
        }
        return type.contains("map(array(") ? "%1$s IS NULL missing, %1$s.aa, map_entries(%1$s.ab) ab".formatted(column) : column;
    }
}
