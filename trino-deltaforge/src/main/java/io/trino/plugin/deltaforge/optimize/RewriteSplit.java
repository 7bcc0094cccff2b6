package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.write.CellAddress;
import io.trino.spi.connector.ConnectorSplit;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * Rows to rewrite, and how to find their cells.
 *
 * @param firstCell the address of the tree's first cell, or of all rows if there is no tree
 */
public record RewriteSplit(List<FileRange> ranges, CellAddress firstCell, Optional<CellTree> tree)
        implements ConnectorSplit
{
    private static final int INSTANCE_SIZE = instanceSize(RewriteSplit.class);
    private static final int BYTES_PER_CELL = 128;

    public RewriteSplit
    {
        ranges = ImmutableList.copyOf(ranges);
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(ranges, FileRange::retainedSizeInBytes) + tree.map(cells -> (long) cells.cells().size() * BYTES_PER_CELL).orElse(0L);
    }

    @Override
    public String toString()
    {
        // The tree holds values of the table
        return "rewrite of %s file ranges".formatted(ranges.size());
    }
}
