package io.trino.plugin.deltaforge.log;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

public class LogConfig
{
    private DataSize cacheMaxRetainedSize = DataSize.succinctBytes(Runtime.getRuntime().maxMemory() / 10);
    private int defaultCheckpointInterval = 10;

    @NotNull
    public DataSize getCacheMaxRetainedSize()
    {
        return cacheMaxRetainedSize;
    }

    @Config("delta.metadata.cache-max-retained-size")
    @ConfigDescription("Memory for what was read from the logs of all tables; by default a tenth of the heap")
    public LogConfig setCacheMaxRetainedSize(DataSize cacheMaxRetainedSize)
    {
        this.cacheMaxRetainedSize = cacheMaxRetainedSize;
        return this;
    }

    @Min(1)
    public int getDefaultCheckpointInterval()
    {
        return defaultCheckpointInterval;
    }

    @Config("delta.default-checkpoint-writing-interval")
    @ConfigDescription("Commits between checkpoints in a table that sets no interval")
    public LogConfig setDefaultCheckpointInterval(int defaultCheckpointInterval)
    {
        this.defaultCheckpointInterval = defaultCheckpointInterval;
        return this;
    }
}
