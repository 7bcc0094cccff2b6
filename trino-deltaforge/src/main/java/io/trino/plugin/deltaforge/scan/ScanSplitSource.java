package io.trino.plugin.deltaforge.scan;

import com.google.common.util.concurrent.Futures;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static io.airlift.concurrent.MoreFutures.toCompletableFuture;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.dynamicFilteringWaitTimeout;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;

/**
 * Runs a {@link SplitPlanner}, which may have to read the log, away from the scheduler's thread.
 */
final class ScanSplitSource
        implements ConnectorSplitSource
{
    private final ConnectorSession session;
    private final Supplier<SplitPlanner> plannerFactory;
    private final Executor executor;
    private final ScanCounters counters;
    private final Consumer<RowFilter> whenClosed;
    private final AtomicBoolean closed = new AtomicBoolean();

    private SplitPlanner planner;
    private volatile Optional<RowFilter> joinFilter = Optional.empty();
    private volatile boolean finished;
    private volatile Metrics metrics = Metrics.EMPTY;

    ScanSplitSource(ConnectorSession session, Supplier<SplitPlanner> plannerFactory, Executor executor, ScanCounters counters, Consumer<RowFilter> whenClosed)
    {
        this.session = session;
        this.plannerFactory = plannerFactory;
        this.executor = executor;
        this.counters = counters;
        this.whenClosed = whenClosed;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter)
    {
        RowFilter filter = isDataSkippingEnabled(session) ? FilterTranslator.translate(dynamicFilter.currentPredicate()).filter() : RowFilter.ALL;
        joinFilter = Optional.of(filter);
        // supplyAsync would wrap a failure, and the user would get the wrapper's message
        return toCompletableFuture(Futures.submit(() -> next(maxSize, filter), executor));
    }

    private synchronized List<ConnectorSplit> next(int maxSize, RowFilter dynamicFilter)
    {
        if (planner == null) {
            planner = plannerFactory.get();
        }
        List<ConnectorSplit> splits = planner.next(maxSize, dynamicFilter);
        metrics = planner.metrics();
        finished = planner.isFinished();
        return splits;
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return isDataSkippingEnabled(session) ? dynamicFilteringWaitTimeout(session).toMillis() : 0;
    }

    @Override
    public Metrics getMetrics()
    {
        return metrics;
    }

    @Override
    public void close()
    {
        if (!closed.getAndSet(true)) {
            counters.add(metrics);
            joinFilter.ifPresent(whenClosed);
        }
    }
}
