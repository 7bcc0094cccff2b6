package io.trino.plugin.deltaforge.write;

import io.trino.spi.connector.ConnectorPartitioningHandle;

/**
 * Brings all rows that concern one file to one sink.
 *
 * @param bucketPerNode each worker has one bucket, since one sink uses all cores of its node
 */
public record SinkPartitioning(Routing routing, int buckets, boolean bucketPerNode)
        implements ConnectorPartitioningHandle
{
    public enum Routing
    {
        /**
         * By a {@link CellAddress}. The output files of a rewrite are dealt to the buckets in turn.
         */
        OUTPUT_FILE,
        /**
         * By a row whose first field is the hash of an existing file.
         */
        INPUT_FILE,
    }

    public boolean isOneNode()
    {
        return bucketPerNode && buckets == 1;
    }
}
