package io.trino.plugin.deltaforge.scan;

import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

import static java.lang.Math.clamp;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Cuts large files and joins small ones, so that each core gets a few splits: enough to keep all busy
 * until the end, and no more, as each split costs the engine as much as reading a small file.
 */
final class SplitPacker
{
    private static final int SPLITS_PER_CORE = 4;
    // Opening a file costs about as much as decoding this many bytes
    private static final long OPEN_COST = 256 * 1024;
    // Each part reads the file's footer again
    private static final long MIN_PART_BYTES = 8 * 1024 * 1024;

    private final TupleDomain<ScanColumn> bound;
    private final int cores;
    private final long maxBytes;
    private final double minimumWeight;
    private final SplitAffinityProvider affinity;
    private final Queue<ConnectorSplit> ready = new ArrayDeque<>();
    private final List<FileRange> open = new ArrayList<>();
    private long openCost;
    private long expectedCost;

    SplitPacker(TupleDomain<ScanColumn> bound, int cores, long maxBytes, double minimumWeight, SplitAffinityProvider affinity)
    {
        this.bound = bound;
        this.cores = cores;
        this.maxBytes = maxBytes;
        this.minimumWeight = minimumWeight;
        this.affinity = affinity;
    }

    /**
     * Announces a file that will be added. Splits grow with the work that is known.
     */
    void expect(long fileSize)
    {
        expectedCost += fileSize + OPEN_COST;
    }

    void add(FileRange file)
    {
        long target = min(maxBytes, expectedCost / ((long) cores * SPLITS_PER_CORE));
        for (FileRange part : file.divide(min(maxBytes, max(MIN_PART_BYTES, target)))) {
            long cost = part.length() + OPEN_COST;
            if (openCost + cost > target) {
                flush();
            }
            open.add(part);
            openCost += cost;
        }
    }

    void flush()
    {
        if (!open.isEmpty()) {
            // Where a file is cut differs from query to query, so the key goes by fixed stretches of it
            FileRange first = open.getFirst();
            Optional<String> key = affinity.getKey(first.file().path(), first.start() - first.start() % maxBytes, maxBytes);
            ready.add(new ScanSplit(open, bound, clamp((double) openCost / maxBytes, minimumWeight, 1), key));
            open.clear();
            openCost = 0;
        }
    }

    Queue<ConnectorSplit> ready()
    {
        return ready;
    }
}
