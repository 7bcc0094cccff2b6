package io.trino.plugin.deltaforge.write;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.trino.spi.connector.ConnectorPageSinkId;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

import static io.trino.cache.SafeCaches.buildNonEvictableCache;
import static java.lang.Math.multiplyExact;

/**
 * Shares out the numbers from zero among the sinks of a statement, which cannot talk to each other and do not know how many they are.
 * Each task takes whole blocks, and the sinks of one task count through them together.
 */
final class IdentityIndexes
{
    static final int BLOCK_SIZE = 1 << 20;

    private record Counter(String queryId, long sinkId, int channel) {}

    // A counter lives while a sink holds it, and for a day in any case, as a sink can end before the next of its task has asked
    private final LoadingCache<Counter, AtomicLong> held = buildNonEvictableCache(CacheBuilder.newBuilder().weakValues(), CacheLoader.from(() -> new AtomicLong()));
    private final LoadingCache<Counter, AtomicLong> counters = buildNonEvictableCache(CacheBuilder.newBuilder().expireAfterAccess(Duration.ofDays(1)), CacheLoader.from(held::getUnchecked));

    LongSupplier forSink(String queryId, ConnectorPageSinkId sinkId, int channel)
    {
        // The id holds the stage, the task and the attempt. Only one attempt at a task is committed, so attempts may use the same numbers.
        long task = (sinkId.getId() >>> Byte.SIZE) & 0xFF_FFFF;
        AtomicLong counter = counters.getUnchecked(new Counter(queryId, sinkId.getId(), channel));
        return () -> index(task, counter.getAndIncrement());
    }

    private static long index(long task, long count)
    {
        // Cantor's pairing of the task and its count of blocks
        long diagonal = task + count / BLOCK_SIZE;
        long block = multiplyExact(diagonal, diagonal + 1) / 2 + task;
        return multiplyExact(block, BLOCK_SIZE) + count % BLOCK_SIZE;
    }
}
