package io.trino.plugin.deltaforge.scan;

import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;

import java.util.List;
import java.util.function.Function;

/**
 * The rows of a file that stays closed: the log has their count, and the value of every column that is wanted.
 */
final class CountedRows
        implements ConnectorPageSource
{
    private static final int PAGE_ROWS = 64 * 1024;

    private final List<Function<SourcePage, Block>> columns;
    private long remaining;

    CountedRows(long count, List<Function<SourcePage, Block>> columns)
    {
        this.remaining = count;
        this.columns = columns;
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        if (isFinished()) {
            return null;
        }
        int rows = (int) Math.min(remaining, PAGE_ROWS);
        remaining -= rows;
        return new ComputedPage(SourcePage.create(rows), columns);
    }

    @Override
    public boolean isFinished()
    {
        return remaining == 0;
    }

    @Override
    public long getCompletedBytes()
    {
        return 0;
    }

    @Override
    public long getReadTimeNanos()
    {
        return 0;
    }

    @Override
    public void close()
    {
        remaining = 0;
    }
}
