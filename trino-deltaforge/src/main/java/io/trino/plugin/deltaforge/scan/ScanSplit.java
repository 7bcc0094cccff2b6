package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.util.Objects.requireNonNull;

/**
 * A part of a large file, or several small files.
 *
 * @param bound what an ORDER BY with a LIMIT showed about the rows of the answer
 * @param affinityKey brings splits of one file to the node whose file cache has it
 */
public record ScanSplit(List<FileRange> ranges, TupleDomain<ScanColumn> bound, double weight, Optional<String> affinityKey)
        implements ConnectorSplit
{
    private static final int INSTANCE_SIZE = instanceSize(ScanSplit.class);

    public ScanSplit
    {
        ranges = ImmutableList.copyOf(ranges);
        requireNonNull(bound, "bound is null");
        requireNonNull(affinityKey, "affinityKey is null");
    }

    @Override
    public Optional<String> getAffinityKey()
    {
        return affinityKey;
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
