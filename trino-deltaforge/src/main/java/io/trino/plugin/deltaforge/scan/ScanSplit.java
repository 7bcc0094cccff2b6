package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.util.Objects.requireNonNull;

/**
 * A part of a large file, or several small files.
 *
 * @param bound what an ORDER BY with a LIMIT showed about the rows of the answer
 */
public record ScanSplit(List<FileRange> ranges, TupleDomain<ScanColumn> bound, double weight)
        implements ConnectorSplit
{
    private static final int INSTANCE_SIZE = instanceSize(ScanSplit.class);

    public ScanSplit
    {
        ranges = ImmutableList.copyOf(ranges);
        requireNonNull(bound, "bound is null");
    }

    @Override
    public SplitWeight getSplitWeight()
    {
        return SplitWeight.fromProportion(weight);
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(ranges, FileRange::retainedSizeInBytes);
    }
}
