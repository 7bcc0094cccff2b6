package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Binder;
import com.google.inject.Inject;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.security.ConnectorIdentity;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class CatalogModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WarehouseConfig.class);
        binder.bind(Catalog.class).to(Warehouse.class).in(SINGLETON);
        newOptionalBinder(binder, TrinoFileSystemFactory.class).setDefault().to(DiskFileSystemFactory.class).in(SINGLETON);
    }

    @Provides
    @Singleton
    static DiskFileSystem diskFileSystem(WarehouseConfig config)
    {
        return new DiskFileSystem(config.directory());
    }

    private record DiskFileSystemFactory(DiskFileSystem fileSystem)
            implements TrinoFileSystemFactory
    {
        @Inject
        DiskFileSystemFactory {}

        @Override
        public TrinoFileSystem create(ConnectorIdentity identity)
        {
            return fileSystem;
        }
    }
}
