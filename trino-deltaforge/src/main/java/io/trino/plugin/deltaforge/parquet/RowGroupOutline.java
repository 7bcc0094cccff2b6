package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;

import java.util.List;

/**
 * How a row group is laid out.
 *
 * @param start a read of the byte at this offset gives the row group, and no other
 * @param firstRow its position in the file
 * @param pageEnds in rows from the first; none if the file does not say
 */
public record RowGroupOutline(long start, long firstRow, int rowCount, long uncompressedSize, List<Integer> pageEnds)
{
    public RowGroupOutline
    {
        pageEnds = ImmutableList.copyOf(pageEnds);
    }

    public long endRow()
    {
        return firstRow + rowCount;
    }
}
