package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.TestingTable.PARQUET;
import static io.trino.plugin.deltaforge.log.TestingTable.files;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * The test tables of the Delta Lake project, against what Delta Spark reads from them.
 */
final class TestLogCorpus
{
    @TestFactory
    Stream<DynamicTest> testTables(@TempDir Path directory)
            throws IOException
    {
        String shared = System.getProperty("deltaforge.shared", "");
        assumeFalse(shared.isBlank());
        Path corpus = Path.of(shared, "corpus");
        return Files.readAllLines(corpus.resolve("expected.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t"))
                .map(row -> dynamicTest(row[0], () -> {
                    TableDirectories.copy(corpus.resolve(row[0]), directory.resolve(row[0]));
                    check(new LocalFileSystem(directory), Location.of("local:///" + row[0]), row[1]);
                }));
    }

    private static void check(TrinoFileSystem fileSystem, Location location, String expected)
            throws IOException
    {
        if (!expected.matches("\\d+")) {
            assertThatThrownBy(() -> countRows(fileSystem, load(fileSystem, location)), "%s", location).isInstanceOf(TrinoException.class);
            return;
        }
        Snapshot snapshot = load(fileSystem, location);
        assertThat(countRows(fileSystem, snapshot)).as("%s", location).isEqualTo(Long.parseLong(expected));

        // Our own checkpoint must say the same
        List<AddFile> files = files(snapshot);
        Map<List<Object>, List<Object>> bounds = bounds(snapshot);
        new CheckpointWriter(TestingTable.logStorage(fileSystem, location), snapshot).write();
        Snapshot reloaded = load(fileSystem, location);
        assertThat(reloaded.definition()).isEqualTo(snapshot.definition());
        assertThat(files(reloaded)).as("%s", location).containsExactlyInAnyOrderElementsOf(files);
        assertThat(bounds(reloaded)).as("%s", location).isEqualTo(bounds);
    }

    private static Snapshot load(TrinoFileSystem fileSystem, Location location)
    {
        return TestingTable.newLogs(new LogConfig().getCacheMaxRetainedSize()).open(fileSystem, location).latest();
    }

    private static Map<List<Object>, List<Object>> bounds(Snapshot snapshot)
    {
        List<FieldPath> columns = Stream.concat(snapshot.definition().statisticsColumns().stream(), snapshot.definition().partitionColumns().stream().map(FieldPath::of)).toList();
        Map<List<Object>, List<Object>> result = new HashMap<>();
        snapshot.files(columns).forEach(batch -> columns.forEach(column -> {
            ColumnBounds bounds = batch.bounds(column);
            for (int position : batch.livePositions()) {
                result.put(List.of(batch.file(position).path(), column.toString()), Arrays.asList(bounds.minimum(position), bounds.maximum(position), bounds.nullCount(position)));
            }
        }));
        return result;
    }

    private static long countRows(TrinoFileSystem fileSystem, Snapshot snapshot)
            throws IOException
    {
        long rows = 0;
        for (AddFile file : files(snapshot)) {
            try (ConnectorPageSource source = PARQUET.open(fileSystem.newInputFile(file.location(snapshot.location())), ReadRequest.of(List.of(), ColumnMappingMode.NONE))) {
                while (!source.isFinished()) {
                    SourcePage page = source.getNextSourcePage();
                    rows += page == null ? 0 : page.getPositionCount();
                }
            }
            rows -= file.deletionVector().map(vector -> DeletionVectors.read(fileSystem, snapshot.location(), vector).getLongCardinality()).orElse(0L);
        }
        return rows;
    }
}
