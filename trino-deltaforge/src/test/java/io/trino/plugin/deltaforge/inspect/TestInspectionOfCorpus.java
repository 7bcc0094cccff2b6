package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Every report, and then a vacuum, on each readable test table of the Delta Lake project.
 */
@Tag("extended")
final class TestInspectionOfCorpus
        extends AbstractTestQueryFramework
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().addCatalogProperty("delta.vacuum.min-retention", "0s").build();
    }

    @TestFactory
    Stream<DynamicTest> testTables()
            throws IOException
    {
        String shared = System.getProperty("deltaforge.shared", "");
        assumeFalse(shared.isBlank());
        Path corpus = Path.of(shared, "corpus");
        return Files.readAllLines(corpus.resolve("expected.tsv")).stream()
                .map(line -> line.split("\t"))
                .filter(row -> row[1].matches("\\d+"))
                .map(row -> dynamicTest(row[0], () -> check(corpus.resolve(row[0]), row[0], row[1])));
    }

    private void check(Path source, String name, String rows)
            throws IOException
    {
        OutsideWriter table = new OutsideWriter(getQueryRunner(), name);
        for (String file : TableDirectories.files(source)) {
            Files.createDirectories(table.directory().resolve(file).getParent());
            Files.write(table.directory().resolve(file), Files.readAllBytes(source.resolve(file)));
        }
        TestInspection.SUFFIXES.forEach(suffix -> assertQuerySucceeds("TABLE \"%s$%s\"".formatted(name, suffix)));
        assertQuery("SELECT coalesce(num_records, %s) FROM \"%s$detail\"".formatted(rows, name), "VALUES " + rows);

        table.createFile("stray");
        table.age(Duration.ofDays(2));
        String vacuum = "CALL system.vacuum('test', '%s', '0s')".formatted(name);
        if (table.latest().definition().uses(TableFeature.ICEBERG_COMPAT_V2)) {
            assertQueryFails(vacuum, ".*icebergCompatV2.*");
            return;
        }
        assertUpdate(vacuum);
        assertThat(table.directory().resolve("stray")).doesNotExist();
        // Reads every file and deletion vector, without values that the test client cannot decode
        assertQuerySucceeds("EXPLAIN ANALYZE TABLE \"%s\"".formatted(name));
        assertQuery("SELECT count(*) FROM \"%s\"".formatted(name), "VALUES " + rows);
    }
}
