package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.spi.TrinoException;

import java.io.IOException;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.function.Predicate.not;

/**
 * In most object stores a directory is only the common start of some names. Azure's hierarchical namespace has real ones.
 */
record StoreDirectories(TrinoFileSystem fileSystem)
        implements Directories
{
    /**
     * The file that keeps an empty directory in being.
     */
    static final String PLACEHOLDER = ".deltaforge_directory";

    @Override
    public void create(Location directory)
            throws IOException
    {
        fileSystem.newOutputFile(directory.appendPath(PLACEHOLDER)).createOrOverwrite(new byte[0]);
    }

    @Override
    public void move(Location source, Location target)
            throws IOException
    {
        // Only a store with real directories can tell that one does not exist
        if (fileSystem.directoryExists(target).orElse(true)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot rename %s: the store cannot move a directory in one step, and commits could be lost on the way. Create a view, or copy with CREATE TABLE AS.".formatted(source));
        }
        fileSystem.renameDirectory(source, target);
    }

    @Override
    public boolean deleteEmpty(Location directory)
            throws IOException
    {
        if (new FileTree(fileSystem, directory).find(not(PLACEHOLDER::equals)).isPresent()) {
            return false;
        }
        fileSystem.deleteFile(directory.appendPath(PLACEHOLDER));
        deleteRealDirectories(directory);
        return true;
    }

    private void deleteRealDirectories(Location directory)
            throws IOException
    {
        if (fileSystem.directoryExists(directory).orElse(false)) {
            for (Location child : new FileTree(fileSystem, directory).subdirectories()) {
                deleteRealDirectories(child);
            }
            // Unlike deleteDirectory, this fails on one that is not empty
            fileSystem.deleteFile(directory);
        }
    }
}
