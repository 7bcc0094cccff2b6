package io.trino.plugin.deltaforge.scan;

import com.google.common.util.concurrent.AtomicLongMap;
import io.trino.spi.metrics.Count;
import io.trino.spi.metrics.Metrics;
import org.weakref.jmx.Managed;

/**
 * Sums up the metrics of the split sources and page sources that have ended.
 */
public final class ScanCounters
{
    private final AtomicLongMap<String> totals = AtomicLongMap.create();

    void add(Metrics metrics)
    {
        metrics.getMetrics().forEach((name, metric) -> {
            if (metric instanceof Count<?> count) {
                totals.addAndGet(name, count.getTotal());
            }
        });
    }

    @Managed
    public long getFilesSelected()
    {
        return totals.get("filesSelected");
    }

    @Managed
    public long getFilesSkipped()
    {
        return totals.get("filesSkipped");
    }

    @Managed
    public long getRowGroupsRead()
    {
        return totals.get("rowGroupsRead");
    }

    @Managed
    public long getRowGroupsSkipped()
    {
        return totals.get("rowGroupsSkipped");
    }

    @Managed
    public long getRowsDecoded()
    {
        return totals.get("rowsDecoded");
    }

    @Managed
    public long getRowsInSkippedPages()
    {
        return totals.get("ParquetColumnIndexRowsFiltered");
    }
}
