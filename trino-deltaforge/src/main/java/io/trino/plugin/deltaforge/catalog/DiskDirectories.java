package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;

import java.io.IOException;

record DiskDirectories(DiskFileSystem fileSystem)
        implements Directories
{
    @Override
    public void create(Location directory)
            throws IOException
    {
        fileSystem.createDirectory(directory);
    }

    @Override
    public void move(Location source, Location target)
            throws IOException
    {
        fileSystem.renameDirectory(source, target);
    }

    @Override
    public boolean deleteEmpty(Location directory)
            throws IOException
    {
        return fileSystem.deleteEmptyDirectories(directory);
    }
}
