package io.trino.plugin.deltaforge.parquet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import io.airlift.slice.Slice;

import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.trino.cache.SafeCaches.buildNonEvictableCache;
import static java.lang.Math.toIntExact;

/**
 * The ends of data files in object stores, from their page indexes on.
 */
final class FooterCache
{
    private static final int HEAP_SHARE = 50;

    private final Cache<String, Slice> tails = buildNonEvictableCache(CacheBuilder.newBuilder()
            .recordStats()
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
            .weigher((String key, Slice tail) -> toIntExact(estimatedSizeOf(key) + tail.getRetainedSize())));

    Optional<Slice> find(String key)
    {
        return Optional.ofNullable(tails.getIfPresent(key));
    }

    CacheStats stats()
    {
        return tails.stats();
    }

    void put(String key, Slice tail)
    {
        tails.put(key, tail);
    }
}
