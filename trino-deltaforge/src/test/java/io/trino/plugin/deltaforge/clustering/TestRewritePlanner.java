package io.trino.plugin.deltaforge.clustering;

import io.trino.plugin.deltaforge.clustering.Candidate.Origin;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.clustering.Candidate.Origin.CURRENT_KEYS;
import static io.trino.plugin.deltaforge.clustering.Candidate.Origin.OTHER_KEYS;
import static io.trino.plugin.deltaforge.clustering.Candidate.Origin.OTHER_PROVIDER;
import static io.trino.plugin.deltaforge.clustering.Candidate.Origin.UNCLUSTERED;
import static io.trino.plugin.deltaforge.clustering.SimulatedTable.FILE_ROWS;
import static io.trino.plugin.deltaforge.clustering.SimulatedTable.INCREMENTAL;
import static io.trino.plugin.deltaforge.clustering.SimulatedTable.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

final class TestRewritePlanner
{
    @Test
    void testCostFollowsRandomAppends()
    {
        Random random = new Random(1);
        assertSteadyState(6, _ -> uniform(random, 2, FILE_ROWS));
    }

    @Test
    void testCostFollowsAppendsInKeyOrder()
    {
        Random random = new Random(2);
        assertSteadyState(3, day -> new long[][] {random.longs(FILE_ROWS, 25L * day, 25L * day + 25).toArray(), random.longs(FILE_ROWS, 0, 400_000).toArray()});
    }

    @Test
    void testSmallAppendLeavesTheTableAlone()
    {
        for (int keys : new int[] {1, 2, 4, 8}) {
            Random random = new Random(keys);
            SimulatedTable table = filled(random, keys, 100, UNCLUSTERED);
            assertThat(table.optimize(INCREMENTAL)).isEqualTo(100L * FILE_ROWS);
            table.append(UNCLUSTERED, uniform(random, keys, FILE_ROWS));
            assertThat(table.optimize(INCREMENTAL)).isEqualTo(FILE_ROWS);
            assertThat(table.optimize(INCREMENTAL)).isZero();
        }
    }

    @Test
    void testKeysWithFewValuesAreNotMergedInVain()
    {
        Random random = new Random(3);
        SimulatedTable table = new SimulatedTable(1);
        for (int load = 0; load < 3; load++) {
            for (int file = 0; file < 30; file++) {
                table.append(UNCLUSTERED, random.longs(FILE_ROWS, 0, 3).toArray());
            }
            assertThat(table.optimize(INCREMENTAL)).isEqualTo(30L * FILE_ROWS);
        }
    }

    @Test
    void testLimitedRunsConverge()
    {
        for (boolean full : new boolean[] {false, true}) {
            SimulatedTable table = filled(new Random(4), 2, 128, UNCLUSTERED);
            RewritePolicy limited = policy(full, 16L * FILE_ROWS);
            assertThat(table.plan(limited).remainingBytes()).isEqualTo(112L * FILE_ROWS);
            int runs = 0;
            for (long bytes = table.optimize(limited); bytes > 0; bytes = table.optimize(limited)) {
                assertThat(bytes).isLessThanOrEqualTo(limited.maxRewriteSize());
                assertThat(++runs).isLessThan(40);
            }
            assertThat(table.plan(limited).remainingBytes()).isZero();
            assertThat(table.readAmplification()).isLessThan(2);
        }
    }

    @Test
    void testOtherProviderIsTakenOnlyByAFullRun()
    {
        SimulatedTable table = filled(new Random(5), 2, 10, OTHER_PROVIDER);
        assertThat(table.plan(INCREMENTAL)).isEqualTo(new RewritePlan(List.of(), 0, 10));
        assertThat(table.optimize(policy(true, Long.MAX_VALUE))).isEqualTo(10L * FILE_ROWS);
        assertThat(table.optimize(policy(true, Long.MAX_VALUE))).isZero();
    }

