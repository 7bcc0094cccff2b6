package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;

/**
 * What differs between the directories of a disk and those of an object store.
 */
interface Directories
{
    TrinoFileSystem fileSystem();

    void create(Location directory)
            throws IOException;

    /**
     * Moves a whole directory in one step, or refuses.
     */
    void move(Location source, Location target)
            throws IOException;

    /**
     * Deletes no file, even one that appears meanwhile.
     *
     * @return whether the whole tree is gone, as it held no file
     */
    boolean deleteEmpty(Location directory)
            throws IOException;
}
