package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.switching.SwitchingFileSystemFactory;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.plugin.deltaforge.storage.ObjectStores;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;

import java.nio.file.Path;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Everything that an entry in a metastore may point to: the object stores that are turned on, and one tree on the local disk.
 */
final class MetastoreStorage
        implements TrinoFileSystemFactory
{
    private final ObjectStores stores;
    private final Optional<DiskFileSystem> disk;

    @Inject
    MetastoreStorage(ObjectStores stores, MetastoreConfig config)
    {
        this.stores = requireNonNull(stores, "stores is null");
        disk = config.getLocalRoot().map(root -> new DiskFileSystem(Path.of(root)));
    }

    @Override
    public TrinoFileSystem create(ConnectorIdentity identity)
    {
        return new SwitchingFileSystemFactory(location -> ObjectStore.holds(location) ? stores : _ -> disk(location)).create(identity);
    }

    Directories directories(ConnectorSession session, Location location)
    {
        return ObjectStore.holds(location) ? new StoreDirectories(stores.create(session)) : new DiskDirectories(disk(location));
    }

    private DiskFileSystem disk(Location location)
    {
        if (!location.scheme().orElse("file").equals("file")) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot use %s: this connector reaches S3, Azure (abfss), GCS and local disks only".formatted(location));
        }
        return disk.orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot use %s: set deltaforge.local-root in the catalog to a directory that holds it".formatted(location)));
    }
}
