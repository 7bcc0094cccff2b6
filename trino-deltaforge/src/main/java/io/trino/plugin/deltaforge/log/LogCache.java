package io.trino.plugin.deltaforge.log;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.primitives.Ints;
import io.airlift.units.DataSize;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static io.trino.cache.SafeCaches.buildNonEvictableCache;

/**
 * Everything kept from the logs of all tables, under one byte limit. Entries are single columns of parts of
 * a log, so versions share them, and a table that does not fit is read again piece by piece.
 * No entry holds a file system.
 */
final class LogCache
{
    private static final int ENTRY_BYTES = 400;

    private final Cache<Key<?>, Retained> entries;
    private final Interner<Key<?>> locks = Interners.newWeakInterner();

    LogCache(DataSize limit)
    {
        // With more than one stripe, an entry could use only its stripe's share of the limit
        entries = buildNonEvictableCache(CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .recordStats()
                .maximumWeight(limit.toBytes())
                .weigher((Key<?> _, Retained value) -> Ints.saturatedCast(ENTRY_BYTES + value.retainedBytes())));
    }

    <T extends Retained> Optional<T> find(Key<T> key)
    {
        return Optional.ofNullable(key.type().cast(entries.getIfPresent(key)));
    }

    <T extends Retained> T put(Key<T> key, T value)
    {
        entries.put(key, value);
        return value;
    }

    <T extends Retained> T get(Key<T> key, Supplier<T> loader)
    {
        // The second look goes through the map, which counts no second miss
        return find(key).orElseGet(() -> exclusively(key, () -> Optional.ofNullable(key.type().cast(entries.asMap().get(key))).orElseGet(() -> put(key, loader.get()))));
    }

    CacheStats stats()
    {
        return entries.stats();
    }

    void removeIf(Predicate<Key<?>> test)
    {
        entries.asMap().keySet().removeIf(test);
    }

    /**
     * Callers wait for each other, but never share a failure: it may come from one user's rights or cancelled query.
     */
    <R> R exclusively(Key<?> key, Supplier<R> loader)
    {
        synchronized (locks.intern(key)) {
            return loader.get();
        }
    }

    interface Retained
    {
        long retainedBytes();
    }

    /**
     * @param source what the value was read from
     * @param detail tells apart values of one type and source
     */
    record Key<T extends Retained>(Class<T> type, Object source, Object detail)
    {
        Key(Class<T> type, Object source)
        {
            this(type, source, "");
        }
    }
}
