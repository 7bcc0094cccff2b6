package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.spi.connector.ConnectorSplit;

import java.util.Optional;

import static io.airlift.slice.SizeOf.instanceSize;

/**
 * Changed rows of one commit: the live rows of a range.
 *
 * @param type empty for a change file, whose rows each say it
 * @param among leaves out the rows that this vector does not name
 */
public record FeedSplit(FileRange range, Optional<ChangeType> type, Optional<DeletionVectorDescriptor> among, long version, long commitMillis)
        implements ConnectorSplit
{
    private static final int INSTANCE_SIZE = instanceSize(FeedSplit.class);

    @Override
    public long getRetainedSizeInBytes()
    {
        return INSTANCE_SIZE + range.retainedSizeInBytes();
    }
}
