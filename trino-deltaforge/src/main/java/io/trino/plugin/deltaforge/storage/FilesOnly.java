package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;

import java.io.IOException;
import java.util.NoSuchElementException;

import static java.util.Objects.requireNonNull;

/**
 * Leaves out the empty objects by which some tools mark a directory. Only the client for Azure lists them, and it refuses to delete them by name.
 */
final class FilesOnly
        implements FileIterator
{
    private final FileIterator entries;
    private FileEntry next;

    FilesOnly(FileIterator entries)
    {
        this.entries = requireNonNull(entries, "entries is null");
    }

    @Override
    public boolean hasNext()
            throws IOException
    {
        while (next == null && entries.hasNext()) {
            FileEntry entry = entries.next();
            next = entry.location().path().endsWith("/") ? null : entry;
        }
        return next != null;
    }

    @Override
    public FileEntry next()
            throws IOException
    {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        FileEntry entry = next;
        next = null;
        return entry;
    }
}
