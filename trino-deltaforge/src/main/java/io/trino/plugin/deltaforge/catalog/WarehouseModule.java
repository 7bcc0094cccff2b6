package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Binder;
import com.google.inject.Key;
import com.google.inject.Provider;
import com.google.inject.binder.LinkedBindingBuilder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.plugin.deltaforge.storage.ObjectStores;
import io.trino.plugin.deltaforge.storage.StorageConfig;
import io.trino.plugin.deltaforge.storage.StorageModule;

import java.nio.file.Path;
import java.util.Optional;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

final class WarehouseModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        binder.bind(Catalog.class).to(Warehouse.class).in(SINGLETON);
        Location root = buildConfigObject(WarehouseConfig.class).location();
        LinkedBindingBuilder<TrinoFileSystemFactory> fileSystems = newOptionalBinder(binder, TrinoFileSystemFactory.class).setDefault();
        Optional<ObjectStore> store = ObjectStore.of(root);
        if (store.isEmpty()) {
            DiskFileSystem disk = new DiskFileSystem(Path.of("/", root.path()));
            fileSystems.toInstance(_ -> disk);
            binder.bind(WarehouseTree.Factory.class).toInstance(_ -> new WarehouseTree(disk.root(), new DiskDirectories(disk)));
            return;
        }

        if (!buildConfigObject(StorageConfig.class).isEnabled(store.get())) {
            binder.addError("The warehouse %s needs %s=true", root, store.get().setting());
        }
        install(new StorageModule());
        fileSystems.to(ObjectStores.class);
        Provider<TrinoFileSystemFactory> factory = binder.getProvider(Key.get(TrinoFileSystemFactory.class));
        binder.bind(WarehouseTree.Factory.class).toInstance(session -> new WarehouseTree(root, new StoreDirectories(factory.get().create(session))));
    }
}
