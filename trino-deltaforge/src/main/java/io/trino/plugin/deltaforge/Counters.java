package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.log.CommitCounters;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.scan.ScanCounters;
import io.trino.plugin.deltaforge.write.WriterPool;
import org.weakref.jmx.Flatten;
import org.weakref.jmx.Managed;

import static java.util.Objects.requireNonNull;

/**
 * What one catalog has done on this node since it started, for JMX.
 */
public final class Counters
{
    private final TableLogs logs;
    private final ParquetFiles parquet;
    private final ScanCounters scans;
    private final WriterPool writers;

    @Inject
    Counters(TableLogs logs, ParquetFiles parquet, ScanCounters scans, WriterPool writers)
    {
        this.logs = requireNonNull(logs, "logs is null");
        this.parquet = requireNonNull(parquet, "parquet is null");
        this.scans = requireNonNull(scans, "scans is null");
        this.writers = requireNonNull(writers, "writers is null");
    }

    @Managed
    @Flatten
    public CommitCounters getCommits()
    {
        return logs.commitCounters();
    }

    @Managed
    @Flatten
    public ScanCounters getScans()
    {
        return scans;
    }

    @Managed
    public long getLogCacheHits()
    {
        return logs.cacheStats().hitCount();
    }

    @Managed
    public long getLogCacheMisses()
    {
        return logs.cacheStats().missCount();
    }

    @Managed
    public long getLogCacheEvictions()
    {
        return logs.cacheStats().evictionCount();
    }

    @Managed
    public long getFooterCacheHits()
    {
        return parquet.footerCacheStats().hitCount();
    }

    @Managed
    public long getFooterCacheMisses()
    {
        return parquet.footerCacheStats().missCount();
    }

    @Managed
    public long getFooterCacheEvictions()
    {
        return parquet.footerCacheStats().evictionCount();
    }

    @Managed
    public long getSpilledBytes()
    {
        return writers.spilledBytes();
    }

    @Managed
    public long getWriterMemoryBytes()
    {
        return writers.reservedBytes();
    }
}
