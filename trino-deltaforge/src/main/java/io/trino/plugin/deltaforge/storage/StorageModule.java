package io.trino.plugin.deltaforge.storage;

import com.google.inject.Binder;
import com.google.inject.multibindings.MapBinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.alluxio.AlluxioFileSystemCacheModule;
import io.trino.filesystem.azure.AzureFileSystemConfig;
import io.trino.filesystem.cache.TrinoFileSystemCache;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

/**
 * Binds {@link ObjectStores}. Trino's own FileSystemModule would bring Hadoop classes along.
 */
public final class StorageModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        StorageConfig config = buildConfigObject(StorageConfig.class);

        MapBinder<ObjectStore, TrinoFileSystemFactory> factories = newMapBinder(binder, ObjectStore.class, TrinoFileSystemFactory.class);
        for (ObjectStore store : ObjectStore.values()) {
            if (config.isEnabled(store)) {
                install(store.module());
                factories.addBinding(store).to(store.factory());
            }
        }
        // Such uploads number their blocks alike, so two writers of one version would overwrite each other's
        if (config.isAzureEnabled() && buildConfigObject(AzureFileSystemConfig.class).isMultipartWriteEnabled()) {
            binder.addError("azure.multipart-write-enabled can mix the contents of two large commits that race. Remove the setting.");
        }

        newOptionalBinder(binder, TrinoFileSystemCache.class);
        if (config.isCacheEnabled()) {
            // The argument only binds the affinity of splits, which a worker never asks for
            install(new AlluxioFileSystemCacheModule(true));
        }
        binder.bind(ObjectStores.class).in(SINGLETON);
    }
}
