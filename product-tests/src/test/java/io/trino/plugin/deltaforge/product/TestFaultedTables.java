package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.Project;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Delta Spark reads the tables that the plugin's {@code TestStorageFaults} left, and must find the rows that we found.
 */
@Tag("extended")
final class TestFaultedTables
{
    private static final Path STATES = Project.ROOT.resolve("trino-deltaforge/target/faulted-tables");

    @Test
    void testSparkFindsTheSameRows()
            throws IOException
    {
        assertThat(STATES).as("the output of TestStorageFaults").isNotEmptyDirectory();
        SoftAssertions softly = new SoftAssertions();
        try (Stream<Path> listing = Files.list(STATES)) {
            List<Path> states = listing.sorted().toList();
            for (Path state : states) {
                String query = "SELECT id, v FROM %s ORDER BY id".formatted(LocalSpark.table(state.resolve("table")));
                if (Files.exists(state.resolve("rows.txt"))) {
                    softly.assertThat(Lake.SPARK.query(query).values()).as("%s", state).map(List::toString).isEqualTo(Files.readAllLines(state.resolve("rows.txt")));
                }
                else {
                    softly.assertThatThrownBy(() -> Lake.SPARK.query(query), "%s", state).hasMessageMatching("(?s).*(not a Delta table|doesn't exist|does not exist|No file found).*");
                }
            }
            IO.println("Figures: Delta Spark read %s different states that storage faults left.".formatted(states.size()));
        }
        softly.assertAll();
    }
}
