package io.trino.plugin.deltaforge.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.trino.filesystem.Location;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;

import java.nio.file.Path;

public class WarehouseConfig
{
    private String warehouse;

    @NotNull(message = "must be set to the directory that holds the schemas")
    @Pattern(regexp = "(file:(//)?)?/[^/].*", message = "must be an absolute path on a local disk, such as /data/lake")
    public String getWarehouse()
    {
        return warehouse;
    }

    @Config("deltaforge.warehouse")
    @ConfigDescription("Directory that holds one directory for each schema")
    public WarehouseConfig setWarehouse(String warehouse)
    {
        this.warehouse = warehouse;
        return this;
    }

    Path directory()
    {
        return Path.of("/", Location.of(warehouse).path());
    }
}
