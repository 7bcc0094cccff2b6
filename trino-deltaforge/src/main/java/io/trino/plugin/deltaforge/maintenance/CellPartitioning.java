package io.trino.plugin.deltaforge.maintenance;

import io.trino.spi.connector.ConnectorPartitioningHandle;

/**
 * Deals the output files of a rewrite to buckets in turn.
 *
 * @param bucketPerNode each worker has one bucket, since one sink uses all cores of its node
 */
public record CellPartitioning(int buckets, boolean bucketPerNode)
        implements ConnectorPartitioningHandle
{
    boolean isOneNode()
    {
        return bucketPerNode && buckets == 1;
    }
}
