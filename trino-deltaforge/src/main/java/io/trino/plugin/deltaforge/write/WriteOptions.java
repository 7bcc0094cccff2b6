package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.parquet.ParquetCodec;

/**
 * @param maxRowGroupSize as the rows are held in memory, so that wide tables get fewer rows
 */
public record WriteOptions(long targetFileSize, ParquetCodec codec, long maxRowGroupSize, int maxRowGroupRows, int pageRows)
{
    private static final int FEWEST_PAGES = 16;
    private static final double COMPRESSION = 5;

    /**
     * How many times some rows would fill a row group.
     */
    double rowGroupsFor(long rows, double sizeInMemory)
    {
        return Math.max((double) rows / maxRowGroupRows, sizeInMemory / maxRowGroupSize);
    }

    /**
     * @param pages of one column
     */
    public record Granularity(long rowGroups, long pages) {}

    /**
     * About what a full optimize makes of a table.
     */
    public Granularity expectedGranularity(long rows, long sizeOnDisk)
    {
        double files = Math.max(1, Math.ceil((double) sizeOnDisk / targetFileSize));
        long rowGroups = Math.max(1, Math.round(files * Math.ceil(rowGroupsFor(rows, COMPRESSION * sizeOnDisk) / LayoutSize.ROW_GROUP_FILL / files)));
        int rowGroupRows = (int) Math.ceilDiv(rows, rowGroups);
        return new Granularity(rowGroups, rowGroups * Math.ceilDiv(rowGroupRows, pageRowsFor(rowGroupRows)));
    }

    /**
     * A short row group gets shorter pages, so that there is still something to skip in it.
     */
    int pageRowsFor(int rowGroupRows)
    {
        return Math.clamp(rowGroupRows / FEWEST_PAGES, Math.ceilDiv(pageRows, 4), pageRows);
    }
}
