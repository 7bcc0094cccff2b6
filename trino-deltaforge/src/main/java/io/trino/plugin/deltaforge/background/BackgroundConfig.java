package io.trino.plugin.deltaforge.background;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.airlift.units.MinDataSize;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;

import static io.airlift.units.DataSize.Unit.GIGABYTE;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;

public class BackgroundConfig
{
    private boolean enabled = true;
    private Duration interval = new Duration(1, MINUTES);
    private Duration discoveryInterval = new Duration(6, HOURS);
    private int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
    // With the writers' quarter, this is the 30% of the heap that Trino keeps clear of queries
    private DataSize maxMemory = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 20);
    private DataSize maxRewriteSizePerHour = DataSize.of(50, GIGABYTE);
    private String user = "deltaforge";
    private boolean saveInAllTables;

    public boolean isEnabled()
    {
        return enabled;
    }

    @Config("deltaforge.background.enabled")
    @ConfigDescription("Serve auto_optimize and auto_cluster, and save recorded filters")
    public BackgroundConfig setEnabled(boolean enabled)
    {
        this.enabled = enabled;
        return this;
    }

    @NotNull
    @MinDuration("10ms")
    public Duration getInterval()
    {
        return interval;
    }

    @Config("deltaforge.background.interval")
    @ConfigDescription("Pause between looks at the tables that ask for background work")
    public BackgroundConfig setInterval(Duration interval)
    {
        this.interval = interval;
        return this;
    }

    @NotNull
    public Duration getDiscoveryInterval()
    {
        return discoveryInterval;
    }

    @Config("deltaforge.background.discovery-interval")
    @ConfigDescription("Pause between searches of the whole catalog for such tables")
    public BackgroundConfig setDiscoveryInterval(Duration discoveryInterval)
    {
        this.discoveryInterval = discoveryInterval;
        return this;
    }

    @Min(1)
    public int getThreads()
    {
        return threads;
    }

    @Config("deltaforge.background.threads")
    @ConfigDescription("Threads that read, order and encode rows at a time")
    public BackgroundConfig setThreads(int threads)
    {
        this.threads = threads;
        return this;
    }

    @NotNull
    public DataSize getMaxMemory()
    {
        return maxMemory;
    }

    @Config("deltaforge.background.max-memory")
    @ConfigDescription("Memory for the rows that a background run holds; it spills past it")
    public BackgroundConfig setMaxMemory(DataSize maxMemory)
    {
        this.maxMemory = maxMemory;
        return this;
    }

    @NotNull
    @MinDataSize("1kB")
    public DataSize getMaxRewriteSizePerHour()
    {
        return maxRewriteSizePerHour;
    }

    @Config("deltaforge.background.max-rewrite-size-per-hour")
    @ConfigDescription("Size of the files that background runs may take up within an hour")
    public BackgroundConfig setMaxRewriteSizePerHour(DataSize maxRewriteSizePerHour)
    {
        this.maxRewriteSizePerHour = maxRewriteSizePerHour;
        return this;
    }

    @NotEmpty
    public String getUser()
    {
        return user;
    }

    @Config("deltaforge.background.user")
    @ConfigDescription("User that storage and the metastore see for background work")
    public BackgroundConfig setUser(String user)
    {
        this.user = user;
        return this;
    }

    public boolean isSaveInAllTables()
    {
        return saveInAllTables;
    }

    @Config("deltaforge.background.save-in-all-tables")
    @ConfigDescription("Save recorded filters also in tables that this catalog has only read")
    public BackgroundConfig setSaveInAllTables(boolean saveInAllTables)
    {
        this.saveInAllTables = saveInAllTables;
        return this;
    }
}
