package io.trino.plugin.deltaforge.storage;

import com.google.inject.Inject;
import io.opentelemetry.api.trace.Tracer;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.cache.CacheFileSystemFactory;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import io.trino.filesystem.switching.SwitchingFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * One file system over all the stores that the catalog has turned on.
 */
public final class ObjectStores
        implements TrinoFileSystemFactory
{
    private final TrinoFileSystemFactory delegate;
    private final ConditionalWrites conditionalWrites = new ConditionalWrites();

    @Inject
    ObjectStores(Map<ObjectStore, TrinoFileSystemFactory> enabled, Optional<TrinoFileSystemCache> cache, Tracer tracer)
    {
        TrinoFileSystemFactory stores = new SwitchingFileSystemFactory(location -> ObjectStore.of(location).map(enabled::get).orElseThrow(() -> unreachable(location)));
        delegate = cache.isPresent() ? new CacheFileSystemFactory(tracer, stores, cache.get(), DataFileKeys::of) : stores;
    }

    @Override
    public TrinoFileSystem create(ConnectorIdentity identity)
    {
        return new StoreFileSystem(delegate.create(identity), conditionalWrites);
    }

    private static TrinoException unreachable(Location location)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot use %s: %s".formatted(location, ObjectStore.of(location)
                .map(store -> "set %s=true in the catalog".formatted(store.setting()))
                .orElse("this catalog reaches object stores only. Copy the file into the warehouse.")));
    }
}
