package io.trino.plugin.deltaforge.catalog;

import com.google.common.base.CharMatcher;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.trino.filesystem.Location;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;

public class WarehouseConfig
{
    static final String SETTING = "deltaforge.warehouse";

    private String warehouse;

    @NotNull(message = "must be set to the directory that holds the schemas, unless hive.metastore or hive.metastore.uri names a metastore")
    // A password or a token in the URI would show in every path and error
    @Pattern(
            regexp = "(file:(//)?)?/[^/].*|((s3[an]?|gs)://|abfss?://[a-z0-9-]+@)[\\w.-]+(/[^?@]*)?",
            message = "must be an absolute local path or a URI without credentials, such as /data/lake, s3://bucket/lake, gs://bucket/lake or abfss://container@account.dfs.core.windows.net/lake")
    public String getWarehouse()
    {
        return warehouse;
    }

    @Config(SETTING)
    @ConfigDescription("Directory that holds one directory for each schema")
    public WarehouseConfig setWarehouse(String warehouse)
    {
        this.warehouse = warehouse;
        return this;
    }

    Location location()
    {
        // Only the root of a bucket ends in a slash
        String trimmed = CharMatcher.is('/').trimTrailingFrom(warehouse);
        Location directory = Location.of(trimmed + "/");
        return directory.path().isEmpty() ? directory : Location.of(trimmed);
    }
}
