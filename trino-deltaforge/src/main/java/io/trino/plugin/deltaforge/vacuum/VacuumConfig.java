package io.trino.plugin.deltaforge.vacuum;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import jakarta.validation.constraints.NotNull;

import static java.util.concurrent.TimeUnit.DAYS;

public class VacuumConfig
{
    private Duration minRetention = new Duration(7, DAYS);
    private Duration uncommittedFileRetention = new Duration(1, DAYS);

    @NotNull
    public Duration getMinRetention()
    {
        return minRetention;
    }

    @Config("delta.vacuum.min-retention")
    @ConfigDescription("Shortest retention that vacuum accepts")
    public VacuumConfig setMinRetention(Duration minRetention)
    {
        this.minRetention = minRetention;
        return this;
    }

    @NotNull
    public Duration getUncommittedFileRetention()
    {
        return uncommittedFileRetention;
    }

    @Config("deltaforge.vacuum.uncommitted-file-retention")
    @ConfigDescription("How long vacuum keeps a file that no commit names, however short the retention; it must outlast the longest write")
    public VacuumConfig setUncommittedFileRetention(Duration uncommittedFileRetention)
    {
        this.uncommittedFileRetention = uncommittedFileRetention;
        return this;
    }
}
