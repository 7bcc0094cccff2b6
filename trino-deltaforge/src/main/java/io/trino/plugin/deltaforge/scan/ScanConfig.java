package io.trino.plugin.deltaforge.scan;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MinDataSize;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.util.concurrent.TimeUnit.SECONDS;

public class ScanConfig
{
    static final String MIN_SPLIT_SIZE = "1kB";

    private DataSize maxSplitSize = DataSize.of(128, MEGABYTE);
    private double minimumAssignedSplitWeight = 0.05;
    private int domainCompactionThreshold = 1000;
    private Duration dynamicFilteringWaitTimeout = new Duration(1, SECONDS);
    private boolean projectionPushdownEnabled = true;
    private boolean tableStatisticsEnabled = true;
    private boolean partitionFilterRequired;

    @NotNull
    @MinDataSize(MIN_SPLIT_SIZE)
    public DataSize getMaxSplitSize()
    {
        return maxSplitSize;
    }

    @Config("delta.max-split-size")
    @ConfigDescription("Most bytes of data files in one split")
    public ScanConfig setMaxSplitSize(DataSize maxSplitSize)
    {
        this.maxSplitSize = maxSplitSize;
        return this;
    }

    @DecimalMax("1")
    @DecimalMin(value = "0", inclusive = false)
    public double getMinimumAssignedSplitWeight()
    {
        return minimumAssignedSplitWeight;
    }

    @Config("delta.minimum-assigned-split-weight")
    @ConfigDescription("Scheduling weight of the smallest split, where a full one has 1")
    public ScanConfig setMinimumAssignedSplitWeight(double minimumAssignedSplitWeight)
    {
        this.minimumAssignedSplitWeight = minimumAssignedSplitWeight;
        return this;
    }

    @Min(1)
    public int getDomainCompactionThreshold()
    {
        return domainCompactionThreshold;
    }

    @Config("delta.domain-compaction-threshold")
    @ConfigDescription("Most ranges of one column that are checked one by one against row groups and pages")
    public ScanConfig setDomainCompactionThreshold(int domainCompactionThreshold)
    {
        this.domainCompactionThreshold = domainCompactionThreshold;
        return this;
    }

    @NotNull
    public Duration getDynamicFilteringWaitTimeout()
    {
        return dynamicFilteringWaitTimeout;
    }

    @Config("delta.dynamic-filtering.wait-timeout")
    @ConfigDescription("How long a scan waits for the other side of a join before it chooses files")
    public ScanConfig setDynamicFilteringWaitTimeout(Duration dynamicFilteringWaitTimeout)
    {
        this.dynamicFilteringWaitTimeout = dynamicFilteringWaitTimeout;
        return this;
    }

    public boolean isProjectionPushdownEnabled()
    {
        return projectionPushdownEnabled;
    }

    @Config("delta.projection-pushdown-enabled")
    @ConfigDescription("Read only the struct fields that a query uses")
    public ScanConfig setProjectionPushdownEnabled(boolean projectionPushdownEnabled)
    {
        this.projectionPushdownEnabled = projectionPushdownEnabled;
        return this;
    }

    public boolean isTableStatisticsEnabled()
    {
        return tableStatisticsEnabled;
    }

    @Config("delta.table-statistics-enabled")
    @ConfigDescription("Give the optimizer the statistics in the log")
    public ScanConfig setTableStatisticsEnabled(boolean tableStatisticsEnabled)
    {
        this.tableStatisticsEnabled = tableStatisticsEnabled;
        return this;
    }

    public boolean isPartitionFilterRequired()
    {
        return partitionFilterRequired;
    }

    @Config("delta.query-partition-filter-required")
    @ConfigDescription("Refuse to scan a partitioned table without a filter on a partition column")
    public ScanConfig setPartitionFilterRequired(boolean partitionFilterRequired)
    {
        this.partitionFilterRequired = partitionFilterRequired;
        return this;
    }
}
