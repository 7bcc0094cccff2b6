package io.trino.plugin.deltaforge.clustering;

import io.trino.plugin.deltaforge.clustering.Candidate.Origin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.trino.plugin.deltaforge.clustering.TestingKeys.longKeys;
import static io.trino.plugin.deltaforge.clustering.TestingKeys.longs;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * A table of keys in memory, laid out by the real tree and planner. A row is one byte.
 */
final class SimulatedTable
{
    static final int FILE_ROWS = 256;
    static final RewritePolicy INCREMENTAL = policy(false, Long.MAX_VALUE);

    private final int keys;
    private final List<File> files = new ArrayList<>();
    private int runs;

    private record File(long[][] columns, long[] lows, long[] highs, Origin origin, int run)
    {
        File(long[][] columns, Origin origin, int run)
        {
            this(columns, Arrays.stream(columns).mapToLong(column -> LongStream.of(column).min().orElseThrow()).toArray(), Arrays.stream(columns).mapToLong(column -> LongStream.of(column).max().orElseThrow()).toArray(), origin, run);
        }

        long rows()
        {
            return columns[0].length;
        }
    }

    SimulatedTable(int keys)
    {
        this.keys = keys;
    }

    static RewritePolicy policy(boolean full, long maxRewriteSize)
    {
        return new RewritePolicy(full, FILE_ROWS, OptionalLong.empty(), maxRewriteSize, Long.MAX_VALUE);
    }

    void append(Origin origin, long[]... columns)
    {
        files.add(new File(columns, origin, runs++));
    }

    int fileCount()
    {
        return files.size();
    }

    RewritePlan plan(RewritePolicy policy)
    {
        Layout layout = layout();
        return RewritePlanner.plan(
                IntStream.range(0, files.size())
                        .mapToObj(id -> new Candidate(id, 0, files.get(id).rows(), 0, files.get(id).origin(), files.get(id).run(), true, layout.box(id)))
                        .toList(),
                policy);
    }

    /**
     * Returns the bytes rewritten.
     */
    long optimize(RewritePolicy policy)
    {
        List<File> before = List.copyOf(files);
        RewritePlan plan = plan(policy);
        for (RewriteGroup group : plan.groups()) {
            List<File> inputs = group.files().stream().map(choice -> before.get(choice.file().id())).toList();
            files.removeAll(inputs);
            write(inputs, group.region());
        }
        return plan.groups().stream().mapToLong(RewriteGroup::size).sum();
    }

    /**
     * The rows that a point filter decodes, with pages much smaller than files, over those after a full optimize.
     */
    double readAmplification()
    {
        Layout layout = layout();
        int pages = 32;
        double cost = IntStream.range(0, files.size()).mapToDouble(file -> files.get(file).rows() * layout.box(file).meanWidth(pages)).sum();
        double rows = files.stream().mapToLong(File::rows).sum();
        return cost / (rows * Math.pow(pages * rows / FILE_ROWS, -1.0 / keys));
    }

    Layout layout()
    {
        long[] rows = files.stream().mapToLong(File::rows).toArray();
        return new Layout(
                IntStream.range(0, keys)
                        .mapToObj(key -> LongStream.concat(files.stream().mapToLong(file -> file.lows()[key]), files.stream().mapToLong(file -> file.highs()[key])))
                        .map(bounds -> new KeyScale(KeyValues.of(BIGINT, longs(bounds.toArray())), rows))
                        .toList(),
                rows);
    }

    private void write(List<File> inputs, Region region)
    {
        long[][] columns = IntStream.range(0, keys)
                .mapToObj(key -> inputs.stream().flatMapToLong(file -> LongStream.of(file.columns()[key])).toArray())
                .toArray(long[][]::new);
        Grouping grouping = CellTree.order(longKeys(columns), region, FILE_ROWS);
        for (int cell = 0; cell < grouping.cellCount(); cell++) {
            int[] rows = Arrays.copyOfRange(grouping.positions(), grouping.offsets()[cell], grouping.offsets()[cell + 1]);
            long[][] part = Arrays.stream(columns).map(column -> IntStream.of(rows).mapToLong(row -> column[row]).toArray()).toArray(long[][]::new);
            files.add(new File(part, Origin.CURRENT_KEYS, runs));
        }
        runs++;
    }
}
