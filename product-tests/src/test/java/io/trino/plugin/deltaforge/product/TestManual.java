package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Types the manual's examples into a server. Each page gets a new session on a fresh sample schema.
 */
@TestInstance(PER_CLASS)
@Execution(SAME_THREAD)
final class TestManual
{
    private static final Path DOCS = Project.ROOT.resolve("docs");
    // Its first block creates the sample schema
    private static final Path START = DOCS.resolve("start.md");
    private static final Path DIRECTORY = Lake.DIRECTORY.resolve("manual");
    // The one name in the examples that a reader has to replace
    private static final String BUCKET = "s3://my-bucket";
    private static final Path DISK = DIRECTORY.resolve("my-bucket");

    private LocalTrino server;
    private TrinoSession trino;

    @BeforeAll
    void startServer()
            throws IOException
    {
        server = Lake.server("manual/trino")
                .catalogProperties(Map.of("deltaforge.warehouse", Files.createDirectories(DIRECTORY.resolve("warehouse")).toString()))
                .catalog("hive", Map.of(
                        "connector.name", "deltaforge",
                        "hive.metastore", "file",
                        "hive.metastore.catalog.dir", "file://" + Files.createDirectories(DISK.resolve("metastore")),
                        "hive.metastore.disable-location-checks", "true",
                        "deltaforge.local-root", DISK.toString(),
                        "delta.register-table-procedure.enabled", "true"))
                .start();
    }

    @AfterAll
    void stopServer()
    {
        server.close();
    }

    @BeforeEach
    void connect()
    {
        trino = server.connect();
    }

    @AfterEach
    void startOver()
    {
        trino.query("DROP SCHEMA IF EXISTS lake.shop CASCADE");
        trino.close();
    }

    @ParameterizedTest
    @MethodSource("otherPagesWithExamples")
    void testExamples(Path page)
            throws IOException
    {
        createSample();
        Examples.read(page).forEach(this::run);
    }

    @Test
    void testStartShowsWhatItSays()
            throws IOException
    {
        List<List<Double>> readShares = Examples.read(START).stream()
                .flatMap(block -> run(block).stream())
                .filter(rows -> rows.columns().contains("read_share"))
                .map(rows -> rows.column("read_share").stream().map(Double::valueOf).toList())
                .toList();
        assertThat(readShares.getFirst()).hasSize(2).allMatch(share -> share > 0.95);
        assertThat(readShares.getLast()).hasSize(2).allMatch(share -> share < 0.5);
        assertThat(trino.lastQuery().rowsDecoded()).isBetween(1L, 40_000L);
    }

    @Test
    void testManualNamesWhatSqlOffers()
            throws IOException
    {
        createSample();
        List<String> names = new ArrayList<>();
        trino.query("SHOW SESSION LIKE 'lake.%'").column("Name").forEach(name -> names.add(name.substring("lake.".length())));
        for (String kind : List.of("schema", "table", "analyze")) {
            names.addAll(trino.query("SELECT property_name FROM system.metadata.%s_properties WHERE catalog_name = 'lake'".formatted(kind)).column("property_name"));
        }
        names.addAll(trino.query("SELECT procedure_name FROM system.jdbc.procedures WHERE procedure_cat = 'lake'").column("procedure_name"));
        for (String suffix : List.of("clustering", "detail", "files", "history", "partitions", "properties")) {
            names.addAll(columns("\"sales$%s\"".formatted(suffix)));
        }
        for (String function : List.of("optimize_plan", "recommend_clustering", "vacuum_plan")) {
            names.addAll(columns("TABLE(system.%s('shop', 'sales'))".formatted(function)));
        }
        names.addAll(columns("system.maintenance_runs"));
        names.addAll(trino.metrics("ALTER TABLE sales EXECUTE optimize").column("metric_name"));

        StringBuilder manual = new StringBuilder();
        for (Path page : pages()) {
            manual.append(Files.readString(page));
        }
        assertThat(names).contains("data_skipping_enabled", "clustered_by", "health").filteredOn(name -> manual.indexOf("`" + name + "`") < 0).isEmpty();
    }

    @Test
    void testNoExampleIsPassedOver()
    {
        assertThat(Examples.parse("1. Run\n\n   ```sql\n   SELECT ';', \"a;\" -- it's;\n   FROM t; USE s; -- done;\n   ```\n"))
                .containsExactly(List.of("SELECT ';', \"a;\" -- it's;\n   FROM t", "USE s"));
        for (String markdown : List.of("```sql\nSELECT 1\n```", "```\nSELECT 1;\n```", "```SQL\nSELECT 1;\n```", "~~~sql\nSELECT 1;\n~~~", "```sql\nSELECT 1;")) {
            assertThatThrownBy(() -> Examples.parse(markdown)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    static List<Path> otherPagesWithExamples()
            throws IOException
    {
        List<Path> found = new ArrayList<>();
        for (Path page : pages()) {
            if (!page.equals(START) && !Examples.read(page).isEmpty()) {
                found.add(page);
            }
        }
        return found;
    }

    private static List<Path> pages()
            throws IOException
    {
        try (Stream<Path> files = Stream.concat(Files.list(Project.ROOT), Files.list(DOCS))) {
            return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
        }
    }

    private void createSample()
            throws IOException
    {
        run(Examples.read(START).getFirst());
    }

    private List<Rows> run(List<String> statements)
    {
        return statements.stream().map(sql -> trino.query(sql.replace(BUCKET, "file://" + DISK))).toList();
    }

    private List<String> columns(String relation)
    {
        return trino.query("SELECT * FROM %s LIMIT 0".formatted(relation)).columns();
    }
}
