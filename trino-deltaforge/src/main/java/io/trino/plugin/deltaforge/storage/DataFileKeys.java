package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.TrinoInputFile;

import java.io.IOException;
import java.util.Optional;

/**
 * Names the content of a data file, for caches.
 */
public final class DataFileKeys
{
    private DataFileKeys() {}

    /**
     * Empty for any other file: a table that is dropped and created again uses the names in its log again.
     * Costs no request if the file was opened with the size and the time that the log gives.
     */
    public static Optional<String> of(TrinoInputFile file)
            throws IOException
    {
        String location = file.location().toString();
        if (!location.endsWith(".parquet") || location.contains("/_delta_log/")) {
            return Optional.empty();
        }
        return Optional.of("%s#%s#%s".formatted(location, file.length(), file.lastModified()));
    }
}
