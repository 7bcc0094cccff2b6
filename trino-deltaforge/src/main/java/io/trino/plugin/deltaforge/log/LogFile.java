package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.FileEntry;
import io.trino.filesystem.Location;

/**
 * A file of the log, told apart from an earlier one of the same name.
 *
 * @param length for a large commit, only as much as was read of it
 * @param stamp the modification time of a listed file, or a hash of the start of a commit
 */
record LogFile(Location location, long length, long stamp)
{
    static LogFile of(FileEntry entry)
    {
        return new LogFile(entry.location(), entry.length(), entry.lastModified().toEpochMilli());
    }

    boolean isJson()
    {
        return location.path().endsWith(".json");
    }
}
