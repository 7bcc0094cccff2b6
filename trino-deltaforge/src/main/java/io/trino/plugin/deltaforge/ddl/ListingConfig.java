package io.trino.plugin.deltaforge.ddl;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Min;

public class ListingConfig
{
    private int parallelism = 8;

    @Min(1)
    public int getParallelism()
    {
        return parallelism;
    }

    @Config("delta.metadata.parallelism")
    @ConfigDescription("Logs read at once when the columns or comments of many tables are listed")
    public ListingConfig setParallelism(int parallelism)
    {
        this.parallelism = parallelism;
        return this;
    }
}
