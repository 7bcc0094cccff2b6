package io.trino.plugin.deltaforge.scan;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Seeded random tables and queries give the same rows with skipping on and off.
 */
final class TestRandomScans
        extends AbstractScanTest
{
    private static final int QUERIES = 30;
    private static final List<String> LAYOUTS = List.of(
            "checkpoint_interval = 4",
            "clustered_by = ARRAY['v', 'tz', 'd'], column_mapping_mode = 'id'",
            "partitioned_by = ARRAY['b', 'i', 'r', 'tz'], column_mapping_mode = 'name', checkpoint_interval = 3",
            "clustered_by = ARRAY['s.a', 'w'], deletion_vectors_enabled = true",
            "partitioned_by = ARRAY['dt', 'w', 'd', 'ts'], deletion_vectors_enabled = true");

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void testSkippingNeverChangesAResult(int seed)
    {
        RandomSql random = new RandomSql(seed);
        String table = createTable(random, seed);
        long filesOpened = 0;
        for (int query = 0; query < QUERIES; query++) {
            filesOpened += scan("SELECT id FROM %s WHERE %s".formatted(table, random.predicate(query % 4))).files();
            String column = random.column().name();
            // Which of the two zeros wins depends on the order of the files
            String orderable = column.matches("[rd]") ? "id" : column;
            switch (query % 6) {
                case 0 -> scan("SELECT id FROM %s ORDER BY %s %s, id LIMIT %s".formatted(table, column, random.sortOrder(), random.limit()));
                case 1 -> scan("SELECT id FROM %s WHERE %s ORDER BY %s %s, id LIMIT %s".formatted(table, random.predicate(0), column, random.sortOrder(), random.limit()));
                case 2 -> scan("SELECT count(*), min(%2$s), max(%2$s) FROM %1$s WHERE %3$s".formatted(table, orderable, random.predicate(0)));
                case 3 -> scan("SELECT x.id FROM %1$s x JOIN (SELECT %2$s k FROM %1$s WHERE id = %3$s) ON x.%2$s IS NOT DISTINCT FROM k".formatted(table, column, query));
                case 4 -> scan("SELECT min(%2$s), max(%2$s) FROM %1$s".formatted(table, orderable));
                default -> scan("SELECT count(*) FROM (SELECT id FROM %s WHERE %s LIMIT %s)".formatted(table, random.predicate(0), random.limit()));
            }
        }
        assertThat(filesOpened).isLessThan(QUERIES * run(getSession(), "SELECT id FROM " + table).files() * 9 / 10);
    }

    @Tag("extended")
    @ParameterizedTest
    @MethodSource("moreSeeds")
    void testMoreSeeds(int seed)
    {
        testSkippingNeverChangesAResult(seed);
    }

    static IntStream moreSeeds()
    {
        return IntStream.range(4, 15);
    }

    private String createTable(RandomSql random, int seed)
    {
        String table = "random_" + seed;
        String layout = LAYOUTS.get(seed % LAYOUTS.size());
        assertUpdate("CREATE TABLE %s (%s) WITH (%s)".formatted(table, RandomSql.columnDefinitions(), layout));
        for (int insert = 0; insert < 7; insert++) {
            assertUpdate(pagesOf(2, 6), "INSERT INTO %s %s".formatted(table, random.rows(insert * 12, 12)), 12);
        }
        if (!layout.contains("deletion_vectors")) {
            return table;
        }
        // In a clustered file the first row holds a bound
        String thinned = table + "_thinned";
        copyWithFiles(table, thinned, add -> deleteRows(add, thinned, 0));
        return thinned;
    }
}
