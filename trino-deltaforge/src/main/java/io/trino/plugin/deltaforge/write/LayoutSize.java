package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.clustering.Grouping;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.spi.Page;

import java.util.List;

/**
 * How many files and row groups one cut makes of some rows. Where one cut cannot make enough, the writer cuts the cells again.
 *
 * @param oneFilePerGroup false if each group is several files' worth
 */
public record LayoutSize(int groups, int cellsPerGroup, boolean oneFilePerGroup)
{
    public static final int TRIAL_ROWS = 32_768;
    public static final long TRIAL_BYTES = 4 << 20;

    private static final int TRIAL_CELLS = 64;
    private static final int MAX_CELLS = 2048;
    // Cells vary in size, and one that overflows a row group has to be cut again
    static final double ROW_GROUP_FILL = 0.75;
    // Keeps a footer well under the 15 MB that Trino reads
    private static final int MAX_CHUNKS_PER_FILE = 40_000;

    /**
     * Finds the size of the files by encoding a few of the rows. The input's own size misleads: it may be in another codec or in tiny files.
     */
    public static LayoutSize measure(RowFormat format, long rows, List<Page> trialRows)
    {
        Page trial = Pages.concat(format.types(), trialRows);
        double scale = (double) rows / Math.max(1, trial.getPositionCount());
        WriteOptions options = format.target().options();
        double rowGroups = options.rowGroupsFor(rows, scale * trial.getSizeInBytes()) / ROW_GROUP_FILL;
        double files = Math.ceil(Math.max(scale * encodedSize(format, trial) / options.targetFileSize(), rowGroups * format.leafCount() / MAX_CHUNKS_PER_FILE));
        if (files > MAX_CELLS) {
            // Each group gets enough files that rounding their number costs little
            return new LayoutSize((int) Math.min(MAX_CELLS, files / 8), 1, false);
        }
        return new LayoutSize((int) files, (int) Math.min(Math.ceil(rowGroups / files), MAX_CELLS / files), true);
    }

    // Rows may compress far better in the order in which they came than they will in a layout
    private static long encodedSize(RowFormat format, Page trial)
    {
        Grouping cells = CellTree.order(format.keys(trial), Region.wholeTable(), Math.ceilDiv(trial.getPositionCount(), TRIAL_CELLS));
        return format.encode(trial.getPositions(cells.positions(), 0, trial.getPositionCount())).sizeInBytes();
    }

    static LayoutSize oneFile(double fullRowGroups)
    {
        return new LayoutSize(1, (int) Math.min(MAX_CELLS, Math.ceil(fullRowGroups / ROW_GROUP_FILL)), true);
    }

    /**
     * Enough rows for files to differ by a few percent, and row groups by less than their headroom.
     */
    public int sampleRows()
    {
        return Math.clamp(Math.max(2048L * groups, 256L * groups * cellsPerGroup), 8192, 1 << 19);
    }

    public CellTree cut(Keys sample, Region region)
    {
        return CellTree.cut(sample, region, groups, cellsPerGroup);
    }
}
