package io.trino.plugin.deltaforge.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Pattern;

import java.util.Optional;

public class MetastoreConfig
{
    private Optional<String> hiveCatalogName = Optional.empty();
    private Optional<String> localRoot = Optional.empty();
    private boolean uniqueTableLocation = true;
    private boolean hideOtherTables;

    public Optional<String> getHiveCatalogName()
    {
        return hiveCatalogName;
    }

    @Config("delta.hive-catalog-name")
    @ConfigDescription("Catalog to which tables that are not Delta tables are redirected")
    public MetastoreConfig setHiveCatalogName(String hiveCatalogName)
    {
        this.hiveCatalogName = Optional.ofNullable(hiveCatalogName);
        return this;
    }

    public Optional<@Pattern(regexp = "/.*", message = "must be an absolute path") String> getLocalRoot()
    {
        return localRoot;
    }

    @Config("deltaforge.local-root")
    @ConfigDescription("Directory on the nodes' disks in which the metastore's tables may lie")
    public MetastoreConfig setLocalRoot(String localRoot)
    {
        this.localRoot = Optional.ofNullable(localRoot);
        return this;
    }

    public boolean isUniqueTableLocation()
    {
        return uniqueTableLocation;
    }

    @Config("delta.unique-table-location")
    @ConfigDescription("End the name of a managed table's directory with a random suffix")
    public MetastoreConfig setUniqueTableLocation(boolean uniqueTableLocation)
    {
        this.uniqueTableLocation = uniqueTableLocation;
        return this;
    }

    public boolean isHideOtherTables()
    {
        return hideOtherTables;
    }

    @Config("delta.hide-non-delta-lake-tables")
    @ConfigDescription("Leave tables that are not Delta tables out of listings (Glue only)")
    public MetastoreConfig setHideOtherTables(boolean hideOtherTables)
    {
        this.hideOtherTables = hideOtherTables;
        return this;
    }
}
