package io.trino.plugin.deltaforge.analyze;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

public class AnalyzeConfig
{
    private boolean enabled = true;
    private boolean collectOnWrite = true;

    public boolean isEnabled()
    {
        return enabled;
    }

    @Config("delta.extended-statistics.enabled")
    @ConfigDescription("Collect distinct-value counts and give them to the optimizer")
    public AnalyzeConfig setEnabled(boolean enabled)
    {
        this.enabled = enabled;
        return this;
    }

    public boolean isCollectOnWrite()
    {
        return collectOnWrite;
    }

    @Config("delta.extended-statistics.collect-on-write")
    @ConfigDescription("Count distinct values during CREATE TABLE AS and INSERT")
    public AnalyzeConfig setCollectOnWrite(boolean collectOnWrite)
    {
        this.collectOnWrite = collectOnWrite;
        return this;
    }
}
