package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;

import static io.airlift.concurrent.MoreFutures.toCompletableFuture;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.Executors.newSingleThreadExecutor;

/**
 * Plans and samples on a thread of its own. That keeps both out of EXPLAIN and of the planning time limit, and a cancel stops them.
 */
final class RewriteSplitSource
        implements ConnectorSplitSource
{
    // Workers start on the first groups while later ones are sampled
    private static final int BATCH_SIZE = 64;

    private final ExecutorService thread = newSingleThreadExecutor(daemonThreadsNamed("deltaforge-optimize-%s"));
    private final PlanOfAllAttempts plan;
    private final ListenableFuture<Iterator<RewriteSplit>> splits;
    private volatile boolean finished;

    RewriteSplitSource(PlanOfAllAttempts plan, Supplier<OptimizePlan> planner, Function<OptimizePlan, Iterator<RewriteSplit>> splitter)
    {
        this.plan = plan;
        splits = Futures.submit(() -> splitter.apply(plan.get(planner)), thread);
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter)
    {
        return toCompletableFuture(Futures.transform(splits, remaining -> {
            int size = Math.min(maxSize, BATCH_SIZE);
            List<ConnectorSplit> batch = ImmutableList.copyOf(Iterators.limit(remaining, size));
            finished = batch.size() < size;
            return batch;
        }, thread));
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public Optional<List<Object>> getTableExecuteSplitsInfo()
    {
        return plan.report();
    }

    @Override
    public void close()
    {
        thread.shutdownNow();
    }
}