    @Test
    void testFilesForOtherKeysHaveTheirOwnLimit()
    {
        Random random = new Random(6);
        SimulatedTable table = filled(random, 2, 10, OTHER_KEYS);
        table.append(UNCLUSTERED, uniform(random, 2, FILE_ROWS));
        RewritePlan plan = table.plan(new RewritePolicy(false, FILE_ROWS, OptionalLong.empty(), Long.MAX_VALUE, 4L * FILE_ROWS));
        assertThat(plan.groups()).singleElement().extracting(RewriteGroup::size).isEqualTo(5L * FILE_ROWS);
        assertThat(plan.remainingBytes()).isEqualTo(6L * FILE_ROWS);
    }

    @Test
    void testSmallFilesJoinThoseOfSimilarSize()
    {
        Random random = new Random(7);
        SimulatedTable table = new SimulatedTable(2);
        for (int rows : new int[] {100, 4, 5, 6}) {
            table.append(CURRENT_KEYS, uniform(random, 2, rows));
        }
        assertThat(table.optimize(INCREMENTAL)).isEqualTo(15);
        assertThat(table.optimize(INCREMENTAL)).isZero();
        assertThat(table.optimize(new RewritePolicy(false, FILE_ROWS, OptionalLong.of(200), Long.MAX_VALUE, Long.MAX_VALUE))).isEqualTo(115);
        assertThat(table.fileCount()).isEqualTo(1);
    }

    @Test
    void testCompactionKeepsPartitionsApart()
    {
        List<Candidate> files = List.of(unkeyed(0, 0, 10, 0), unkeyed(1, 0, 20, 0), unkeyed(2, 0, 200, 0), unkeyed(3, 1, 10, 0), unkeyed(4, 2, 250, 0.2));
        assertThat(RewritePlanner.plan(files, INCREMENTAL).groups())
                .map(group -> group.files().stream().map(choice -> choice.file().id() + ":" + choice.reason()).toList())
                .containsExactlyInAnyOrder(List.of("0:SMALL", "1:SMALL"), List.of("4:DELETED_ROWS"));
    }

    @Test
    void testQuality()
    {
        SimulatedTable table = filled(new Random(8), 2, 64, UNCLUSTERED);
        assertThat(table.layout().quality(0).readShare()).isCloseTo(1, within(0.02));
        assertThat(table.layout().quality(0).maxDepth()).isEqualTo(64);
        assertThat(table.layout().health(0)).isCloseTo(1 / 8.0, within(0.01));

        table.optimize(INCREMENTAL);
        assertThat(table.layout().quality(1).meanDepth()).isCloseTo(8, within(0.5));
        assertThat(table.layout().quality(1).readShare()).isCloseTo(table.layout().quality(1).idealReadShare(), within(0.01));
        assertThat(table.layout().health(0)).isGreaterThan(0.8);
    }

    private static void assertSteadyState(double mostRewrites, IntFunction<long[][]> append)
    {
        SimulatedTable table = new SimulatedTable(2);
        long rewritten = 0;
        double reads = 0;
        for (int step = 0; step < 100; step++) {
            table.append(CURRENT_KEYS, append.apply(step));
            rewritten += table.optimize(INCREMENTAL);
            reads += table.readAmplification();
        }
        assertThat(rewritten / (100.0 * FILE_ROWS)).isLessThan(mostRewrites);
        assertThat(reads / 100).isLessThan(1.5);
    }

    private static SimulatedTable filled(Random random, int keys, int files, Origin origin)
    {
        SimulatedTable table = new SimulatedTable(keys);
        for (int file = 0; file < files; file++) {
            table.append(origin, uniform(random, keys, FILE_ROWS));
        }
        return table;
    }

    private static long[][] uniform(Random random, int keys, int rows)
    {
        return IntStream.range(0, keys).mapToObj(_ -> random.longs(rows, 0, 1_000_000).toArray()).toArray(long[][]::new);
    }

    private static Candidate unkeyed(int id, int partition, long size, double deletedShare)
    {
        return new Candidate(id, partition, size, deletedShare, UNCLUSTERED, id, false, Box.empty(0));
    }
}
