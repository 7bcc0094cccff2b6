package io.trino.plugin.deltaforge.faults;

import com.google.common.io.MoreFiles;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.testing.MaterializedRow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/**
 * Keeps one copy of each state that faults leave a table in, with the rows that we read from it. The product tests show them to Delta Spark.
 */
final class FaultedTables
{
    private static final Path DIRECTORY = Path.of("target/faulted-tables");

    private final Set<State> seen = new HashSet<>();

    private record State(String write, List<String> files, Optional<List<MaterializedRow>> rows) {}

    FaultedTables()
            throws IOException
    {
        if (Files.exists(DIRECTORY)) {
            MoreFiles.deleteRecursively(DIRECTORY, ALLOW_INSECURE);
        }
    }

    /**
     * @param rows empty if there is no table
     */
    void keep(String write, Path table, Optional<List<MaterializedRow>> rows)
            throws IOException
    {
        if (!Files.exists(table) || !seen.add(new State(write, TableDirectories.files(table).stream().map(file -> describe(table, file)).sorted().toList(), rows))) {
            return;
        }
        Path state = Files.createDirectories(DIRECTORY.resolve("%s-%s".formatted(write, seen.size())));
        TableDirectories.copy(table, state.resolve("table"));
        if (rows.isPresent()) {
            Files.write(state.resolve("rows.txt"), rows.get().stream().map(row -> row.getFields().toString()).toList());
        }
    }

    // The sizes of whole log files vary with the times and random names in them
    private static String describe(Path table, String file)
    {
        long size = table.resolve(file).toFile().length();
        return file.replaceAll("(part-\\w+-)?\\p{XDigit}{8}-[-\\p{XDigit}]{27}", "*") + " " + (file.startsWith("_delta_log") ? Long.highestOneBit(size) : size);
    }
}
