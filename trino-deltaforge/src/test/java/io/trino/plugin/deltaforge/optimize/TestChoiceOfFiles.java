package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.Sets;
import io.trino.Session;
import io.trino.dispatcher.DispatchManager;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.OutsideWriter;
import io.trino.plugin.deltaforge.StorageHooks;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Which files optimize takes from a table in any state, and that {@code optimize_plan} names the same.
 */
@Execution(SAME_THREAD)
final class TestChoiceOfFiles
        extends AbstractTestQueryFramework
{
    private static final String EXECUTE = "ALTER TABLE %s EXECUTE optimize";
    private static final String CALL = "CALL system.optimize('test', '%s')";

    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder().withOneWriter().wrapFileSystem(hooks::wrap).build();
    }

    @Test
    void testEveryStateOfAFile()
    {
        OutsideWriter table = create("states", "clustered_by = ARRAY['v'], deletion_vectors_enabled = true");
        insert("states", 1, 100);
        assertUpdate("ALTER TABLE states SET PROPERTIES clustered_by = ARRAY['k']");
        for (int file = 1; file <= 5; file++) {
            insert("states", 100 * file + 1, 100 * file + 100);
        }
        List<AddFile> files = table.files();
        table.commit(List.of(
                files.get(1).withClustering(Optional.empty(), Map.of()).withStats(Optional.empty()),
                files.get(2).withClustering(Optional.of("liquid"), Map.of()),
                files.get(3).withClustering(Optional.empty(), files.get(3).tags())));
        table.deleteRows(List.of(files.get(4)), LongStream.range(0, 50).toArray());
        String rows = "SELECT count(*), sum(k * v) FROM states";
        MaterializedResult before = computeActual(rows);

        assertQuery(
                "SELECT min_values.k, clustering_state FROM \"states$files\"",
                "VALUES (1, 'other_keys'), (NULL, 'unclustered'), (201, 'other_provider'), (301, 'current_keys'), (401, 'current_keys'), (501, 'current_keys')");
        assertQuery(
                "SELECT min_values.k, reason FROM TABLE(system.optimize_plan('test', 'states', NULL, NULL, '1B')) JOIN \"states$files\" USING (path)",
                "VALUES (1, 'other_keys'), (NULL, 'unclustered'), (401, 'deleted_rows')");
        assertThat(optimize("states", "file_size_threshold => '1B'")).hasSize(3);
        assertThat(optimize("states", "file_size_threshold => '1B', max_rewrite_size => '1PB'")).isEmpty();
        assertThat(optimize("states", "mode => 'full'")).anyMatch(path -> path.endsWith(files.get(2).path()));
        assertQuery("SELECT record_count, clustering_state FROM \"states$files\"", "VALUES (550, 'current_keys')");
        assertThat(computeActual(rows).getMaterializedRows()).isEqualTo(before.getMaterializedRows());
    }

    @Test
    void testFileSizeThreshold()
    {
        create("sizes", "checkpoint_interval = 10");
        insert("sizes", 1, 2);
        insert("sizes", 3, 4);
        insert("sizes", 5, 5000);
        long large = (long) computeScalar("SELECT max(size) FROM \"sizes$files\"");

        assertThat(optimize("sizes", "file_size_threshold => '1B'")).isEmpty();
        assertQuery("SELECT DISTINCT group_id, reason, health, expected_gain FROM TABLE(system.optimize_plan('test', 'sizes'))", "VALUES (1, 'small', NULL, NULL)");
        assertThat(optimize("sizes", "file_size_threshold => '%sB'".formatted(large))).hasSize(2);
        assertQuery("SELECT record_count FROM \"sizes$files\"", "VALUES 4, 4996");
    }

    @Test
    void testLimitTakesTheWorstFileFirst()
    {
        create("worst", "checkpoint_interval = 10");
        insert("worst", 1, 100);
        assertUpdate("INSERT INTO worst SELECT k, k FROM UNNEST(sequence(1, 300, 3)) t(k)", 100);
        insert("worst", 201, 300);
        assertUpdate("ALTER TABLE worst SET PROPERTIES clustered_by = ARRAY['k']");
        Object widest = computeScalar("SELECT min_by(path, health) FROM \"worst$files\"");

        assertQuery("SELECT min_values.k, max_values.k FROM \"worst$files\" WHERE path = '%s'".formatted(widest), "VALUES (1, 298)");
        assertThat(optimize("worst", "max_rewrite_size => '1B'")).containsExactly((String) widest);
    }

    @Test
    void testPlanExpectsTheGain()
    {
        Session session = Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "target_max_file_size", "50kB").build();
        assertUpdate("CREATE TABLE gain AS SELECT * FROM tpch.tiny.orders", 15000);
        assertUpdate("ALTER TABLE gain SET PROPERTIES clustered_by = ARRAY['custkey', 'orderdate']");
        String cost = "SELECT avg(read_share * size_in_bytes) FROM \"gain$clustering\", \"gain$detail\"";
        double before = (double) computeScalar(cost);
        long expected = (long) computeScalar(session, "SELECT sum(expected_gain) FROM TABLE(system.optimize_plan('test', 'gain'))");

        computeActual(session, EXECUTE.formatted("gain"));
        assertThat(before - (double) computeScalar(cost)).isBetween(0.7 * expected, 1.3 * expected);
        assertQueryReturnsEmptyResult(session, "SELECT * FROM TABLE(system.optimize_plan('test', 'gain'))");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$path", "$file_size", "$file_modified_time"})
    void testWhereOnAHiddenColumn(String column)
    {
        OutsideWriter table = create("hidden", "checkpoint_interval = 10");
        insert("hidden", 1, 10);
        insert("hidden", 11, 1000);
        assertUpdate("ALTER TABLE hidden SET PROPERTIES clustered_by = ARRAY['k']");
        AddFile other = table.files().getFirst();
        Object literal = computeScalar("SELECT format('CAST(''%%s'' AS %%s)', CAST(\"%1$s\" AS varchar), typeof(\"%1$s\")) FROM hidden WHERE k = 11".formatted(column));

        computeActual(EXECUTE.formatted("hidden") + " WHERE \"%s\" = %s".formatted(column, literal));
        assertQuery("SELECT record_count, clustering_state FROM \"hidden$files\"", "VALUES (10, 'unclustered'), (990, 'current_keys')");
        assertThat(table.files().getFirst().path()).isEqualTo(other.path());
        assertUpdate("DROP TABLE hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {EXECUTE, CALL})
    void testRowDeletedMeanwhileStaysDeleted(String optimize)
    {
        OutsideWriter table = create("meanwhile", "deletion_vectors_enabled = true");
        insert("meanwhile", 1, 3);
        insert("meanwhile", 4, 6);

        hooks.before("newOutputFile", path -> path.contains("/part-"), () -> table.deleteRows(table.files().subList(0, 1), 0));
        assertQueryFails(optimize.formatted("meanwhile"), ".*Nothing was changed; retry the statement.");
        computeActual(optimize.formatted("meanwhile"));
        assertQuery("SELECT k FROM meanwhile", "VALUES 2, 3, 4, 5, 6");
        assertQuery("SELECT record_count, deleted_rows FROM \"meanwhile$files\"", "VALUES (5, 0)");
        assertUpdate("DROP TABLE meanwhile");
    }

    @Test
    void testCancelledCallKeepsItsBatches()
    {
        // A batch is 256 times the target size, and these rows fill more
        Session tiny = Session.builder(getSession()).setCatalogSessionProperty(CATALOG, "target_max_file_size", "1kB").build();
        assertUpdate("CREATE TABLE halted (k bigint, noise varbinary)");
        for (int file = 0; file < 2; file++) {
            assertUpdate("INSERT INTO halted SELECT k, sha512(to_big_endian_64(k)) FROM UNNEST(sequence(%s, 4999, 2)) t(k)".formatted(file), 2500);
        }
        assertUpdate("ALTER TABLE halted SET PROPERTIES clustered_by = ARRAY['k']");
        Path firstBatch = new OutsideWriter(getQueryRunner(), "halted").directory().resolve("_delta_log/%020d.json".formatted(4));
        DispatchManager queries = getDistributedQueryRunner().getCoordinator().getDispatchManager();

        hooks.before("newOutputFile", path -> path.contains("/part-") && Files.exists(firstBatch), () -> {
            queries.cancelQuery(queries.getQueries().stream().filter(query -> query.getQuery().equals(CALL.formatted("halted"))).collect(onlyElement()).getQueryId());
            // Only the cancel's interrupt ends this
            new CountDownLatch(1).await();
        });
        assertQueryFails(tiny, CALL.formatted("halted"), ".*cancel.*");
        assertQuery("SELECT clustering_state, sum(record_count) FROM \"halted$files\" GROUP BY 1", "VALUES ('current_keys', 2500), ('unclustered', 2500)");
        assertQuery("SELECT count(DISTINCT noise), sum(k) FROM halted", "VALUES (5000, 12497500)");
    }

    @Test
    void testPartitionsStayApartInAnyLetterCase()
    {
        OutsideWriter table = create("cased", "partitioned_by = ARRAY['v']");
        insert("cased", 1, 2);
        insert("cased", 1, 2);
        table.commit(table.files().stream().map(file -> AddFile.of(file.path(), Map.of("V", file.partitionValues().get("v")), file.size(), 0, file.stats().orElseThrow())).toList());

        assertThat(optimize("cased", "mode => 'incremental'")).hasSize(4);
        assertQuery("SELECT k, v, count(*), count(DISTINCT \"$path\") FROM cased GROUP BY k, v", "VALUES (1, 7919, 2, 1), (2, 5831, 2, 1)");
    }

    private OutsideWriter create(String table, String properties)
    {
        assertUpdate("CREATE TABLE %s (k bigint, v bigint) WITH (%s)".formatted(table, properties));
        return new OutsideWriter(getQueryRunner(), table);
    }

    private void insert(String table, int first, int last)
    {
        assertUpdate("INSERT INTO %s SELECT k, k * 7919 %% 10007 FROM UNNEST(sequence(%s, %s)) t(k)".formatted(table, first, last), last - first + 1);
    }

    /**
     * Returns the paths of the files that were rewritten, which must be those that the dry run named.
     */
    private Set<String> optimize(String table, String arguments)
    {
        String live = "SELECT path FROM \"%s$files\"".formatted(table);
        Set<String> planned = paths("SELECT path FROM TABLE(system.optimize_plan(schema_name => 'test', table_name => '%s', %s))".formatted(table, arguments));
        Set<String> before = paths(live);
        computeActual(EXECUTE.formatted(table) + "(%s)".formatted(arguments));
        assertThat(Sets.difference(before, paths(live))).isEqualTo(planned);
        return planned;
    }

    private Set<String> paths(String sql)
    {
        return computeActual(sql).getOnlyColumn().map(String.class::cast).collect(toImmutableSet());
    }
}
