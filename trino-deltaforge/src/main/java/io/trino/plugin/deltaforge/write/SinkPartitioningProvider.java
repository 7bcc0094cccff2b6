package io.trino.plugin.deltaforge.write;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.write.SinkPartitioning.Routing;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

import static io.trino.cache.SafeCaches.buildNonEvictableCache;
import static io.trino.spi.connector.ConnectorBucketNodeMap.createBucketNodeMap;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

public final class SinkPartitioningProvider
        implements ConnectorNodePartitioningProvider
{
    // A task that may be retried cannot be tied to a node, so the engine spreads this many buckets
    private static final int MOVABLE_BUCKETS = 1000;

    private final NodeManager nodes;
    private final Cache<String, Boolean> unpinnedQueries = buildNonEvictableCache(CacheBuilder.newBuilder().maximumSize(10_000));

    @Inject
    SinkPartitioningProvider(NodeManager nodes)
    {
        this.nodes = requireNonNull(nodes, "nodes is null");
    }

    public SinkPartitioning choose(Routing routing, RetryMode retryMode)
    {
        return retryMode == RetryMode.NO_RETRIES ? new SinkPartitioning(routing, Math.max(1, nodes.getWorkerNodes().size()), true) : new SinkPartitioning(routing, MOVABLE_BUCKETS, false);
    }

    /**
     * For a query that learns of retries only after it chose its partitioning. Its tasks can then leave a worker that has failed.
     */
    public void unpin(ConnectorSession session)
    {
        unpinnedQueries.put(session.getQueryId(), true);
    }

    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle)
    {
        SinkPartitioning partitioning = (SinkPartitioning) handle;
        if (!partitioning.bucketPerNode() || unpinnedQueries.asMap().containsKey(session.getQueryId())) {
            return Optional.of(createBucketNodeMap(partitioning.buckets()));
        }
        List<Node> workers = nodes.getRequiredWorkerNodes().stream().sorted(comparing(Node::getNodeIdentifier)).toList();
        // Each query starts at another node, so that small rewrites do not all go to the first
        int first = Math.floorMod(session.getQueryId().hashCode(), workers.size());
        return Optional.of(createBucketNodeMap(IntStream.range(0, partitioning.buckets()).mapToObj(bucket -> workers.get((first + bucket) % workers.size())).toList()));
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, int bucketCount)
    {
        // A scan is only ever partitioned into one bucket
        return _ -> 0;
    }

    @Override
    public BucketFunction getBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, List<Type> types, int bucketCount)
    {
        if (bucketCount == 1) {
            return (_, _) -> 0;
        }
        return switch (((SinkPartitioning) handle).routing()) {
            case OUTPUT_FILE -> (page, position) -> CellAddress.fileNumber(page.getBlock(0), position) % bucketCount;
            case INPUT_FILE -> (page, position) -> Math.floorMod(CellAddress.field(page.getBlock(0), 0, position), bucketCount);
        };
    }
}
