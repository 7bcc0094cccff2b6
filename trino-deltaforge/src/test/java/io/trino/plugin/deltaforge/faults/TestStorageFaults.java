package io.trino.plugin.deltaforge.faults;

import com.google.common.io.MoreFiles;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.plugin.deltaforge.faults.FaultyStorage.Fault;
import io.trino.plugin.deltaforge.faults.FaultyStorage.Moment;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorType;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_COMMIT_OUTCOME_UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Fails the storage calls of each kind of write, one at a time. The system property {@code deltaforge.faults}
 * says how many faults are drawn for each kind, beside those at the commit. A large number tries them all.
 */
@Tag("extended")
@Execution(SAME_THREAD)
final class TestStorageFaults
        extends AbstractTestQueryFramework
{
    private static final int DRAWN_FAULTS = Integer.getInteger("deltaforge.faults", 4);
    private static final String VECTORS = "deletion_vectors_enabled = true";
    private static final String REWRITES = "deletion_vectors_enabled = false, change_data_feed_enabled = true";
    private static final String MERGE =
            """
            MERGE INTO %s t USING (VALUES 5, 150, 999) s (id) ON t.id = s.id
            WHEN MATCHED AND s.id = 5 THEN DELETE WHEN MATCHED THEN UPDATE SET v = 0 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)""";

    private final FaultyStorage storage = new FaultyStorage();
    private FaultedTables forSpark;
    private int tables;

    private enum Write
    {
        INSERT(VECTORS, "INSERT INTO %s VALUES (1000, 1), (1001, 2)"),
        CREATE_TABLE_AS("", "CREATE TABLE %s WITH (clustered_by = ARRAY['id']) AS SELECT * FROM (VALUES (1, 1), (2, 2)) t (id, v)"),
        REPLACE_TABLE(VECTORS, "CREATE OR REPLACE TABLE %s AS SELECT * FROM (VALUES (1, 1), (2, 2)) t (id, v)"),
        DELETE_BY_VECTORS(VECTORS, "DELETE FROM %s WHERE id IN (5, 150)"),
        DELETE_BY_REWRITE(REWRITES, "DELETE FROM %s WHERE id IN (5, 150)"),
        UPDATE_BY_VECTORS(VECTORS, "UPDATE %s SET v = 0 WHERE id IN (5, 150)"),
        UPDATE_BY_REWRITE(REWRITES, "UPDATE %s SET v = 0 WHERE id IN (5, 150)"),
        MERGE_BY_VECTORS(VECTORS, MERGE),
        MERGE_BY_REWRITE(REWRITES, MERGE),
        EXECUTE_OPTIMIZE(VECTORS, "ALTER TABLE %s EXECUTE optimize(mode => 'full')"),
        CALL_OPTIMIZE(VECTORS, "CALL system.optimize(schema_name => 'test', table_name => '%s', mode => 'full')"),
        CHECKPOINT_AND_LOG_CLEANUP(VECTORS + ", checkpoint_interval = 2", "INSERT INTO %s VALUES (1000, 1)"),
        VACUUM(REWRITES, "CALL system.vacuum('test', '%s', '0s')");

        private final String properties;
        private final String sql;

        Write(String properties, String sql)
        {
            this.properties = properties;
            this.sql = sql;
        }
    }

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        forSpark = new FaultedTables();
        return DeltaforgeQueryRunner.builder()
                .withOneWriter()
                .addCatalogProperty("delta.vacuum.min-retention", "0s")
                .addCatalogProperty("deltaforge.vacuum.uncommitted-file-retention", "0s")
                // Otherwise the calls of a vacuum would depend on the other tables
                .addCatalogProperty("deltaforge.clone-search.max-tables", "0")
                .wrapFileSystem(storage::wrap)
                .build();
    }

    @ParameterizedTest
    @EnumSource
    void testTableIsWhollyOldOrNew(Write write)
            throws IOException
    {
        String original = "before_" + write.name().toLowerCase(Locale.ROOT);
        if (write != Write.CREATE_TABLE_AS) {
            create(original, write.properties);
        }
        Optional<List<MaterializedRow>> before = rows(original);

        String undisturbed = copy(original);
        storage.start(Optional.empty());
        computeActual(write.sql.formatted(undisturbed));
        List<String> calls = storage.recover();
        Optional<List<MaterializedRow>> after = rows(undisturbed);
        if (write == Write.CHECKPOINT_AND_LOG_CLEANUP) {
            assertThat(calls).contains("renameFile", "deleteFiles");
        }

        SoftAssertions softly = new SoftAssertions();
        List<Fault> faults = faults(calls);
        int failed = 0;
        for (Fault fault : faults) {
            String table = copy(original);
            storage.start(Optional.of(fault));
            Optional<QueryFailedException> failure = run(write.sql.formatted(table));
            storage.recover();
            failed += failure.isPresent() ? 1 : 0;
            try {
                check(write, table, failure, before, after);
            }
            catch (AssertionError | QueryFailedException e) {
                softly.fail("%s at %s of %s: %s".formatted(fault, calls.get(fault.call()), table, e.getMessage()));
            }
        }
        IO.println("Figures: %s makes %s storage calls. Of %s faults, %s failed the statement.".formatted(write, calls.size(), faults.size(), failed));
        softly.assertAll();
        assertThat(failed).isPositive();
    }

    @Test
    void testCommitThatIsWrittenAndThenReportedAsFailed()
            throws IOException
    {
        create("reported", VECTORS);
        storage.start(Optional.empty());
        computeActual(Write.INSERT.sql.formatted(copy("reported")));
        int commit = storage.recover().indexOf("createExclusive");

        String table = copy("reported");
        storage.start(Optional.of(new Fault(commit, Moment.AFTER, false)));
        computeActual(Write.INSERT.sql.formatted(table));
        assertThat(storage.recover().get(commit)).isEqualTo("createExclusive");
        assertQuery("SELECT id FROM %s WHERE id >= 1000".formatted(copy(table)), "VALUES 1000, 1001");
    }

    private void check(Write write, String table, Optional<QueryFailedException> failure, Optional<List<MaterializedRow>> before, Optional<List<MaterializedRow>> after)
            throws IOException
    {
        Optional<List<MaterializedRow>> found = rows(table);
        forSpark.keep(write.name(), directory(table), found);
        if (failure.isEmpty()) {
            assertThat(found).as("acknowledged").isEqualTo(after);
        }
        else {
            ErrorCode code = Failures.code(failure.get());
            assertThat(code.getType()).as("%s: %s", code, failure.get()).isEqualTo(ErrorType.EXTERNAL);
            assertThat(failure.get()).hasMessageContaining(FaultyStorage.MESSAGE).hasMessageContaining(table);
            assertThat(found).as("%s", failure.get()).isIn(code.equals(DELTAFORGE_COMMIT_OUTCOME_UNKNOWN.toErrorCode()) ? List.of(before, after) : List.of(before));
        }
        if (!found.equals(after)) {
            computeActual(write.sql.formatted(table));
        }

        new OutsideWriter(getQueryRunner(), table).age(Duration.ofSeconds(1));
        computeActual(Write.VACUUM.sql.formatted(table));
        assertThat(leftOver(table)).as("left after vacuum").isEmpty();
        forSpark.keep(write.name(), directory(table), after);
        // Nothing of a copy is cached
        String copy = copy(table);
        assertThat(rows(copy)).as("after vacuum").isEqualTo(after);
        MoreFiles.deleteRecursively(directory(copy), ALLOW_INSECURE);
        MoreFiles.deleteRecursively(directory(table), ALLOW_INSECURE);
    }

    private static List<Fault> faults(List<String> calls)
    {
        List<Fault> atCommit = new ArrayList<>();
        List<Fault> others = new ArrayList<>();
        for (int call = 0; call < calls.size(); call++) {
            for (Moment moment : Moment.values()) {
                if (call == calls.indexOf("createExclusive")) {
                    atCommit.add(new Fault(call, moment, moment != Moment.AFTER));
                    others.add(new Fault(call, moment, moment == Moment.AFTER));
                }
                else if (moment.appliesTo(calls.get(call))) {
                    others.addAll(List.of(new Fault(call, moment, false), new Fault(call, moment, true)));
                }
            }
        }
        Collections.shuffle(others, new Random(1));
        return Stream.concat(atCommit.stream(), others.stream().limit(DRAWN_FAULTS)).toList();
    }

    /**
     * Three files, one of which has lost a row, in a log that is past its retention. The next version is even.
     */
    private void create(String table, String properties)
            throws IOException
    {
        assertUpdate("CREATE TABLE %s (id bigint, v bigint) WITH (clustered_by = ARRAY['id'], %s)".formatted(table, properties));
        for (int start = 0; start < 300; start += 100) {
            assertUpdate("INSERT INTO %s SELECT n, n FROM UNNEST(sequence(%s, %s)) t(n)".formatted(table, start, start + 99), 100);
        }
        assertUpdate("DELETE FROM %s WHERE id = 7".formatted(table), 1);
        assertUpdate("COMMENT ON TABLE %s IS 'old'".formatted(table));
        new OutsideWriter(getQueryRunner(), table).age(Duration.ofDays(40));
    }

    private Optional<QueryFailedException> run(String sql)
    {
        try {
            getQueryRunner().execute(sql);
            return Optional.empty();
        }
        catch (QueryFailedException e) {
            return Optional.of(e);
        }
    }

    /**
     * Empty if there is no such table.
     */
    private Optional<List<MaterializedRow>> rows(String table)
    {
        return getQueryRunner().tableExists(getSession(), table) ? Optional.of(computeActual("SELECT id, v FROM %s ORDER BY id".formatted(table)).getMaterializedRows()) : Optional.empty();
    }

    private List<String> leftOver(String table)
    {
        OutsideWriter reader = new OutsideWriter(getQueryRunner(), table);
        List<String> needed = reader.files().stream()
                .flatMap(file -> Stream.concat(
                        Stream.of(file.location(reader.latest().location())),
                        file.deletionVector().flatMap(vector -> DeletionVectors.location(reader.latest().location(), vector)).stream()))
                .map(Location::fileName)
                .toList();
        return files(table).stream()
                .filter(file -> file.startsWith("_delta_log") ? file.endsWith(".tmp") : !needed.contains(Path.of(file).getFileName().toString()))
                .toList();
    }

    private String copy(String table)
            throws IOException
    {
        String copy = "copy_" + tables++;
        if (Files.exists(directory(table))) {
            TableDirectories.copy(directory(table), directory(copy));
        }
        return copy;
    }

    private List<String> files(String table)
    {
        return Files.exists(directory(table)) ? TableDirectories.files(directory(table)) : List.of();
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
