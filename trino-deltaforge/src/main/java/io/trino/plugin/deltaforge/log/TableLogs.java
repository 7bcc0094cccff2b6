package io.trino.plugin.deltaforge.log;

import com.google.common.cache.CacheStats;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;

import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * The way into the log of any table. It owns what all queries share: the cache and the threads.
 */
public final class TableLogs
{
    private final ParquetFiles parquet;
    private final LogCache cache;
    private final Workers workers = new Workers();
    private final CommitCounters commitCounters = new CommitCounters();
    private final int defaultCheckpointInterval;

    @Inject
    public TableLogs(ParquetFiles parquet, LogConfig config)
    {
        this.parquet = requireNonNull(parquet, "parquet is null");
        cache = new LogCache(config.getCacheMaxRetainedSize());
        defaultCheckpointInterval = config.getDefaultCheckpointInterval();
    }

    /**
     * Makes the next query replay the logs of these tables from storage.
     */
    public void forget(Predicate<Location> tables)
    {
        // All other entries are found by a file's size and stamp, which a replay reads anew
        cache.removeIf(key -> key.source() instanceof Location table && tables.test(table));
    }

    /**
     * Reads nothing yet. Whatever comes from the result reaches storage through this file system only.
     */
    public TableLog open(TrinoFileSystem fileSystem, Location table)
    {
        return new TableLog(new LogStorage(fileSystem, table, parquet, cache, workers, commitCounters, defaultCheckpointInterval));
    }

    public CommitCounters commitCounters()
    {
        return commitCounters;
    }

    public CacheStats cacheStats()
    {
        return cache.stats();
    }
}
