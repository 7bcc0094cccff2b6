package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMinDataSize;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;

public final class ScanSessionProperties
        implements SessionPropertiesProvider
{
    static final String PARTITION_FILTER_REQUIRED = "query_partition_filter_required";
    private static final String DATA_SKIPPING_ENABLED = "data_skipping_enabled";
    private static final String MAX_SPLIT_SIZE = "max_split_size";
    private static final String DYNAMIC_FILTERING_WAIT_TIMEOUT = "dynamic_filtering_wait_timeout";
    private static final String PROJECTION_PUSHDOWN_ENABLED = "projection_pushdown_enabled";
    private static final String STATISTICS_ENABLED = "statistics_enabled";

    private final List<PropertyMetadata<?>> properties;

    @Inject
    ScanSessionProperties(ScanConfig config)
    {
        properties = ImmutableList.of(
                booleanProperty(DATA_SKIPPING_ENABLED, "Use statistics to skip files, row groups and pages, and to answer aggregations", true, false),
                dataSizeProperty(
                        MAX_SPLIT_SIZE,
                        "Most bytes of data files in one split",
                        config.getMaxSplitSize(),
                        size -> validateMinDataSize(MAX_SPLIT_SIZE, size, DataSize.valueOf(ScanConfig.MIN_SPLIT_SIZE)),
                        false),
                durationProperty(DYNAMIC_FILTERING_WAIT_TIMEOUT, "How long a scan waits for the other side of a join before it chooses files", config.getDynamicFilteringWaitTimeout(), false),
                booleanProperty(PROJECTION_PUSHDOWN_ENABLED, "Read only the struct fields that a query uses", config.isProjectionPushdownEnabled(), false),
                booleanProperty(PARTITION_FILTER_REQUIRED, "Refuse to scan a partitioned table without a filter on a partition column", config.isPartitionFilterRequired(), false),
                booleanProperty(STATISTICS_ENABLED, "Give the optimizer the statistics in the log", config.isTableStatisticsEnabled(), false));
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return properties;
    }

    public static boolean isDataSkippingEnabled(ConnectorSession session)
    {
        return session.getProperty(DATA_SKIPPING_ENABLED, Boolean.class);
    }

    public static long maxSplitBytes(ConnectorSession session)
    {
        return session.getProperty(MAX_SPLIT_SIZE, DataSize.class).toBytes();
    }

    static Duration dynamicFilteringWaitTimeout(ConnectorSession session)
    {
        return session.getProperty(DYNAMIC_FILTERING_WAIT_TIMEOUT, Duration.class);
    }

    static boolean isProjectionPushdownEnabled(ConnectorSession session)
    {
        return session.getProperty(PROJECTION_PUSHDOWN_ENABLED, Boolean.class);
    }

    static boolean isPartitionFilterRequired(ConnectorSession session)
    {
        return session.getProperty(PARTITION_FILTER_REQUIRED, Boolean.class);
    }

    static boolean isStatisticsEnabled(ConnectorSession session)
    {
        return session.getProperty(STATISTICS_ENABLED, Boolean.class);
    }
}
