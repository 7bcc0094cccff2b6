package io.trino.plugin.deltaforge.scan;

import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * The pages of a Parquet file without their deleted rows, arranged as the columns that were asked for.
 */
record LiveRowsPageSource(ConnectorPageSource file, Optional<DeletedRows> deleted, List<Function<SourcePage, Block>> columns)
        implements ConnectorPageSource
{
    @Override
    public SourcePage getNextSourcePage()
    {
        SourcePage page = file.getNextSourcePage();
        if (page == null || !deleted.map(rows -> rows.removeFrom(page)).orElse(true)) {
            return null;
        }
        return new ComputedPage(page, columns);
    }

    @Override
    public boolean isFinished()
    {
        return file.isFinished();
    }

    @Override
    public long getCompletedBytes()
    {
        return file.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions()
    {
        return file.getCompletedPositions();
    }

    @Override
    public long getReadTimeNanos()
    {
        return file.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics()
    {
        return file.getMetrics();
    }

    @Override
    public void close()
            throws IOException
    {
        file.close();
    }
}
