package io.trino.plugin.deltaforge.change;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Reports the dynamic filters by which a split source chooses its files.
 */
record WatchedSplitSource(ConnectorSplitSource splits, Consumer<TupleDomain<ColumnHandle>> watcher)
        implements ConnectorSplitSource
{
    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter)
    {
        watcher.accept(dynamicFilter.currentPredicate());
        return splits.getNextBatch(maxSize, dynamicFilter);
    }

    @Override
    public boolean isFinished()
    {
        return splits.isFinished();
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return splits.getRequestedDynamicFilterWaitTimeoutMillis();
    }

    @Override
    public Metrics getMetrics()
    {
        return splits.getMetrics();
    }

    @Override
    public void close()
    {
        splits.close();
    }
}
