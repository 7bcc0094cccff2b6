package io.trino.plugin.deltaforge.storage;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;

public class StorageConfig
{
    private boolean s3Enabled;
    private boolean azureEnabled;
    private boolean gcsEnabled;
    private boolean cacheEnabled;

    public boolean isS3Enabled()
    {
        return s3Enabled;
    }

    @Config("fs.s3.enabled")
    @LegacyConfig("fs.native-s3.enabled")
    public StorageConfig setS3Enabled(boolean s3Enabled)
    {
        this.s3Enabled = s3Enabled;
        return this;
    }

    public boolean isAzureEnabled()
    {
        return azureEnabled;
    }

    @Config("fs.azure.enabled")
    @LegacyConfig("fs.native-azure.enabled")
    public StorageConfig setAzureEnabled(boolean azureEnabled)
    {
        this.azureEnabled = azureEnabled;
        return this;
    }

    public boolean isGcsEnabled()
    {
        return gcsEnabled;
    }

    @Config("fs.gcs.enabled")
    @LegacyConfig("fs.native-gcs.enabled")
    public StorageConfig setGcsEnabled(boolean gcsEnabled)
    {
        this.gcsEnabled = gcsEnabled;
        return this;
    }

    public boolean isCacheEnabled()
    {
        return cacheEnabled;
    }

    @Config("fs.cache.enabled")
    @ConfigDescription("Keep the parts of data files that were read on each node's disk")
    public StorageConfig setCacheEnabled(boolean cacheEnabled)
    {
        this.cacheEnabled = cacheEnabled;
        return this;
    }

    public boolean isEnabled(ObjectStore store)
    {
        return switch (store) {
            case S3 -> s3Enabled;
            case AZURE -> azureEnabled;
            case GCS -> gcsEnabled;
        };
    }
}
