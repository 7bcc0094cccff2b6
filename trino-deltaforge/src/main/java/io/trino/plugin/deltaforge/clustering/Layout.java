package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.stream.IntStream;

/**
 * How well the files of a table are clustered on some keys. A file's read cost is its size times the chance that a
 * filter on one value of one key opens it.
 */
public final class Layout
{
    private final List<KeyScale> scales;
    private final long[] sizes;
    private final long totalSize;
    private final Box table;
    private final double idealWidth;

    /**
     * @param meanDepth the files that a filter on one value opens, on average over the rows' values
     * @param readShare the share of the table's bytes in those files
     * @param idealReadShare that share if as many files were clustered perfectly on independent keys
     */
    public record KeyQuality(double meanDepth, int maxDepth, double readShare, double idealReadShare) {}

    public Layout(List<KeyScale> scales, long[] sizes)
    {
        this.scales = ImmutableList.copyOf(scales);
        this.sizes = sizes.clone();
        table = Box.empty(scales.size());
        long size = 0;
        for (int file = 0; file < sizes.length; file++) {
            size += sizes[file];
            table.include(box(file), (double) sizes[file] / Math.max(1, size));
        }
        totalSize = size;
        idealWidth = table.meanWidth(sizes.length);
    }

    public Box box(int file)
    {
        return Box.of(scales, file);
    }

    /**
     * The ideal read cost of a file in this table over the cost of this one, at most 1.
     */
    public double health(int file)
    {
        return Math.min(1, idealWidth / box(file).meanWidth());
    }

    public KeyQuality quality(int key)
    {
        double[] widths = IntStream.range(0, sizes.length).mapToDouble(file -> box(file).width(key)).toArray();
        double depth = 0;
        double cost = 0;
        for (int file = 0; file < widths.length; file++) {
            depth += widths[file];
            cost += widths[file] * sizes[file];
        }
        double share = cost / Math.max(1, totalSize);
        return new KeyQuality(depth, scales.get(key).maxDepth(), share, table.width(key, sizes.length));
    }
}
