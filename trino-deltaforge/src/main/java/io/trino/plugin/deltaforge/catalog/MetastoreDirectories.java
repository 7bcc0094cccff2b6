package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.io.IOException;
import java.util.Optional;

import static io.trino.plugin.deltaforge.catalog.Locations.checkNoNestedTable;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.failure;
import static io.trino.plugin.deltaforge.storage.FileTree.LOG;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Decides where a metastore's tables may be put, and what may be deleted with them. The metastore itself is never asked to delete a file.
 */
final class MetastoreDirectories
{
    private static final Logger log = Logger.get(MetastoreDirectories.class);

    private final TrinoFileSystemFactory fileSystems;
    private final MetastoreStorage storage;

    @Inject
    MetastoreDirectories(TrinoFileSystemFactory fileSystems, MetastoreStorage storage)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.storage = requireNonNull(storage, "storage is null");
    }

    void checkReachable(ConnectorSession session, Location location)
    {
        try {
            fileSystems.create(session).listFiles(location).hasNext();
        }
        catch (IOException e) {
            throw failure("reach " + location, e);
        }
    }

    /**
     * A vacuum or a drop deletes what it finds in a table's directory, so a new table shares its own with nothing.
     */
    void checkFree(ConnectorSession session, SchemaTableName table, Location location, Optional<Location> schema)
    {
        TrinoFileSystem fileSystem = fileSystems.create(session);
        if (holdsSchema(location, schema)) {
            throw taken(table, location, "its schema's other tables go there. Choose a directory of its own.");
        }
        // The user may have no right to what is there, so no answer tells of a partition's directory
        for (Location outer : Locations.ancestors(location)) {
            if (isVisibleTable(fileSystem, outer)) {
                throw taken(table, location, "it is inside the table at %s, whose vacuum could delete it. Choose another directory.".formatted(outer));
            }
        }
        try {
            if (Leftovers.findOtherFile(fileSystem, location).isPresent()) {
                throw taken(table, location, "it already holds files. Choose an empty directory, or use system.register_table for a table that is there.");
            }
        }
        catch (IOException e) {
            throw failure("create table " + table, e);
        }
    }

    /**
     * The directory that goes with the entry, if any. Refuses if deleting it could take more than the table.
     */
    Optional<Location> toDelete(ConnectorSession session, TableEntry entry, Optional<Location> schema)
    {
        if (!entry.isManaged()) {
            return Optional.empty();
        }
        Location location = entry.location();
        entry.hiveLocation().filter(other -> !Locations.isSame(other, location)).ifPresent(other -> {
            throw notDroppable(entry, "its entry names two directories, %s and %s".formatted(location, other));
        });
        if (location.path().isEmpty() || holdsSchema(location, schema)) {
            throw notDroppable(entry, "%s is the directory of a whole schema or bucket".formatted(location));
        }
        TrinoFileSystem fileSystem = fileSystems.create(session);
        try {
            if (!isTable(fileSystem, location)) {
                // Whatever is there now is not known to be this table's
                return Optional.empty();
            }
            checkNoNestedTable(fileSystem, entry.name(), location);
        }
        catch (IOException e) {
            throw failure("drop table " + entry.name(), e);
        }
        return Optional.of(location);
    }

    void delete(ConnectorSession session, SchemaTableName dropped, Location location)
    {
        try {
            fileSystems.create(session).deleteDirectory(location);
        }
        catch (IOException e) {
            throw failure("delete %s, although table %s is dropped. Delete the directory yourself".formatted(location, dropped), e);
        }
    }

    /**
     * Only tidies up, so a failure is no reason to fail a statement.
     */
    void deleteIfEmpty(ConnectorSession session, Location location)
    {
        try {
            if (!location.path().isEmpty() && new FileTree(fileSystems.create(session), location).find(_ -> true).isEmpty()) {
                storage.directories(session, location).deleteEmpty(location);
            }
        }
        catch (IOException | TrinoException e) {
            log.warn("Leaving the directory %s: %s", location, e);
        }
    }

    private static boolean holdsSchema(Location location, Optional<Location> schema)
    {
        return schema.filter(directory -> Locations.contains(location, directory)).isPresent();
    }

    private static boolean isTable(TrinoFileSystem fileSystem, Location directory)
            throws IOException
    {
        return fileSystem.directoryExists(directory.appendPath(LOG)).orElse(false);
    }

    private static boolean isVisibleTable(TrinoFileSystem fileSystem, Location directory)
    {
        try {
            return isTable(fileSystem, directory);
        }
        catch (IOException | TrinoException _) {
            // The right to write in a directory often comes without the right to list those above it
            return false;
        }
    }

    private static TrinoException taken(SchemaTableName table, Location location, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Cannot create %s at %s: %s".formatted(table, location, reason));
    }

    private static TrinoException notDroppable(TableEntry entry, String reason)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot drop %s with its files: %s. Use system.unregister_table, which keeps them.".formatted(entry.name(), reason));
    }
}
