package io.trino.plugin.deltaforge.product;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Needs Trino's Python client and SQLAlchemy, in {@code python3} or in the interpreter that {@code DELTAFORGE_PYTHON} names.
 */
@Tag("extended")
final class TestSqlAlchemy
{
    private static JsonNode reflected;

    @BeforeAll
    static void reflect()
            throws IOException, InterruptedException
    {
        try (TrinoSession trino = Lake.trino().connect()) {
            List.of("CREATE SCHEMA superset",
                    "CREATE TABLE superset.clustered (id bigint NOT NULL, name varchar) COMMENT 'Two keys' WITH (clustered_by = ARRAY['id', 'name'])",
                    "INSERT INTO superset.clustered VALUES (1, 'a'), (2, NULL)",
                    """
                    CREATE TABLE superset.partitioned WITH (partitioned_by = ARRAY['day']) AS
                    SELECT * FROM (VALUES (1, DATE '2025-01-01'), (NULL, DATE '2025-01-02'), (3, NULL)) t(id, day)
                    """,
                    """
                    CREATE TABLE superset.typed AS SELECT
                        true flag, SMALLINT '1' small, REAL '1.5' ratio, DECIMAL '12.34' price, X'01' bytes,
                        TIMESTAMP '2025-01-01 08:00:00.123456' wall, TIMESTAMP '2025-01-01 08:00:00.123456 UTC' instant,
                        ARRAY[1] list, MAP(ARRAY['k'], ARRAY[2]) pairs, CAST(ROW(3) AS row(zip integer)) address
                    """,
                    "CREATE TABLE superset.empty (id integer, day date) WITH (partitioned_by = ARRAY['day'])",
                    "CREATE VIEW superset.names AS SELECT name FROM superset.clustered WHERE id = 1").forEach(trino::query);
        }
        Files.writeString(Files.createDirectories(Lake.WAREHOUSE.resolve("superset/corrupt/_delta_log")).resolve("%020d.json".formatted(0)), "{\"add\":");

        Path output = Lake.DIRECTORY.resolve("superset.json");
        Path errors = Lake.DIRECTORY.resolve("superset.log");
        Process python = new ProcessBuilder(
                System.getenv().getOrDefault("DELTAFORGE_PYTHON", "python3"),
                Project.ROOT.resolve("product-tests/src/test/python/superset_reflection.py").toString(),
                "trino://analyst@%s/lake".formatted(Lake.trino().uri().getAuthority()),
                "superset")
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(python.waitFor(5, MINUTES)).isTrue();
        }
        finally {
            python.destroyForcibly();
        }
        // SQLAlchemy only warns of a type that it does not know
        assertThat(Files.readString(errors)).doesNotContain("Traceback", "SAWarning");
        reflected = new ObjectMapper().readTree(output.toFile());
    }

    @Test
    void testNames()
    {
        assertThat(texts("/schemas")).contains("superset");
        assertThat(texts("/tables")).containsExactlyInAnyOrder("clustered", "partitioned", "typed", "empty", "corrupt");
        assertThat(reflected.at("/views/names").asText()).isEqualToIgnoringWhitespace("SELECT name FROM superset.clustered WHERE (id = 1)");
        assertThat(reflected.at("/relations/clustered/comment").asText()).isEqualTo("Two keys");
        assertThat(texts("/relations/clustered/keys")).isEmpty();
    }

    @Test
    void testColumns()
    {
        assertThat(texts("/relations/clustered/columns")).containsExactly("id BIGINT NOT NULL", "name VARCHAR");
        assertThat(texts("/relations/typed/columns")).containsExactly(
                "flag BOOLEAN", "small SMALLINT", "ratio REAL", "price DECIMAL", "bytes VARBINARY", "wall TIMESTAMP", "instant TIMESTAMP", "list ARRAY", "pairs MAP", "address ROW");
    }

    @Test
    void testPreviews()
    {
        assertThat(texts("/relations/clustered/preview")).containsExactly("1 | a", "2 | None");
        assertThat(texts("/relations/partitioned/preview")).containsExactly("1 | 2025-01-01", "3 | None", "None | 2025-01-02");
        assertThat(texts("/relations/typed/preview")).containsExactly(
                "True | 1 | 1.5 | 12.34 | b'\\x01' | 2025-01-01 08:00:00.123456 | 2025-01-01 08:00:00.123456+00:00 | [1] | {'k': 2} | (zip: 3)");
        assertThat(texts("/relations/empty/preview")).isEmpty();
        assertThat(texts("/relations/names/preview")).containsExactly("a");
    }

    /**
     * Superset and the client know these columns from Iceberg, and then do not take them for partition columns.
     * Their releases that do not, filter the preview by the latest partition, if there is one.
     */
    @Test
    void testPartitionsTable()
    {
        for (String table : List.of("clustered", "partitioned", "typed", "empty")) {
            assertThat(texts("/partitions_shapes/" + table)).containsExactly("partition row", "record_count bigint", "file_count bigint", "total_size bigint", "data row");
        }
        assertThat(texts("/relations/clustered/latest_partition")).isEmpty();
    }

    private static List<String> texts(String pointer)
    {
        return reflected.requiredAt(pointer).valueStream().map(JsonNode::asText).toList();
    }
}
