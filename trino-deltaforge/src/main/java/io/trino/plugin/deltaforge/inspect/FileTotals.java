package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.log.FileBatch;

import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;

/**
 * Sums over some files.
 */
final class FileTotals
{
    private long files;
    private long bytes;
    private long liveRows;

    /**
     * One unknown count makes the sum unknown.
     */
    static long addCounts(long sum, long count)
    {
        return sum < 0 || count < 0 ? UNKNOWN : sum + count;
    }

    void add(FileBatch batch, int position)
    {
        files++;
        bytes += batch.size(position);
        liveRows = addCounts(liveRows, batch.liveRows(position));
    }

    long files()
    {
        return files;
    }

    long bytes()
    {
        return bytes;
    }

    /**
     * Negative if the log does not count the rows of every file.
     */
    long liveRows()
    {
        return liveRows;
    }
}
