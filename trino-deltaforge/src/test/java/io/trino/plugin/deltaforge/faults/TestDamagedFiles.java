package io.trino.plugin.deltaforge.faults;

import com.google.common.io.MoreFiles;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.TableDirectories;
import io.trino.spi.ErrorType;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.trino.plugin.deltaforge.faults.Fuzzer.DAMAGES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Damages one file of a table at a time. The system property {@code deltaforge.damages} says how often for each kind of file.
 */
@Execution(SAME_THREAD)
final class TestDamagedFiles
        extends AbstractTestQueryFramework
{
    private static final String ROWS = "SELECT * FROM %s ORDER BY id";

    private int tables;

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().build();
    }

    @ParameterizedTest
    @ValueSource(strings = {".zstd.parquet", ".checkpoint.parquet", ".bin"})
    void testBinaryFileGivesItsRowsOrAnError(String suffix)
            throws IOException
    {
        String original = create("checkpoint_interval = 2");
        // Without the commits nothing can stand in for the checkpoint
        for (int version = 0; version < 2; version++) {
            Files.delete(directory(original).resolve(commit(version)));
        }
        List<MaterializedRow> rows = computeActual(ROWS.formatted(original)).getMaterializedRows();
        String file = find(original, suffix);
        byte[] whole = Files.readAllBytes(directory(original).resolve(file));

        Random random = new Random(1);
        List<String> problems = new ArrayList<>();
        int errors = 0;
        for (int trial = 0; trial < DAMAGES; trial++) {
            int position = random.nextInt(1, whole.length);
            boolean cut = trial % 10 == 0;
            byte[] damaged = Arrays.copyOf(whole, cut ? position : whole.length);
            if (!cut) {
                damaged[position] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
            String table = copy(original, file, damaged);
            String damage = "%s at %s of %s".formatted(cut ? "cut" : "flip", position, whole.length);
            try {
                if (!computeActual(ROWS.formatted(table)).getMaterializedRows().equals(rows)) {
                    problems.add(damage + ": other rows");
                }
            }
            catch (QueryFailedException e) {
                errors++;
                if (Failures.code(e).getType() != ErrorType.EXTERNAL || !e.getMessage().contains(file)) {
                    problems.add("%s: %s %s".formatted(damage, Failures.code(e), e.getMessage()));
                }
            }
            MoreFiles.deleteRecursively(directory(table), ALLOW_INSECURE);
        }
        assertThat(problems).isEmpty();
        assertThat(errors).isPositive();
    }

    @Test
    void testDamagedColumnNameIsNoMissingColumn()
            throws IOException
    {
        String original = create("column_mapping_mode = 'NONE'");
        String file = find(original, ".zstd.parquet");
        String table = copy(original, file, Files.readString(directory(original).resolve(file), ISO_8859_1).replaceFirst("price", "prize").getBytes(ISO_8859_1));
        assertQueryFails(ROWS.formatted(table), ".*its footer calls one column both prize and price");
    }

    @Test
    void testNamelessFieldAndHugeVectorAreRefused()
            throws IOException
    {
        String original = create("column_mapping_mode = 'NONE'");
        assertQueryFails(ROWS.formatted(edit(original, 0, "\\bday\\b", "")), ".*a field in the schema has no name");
        assertQueryFails(ROWS.formatted(edit(original, 2, "(sizeInBytes.:)\\d+", "$12147483647")), ".*is damaged: the log gives it 2147483647 bytes.*");
    }

    @Test
    void testWrongSizeLosesNoRowUnnoticed()
            throws IOException
    {
        String original = create("column_mapping_mode = 'NONE'");
        String file = find(original, ".zstd.parquet");
        for (String size : List.of("0", "100", "1000000000")) {
            String table = edit(original, 2, "(\"size\":)\\d+", "$1" + size);
            assertThatThrownBy(() -> computeActual(ROWS.formatted(table))).hasMessageContaining(file);
        }
    }

    @Test
    void testBadPartitionValueNamesItsFile()
            throws IOException
    {
        assertUpdate("CREATE TABLE parted WITH (partitioned_by = ARRAY['p']) AS SELECT 1 id, 7 p", 1);
        String table = edit("parted", 0, "\"p\":\"7\"", "\"p\":\"x\"");
        for (String filter : List.of("true", "p > 0")) {
            assertQueryFails("SELECT * FROM %s WHERE %s".formatted(table, filter), ".*/p=7/.*parquet: The log gives partition column p the value 'x'.*");
        }
    }

    /**
     * A commit has no checksum, so a changed value can be that of another valid table.
     */
    @Test
    void testOddValuesInCommitsGiveNoInternalError()
            throws IOException
    {
        String original = create("column_mapping_mode = 'NAME'");

        record Damage(String file, JsonMutations.Mutation mutation) {}

        List<Damage> damages = new ArrayList<>();
        for (int version : new int[] {0, 2}) {
            String file = commit(version);
            JsonMutations.ofLines(Files.readAllLines(directory(original).resolve(file))).forEach(mutation -> damages.add(new Damage(file, mutation)));
        }
        Collections.shuffle(damages, new Random(1));

        List<String> problems = new ArrayList<>();
        int errors = 0;
        for (Damage damage : damages.subList(0, Math.min(DAMAGES, damages.size()))) {
            String table = copy(original, damage.file(), damage.mutation().text().getBytes(UTF_8));
            try {
                computeActual("SELECT *, \"$file_modified_time\" FROM %s WHERE id > 3 AND name <> 'x' AND price > 1".formatted(table));
                computeActual("SELECT count(*) FROM " + table);
                computeActual("SELECT * FROM \"%1$s$files\", \"%1$s$history\"".formatted(table));
                computeActual("ALTER TABLE %s EXECUTE optimize(mode => 'full')".formatted(table));
            }
            catch (QueryFailedException e) {
                errors++;
                if (Failures.code(e).getType() != ErrorType.USER_ERROR && (Failures.code(e).getType() != ErrorType.EXTERNAL || !e.getMessage().contains(table))) {
                    problems.add("%s: %s %s".formatted(damage.mutation().description(), Failures.code(e), e.getMessage()));
                }
            }
            MoreFiles.deleteRecursively(directory(table), ALLOW_INSECURE);
        }
        assertThat(problems).isEmpty();
        assertThat(errors).isPositive();
    }

    /**
     * One data file, with a deletion vector from version 2.
     */
    private String create(String properties)
    {
        String table = "whole_" + tables++;
        assertUpdate(
                """
                CREATE TABLE %s (id bigint, name varchar, price decimal(20, 2), tags array(integer), place row(x double, day date))
                WITH (clustered_by = ARRAY['id'], deletion_vectors_enabled = true, %s)""".formatted(table, properties));
        assertUpdate("INSERT INTO %s SELECT n, format('name %%s', n %% 7), n * 1.5, ARRAY[n, NULL], IF(n %% 5 > 0, (n / 3e0, DATE '2020-01-01')) FROM UNNEST(sequence(1, 200)) t(n)".formatted(table), 200);
        assertUpdate("DELETE FROM %s WHERE id IN (5, 150)".formatted(table), 2);
        return table;
    }

    private String find(String table, String suffix)
    {
        return TableDirectories.files(directory(table)).stream().filter(name -> name.endsWith(suffix)).collect(onlyElement());
    }

    private String edit(String table, int version, String pattern, String replacement)
            throws IOException
    {
        return copy(table, commit(version), Files.readString(directory(table).resolve(commit(version))).replaceAll(pattern, replacement).getBytes(UTF_8));
    }

    private static String commit(int version)
    {
        return "_delta_log/%020d.json".formatted(version);
    }

    private String copy(String table, String file, byte[] content)
            throws IOException
    {
        String copy = "damaged_" + tables++;
        TableDirectories.copy(directory(table), directory(copy));
        Files.write(directory(copy).resolve(file), content);
        return copy;
    }

    private Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }
}
