package io.trino.plugin.deltaforge.analyze;

import com.google.common.cache.Cache;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.SideFile;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

import static io.airlift.json.JsonCodec.jsonCodec;
import static io.trino.cache.CacheUtils.invalidateAllIf;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.Objects.requireNonNull;

/**
 * Keeps a table's sketches in one file. They only guide the optimizer, so the last writer may win.
 */
public final class SketchFiles
{
    private static final Logger log = Logger.get(SketchFiles.class);

    private static final SideFile<TableSketches> FILE = new SideFile<>("_delta_log/_deltaforge_statistics", jsonCodec(TableSketches.class));
    private static final SideFile<StockSketches> STOCK_FILE = new SideFile<>(StockSketches.FILE, jsonCodec(StockSketches.class));

    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final Cache<Version, TableSketches> recent = EvictableCacheBuilder.newBuilder().maximumSize(500).expireAfterWrite(Duration.ofMinutes(10)).build();

    private record Version(Location table, String tableId, long version) {}

    @Inject
    SketchFiles(TrinoFileSystemFactory fileSystems, TableLogs logs)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
    }

    /**
     * For estimates, which are not worth a request to an object store in every query.
     */
    TableSketches readRecent(ConnectorSession session, Snapshot snapshot)
    {
        Location table = snapshot.location();
        if (!ObjectStore.holds(table)) {
            return read(session, table);
        }
        return uncheckedCacheGet(recent, new Version(table, snapshot.definition().metadata().id(), snapshot.version()), () -> read(session, table));
    }

    public void forget(Predicate<Location> tables)
    {
        invalidateAllIf(recent, version -> tables.test(version.table()));
    }

    /**
     * A table that has no sketches of ours starts from those of Trino's own connector.
     */
    TableSketches read(ConnectorSession session, Location table)
    {
        TrinoFileSystem fileSystem = fileSystems.create(session);
        try {
            Optional<TableSketches> ours = FILE.read(fileSystem, table);
            if (ours.isPresent()) {
                return ours.get();
            }
            return STOCK_FILE.read(fileSystem, table).map(StockSketches::toSketches).orElse(TableSketches.NONE);
        }
        catch (IOException | IllegalArgumentException e) {
            log.warn("Ignoring the statistics of %s until the next ANALYZE: %s", table, e);
            return TableSketches.NONE;
        }
    }

    void write(ConnectorSession session, Location table, TableDefinition definition, TableSketches sketches)
    {
        try {
            FILE.write(logs, fileSystems.create(session), table, definition, sketches);
            forget(table::equals);
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot write the statistics of %s: %s".formatted(table, e), e);
        }
    }

    void delete(ConnectorSession session, Location table)
    {
        try {
            fileSystems.create(session).deleteFiles(ImmutableList.of(table.appendPath(STOCK_FILE.path()), table.appendPath(FILE.path())));
            forget(table::equals);
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot delete the statistics of %s: %s".formatted(table, e), e);
        }
    }
}
