package io.trino.plugin.deltaforge;

import com.google.common.io.Resources;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Each folder of {@code released} holds some statements, and the schema that a release made from them. Today's code
 * must read and change that schema just as it does the one that it makes itself. Never write such a folder anew.
 */
final class TestReleasedTables
        extends AbstractTestQueryFramework
{
    private static final List<String> QUERIES = List.of(
            "SELECT * FROM %s.clustered",
            "SELECT * FROM %s.clustered WHERE day = DATE '2020-01-08' AND id < 500",
            "SELECT * FROM %s.clustered FOR VERSION AS OF 3",
            "SHOW STATS FOR %s.clustered",
            "SELECT * FROM %s.partitioned",
            "SELECT id, _change_type FROM TABLE(system.table_changes('%s', 'partitioned'))",
            "SELECT count(*) FROM TABLE(system.optimize_plan('%s', 'clustered'))");

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().addCatalogProperty("delta.target-max-file-size", "12kB").build();
    }

    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void testTablesOpenWhole(String release)
            throws IOException, URISyntaxException
    {
        Path folder = Path.of(Resources.getResource("released/" + release).toURI());
        TableDirectories.copy(folder.resolve("schema"), DeltaforgeQueryRunner.warehouse(getQueryRunner()).resolve("released"));
        for (String statement : Files.readString(folder.resolve("statements.sql")).split(";\n")) {
            computeActual(statement.replace("released", "today"));
        }
        assertQuery("SELECT count(*) FROM released.clustered", "VALUES 1981");
        assertQuery("SELECT count(*) FROM released.names", "VALUES 8");
        QUERIES.forEach(this::assertSame);

        for (String schema : List.of("released", "today")) {
            assertUpdate("DELETE FROM %s.clustered WHERE id = 8".formatted(schema), 1);
            computeActual("ALTER TABLE %s.clustered EXECUTE optimize(mode => 'full')".formatted(schema));
        }
        assertSame(QUERIES.getFirst());
        assertUpdate("DROP SCHEMA released CASCADE");
        assertUpdate("DROP SCHEMA today CASCADE");
    }

    private void assertSame(String sql)
    {
        assertThat(computeActual(sql.formatted("released")).getMaterializedRows()).as(sql).isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(computeActual(sql.formatted("today")).getMaterializedRows());
    }
}
