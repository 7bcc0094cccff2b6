package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.predicate.TupleDomain;
import jakarta.annotation.PreDestroy;

import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.maxSplitBytes;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.Executors.newCachedThreadPool;

/**
 * Makes the split source of a query.
 */
public final class ScanSplits
{
    private final ExecutorService executor = newCachedThreadPool(daemonThreadsNamed("deltaforge-splits-%s"));
    private final FileReader reader;
    private final NodeManager nodes;
    private final ConnectorExpressionEvaluator evaluator;
    private final SplitAffinityProvider affinity;
    private final ScanCounters counters;
    private final double minimumWeight;

    @Inject
    ScanSplits(FileReader reader, NodeManager nodes, ConnectorExpressionEvaluator evaluator, SplitAffinityProvider affinity, ScanCounters counters, ScanConfig config)
    {
        this.reader = requireNonNull(reader, "reader is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
        this.evaluator = requireNonNull(evaluator, "evaluator is null");
        this.affinity = requireNonNull(affinity, "affinity is null");
        this.counters = requireNonNull(counters, "counters is null");
        this.minimumWeight = config.getMinimumAssignedSplitWeight();
    }

    @PreDestroy
    public void shutdown()
    {
        executor.shutdownNow();
    }

    /**
     * @param constraint the filter that the engine will apply to the rows
     * @param whenClosed gets the scan's filter, with what joins had added by then
     */
    public ConnectorSplitSource create(ConnectorSession session, Snapshot snapshot, ScanHandle table, Constraint constraint, Consumer<RowFilter> whenClosed)
    {
        if (table.answered()) {
            return new FixedSplitSource(new ScanSplit(ImmutableList.of(), TupleDomain.all(), minimumWeight, Optional.empty()));
        }
        // Workers are taken to be like the coordinator
        int cores = Math.max(1, nodes.getWorkerNodes().size()) * Runtime.getRuntime().availableProcessors();
        Supplier<SplitPlanner> planner = () -> {
            TupleDomain<ScanColumn> bound = table.limit()
                    .flatMap(limit -> limit.ordering().map(ordering -> new TopNBound(snapshot, ordering, limit.count()).find(session, reader, table.filter())))
                    .orElseGet(TupleDomain::all);
            FileExpression expression = new FileExpression(session, evaluator, snapshot.location(), isDataSkippingEnabled(session) ? constraint : Constraint.alwaysTrue());
            return new SplitPlanner(session, snapshot, table, bound, expression, new SplitPacker(bound, cores, maxSplitBytes(session), minimumWeight, affinity));
        };
        return new ScanSplitSource(session, planner, executor, counters, joined -> whenClosed.accept(table.filter().and(joined)));
    }
}
