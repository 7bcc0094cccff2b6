package io.trino.plugin.deltaforge.advice;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.NotNull;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;

public class WorkloadConfig
{
    private boolean recordingEnabled = true;
    private Duration halfLife = new Duration(7, DAYS);
    private Duration saveInterval = new Duration(1, HOURS);

    public boolean isRecordingEnabled()
    {
        return recordingEnabled;
    }

    @Config("deltaforge.workload.recording-enabled")
    @ConfigDescription("Record which columns queries filter and join on, for advice on clustering keys")
    public WorkloadConfig setRecordingEnabled(boolean recordingEnabled)
    {
        this.recordingEnabled = recordingEnabled;
        return this;
    }

    @NotNull
    @MinDuration("1s")
    public Duration getHalfLife()
    {
        return halfLife;
    }

    @Config("deltaforge.workload.half-life")
    @ConfigDescription("Age at which a query counts half; also the least time that auto_cluster leaves keys alone")
    public WorkloadConfig setHalfLife(Duration halfLife)
    {
        this.halfLife = halfLife;
        return this;
    }

    @NotNull
    public Duration getSaveInterval()
    {
        return saveInterval;
    }

    @Config("deltaforge.workload.save-interval")
    @ConfigDescription("How long recorded filters stay in memory only; also how often auto_cluster asks for advice")
    public WorkloadConfig setSaveInterval(Duration saveInterval)
    {
        this.saveInterval = saveInterval;
        return this;
    }
}
