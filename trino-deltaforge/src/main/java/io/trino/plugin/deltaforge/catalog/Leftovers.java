package io.trino.plugin.deltaforge.catalog;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.storage.FileTree;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a {@code CREATE TABLE AS} leaves if its server dies. That must not block the name, so a new table may start among such
 * files. They stay until its vacuum takes them, because their statement may still be running.
 */
final class Leftovers
{
    // A data file named after its query, or the temporary file of a first commit or of a trial write
    private static final Pattern FILE = Pattern.compile("(?:[^/]*=[^/]*/)*+(?:part-\\d{8}_\\d{6}_\\d{5}_\\w{5}-[0-9a-f-]{36}\\.[a-z]+\\.parquet|(?:_delta_log/)?\\.[0-9a-f-]{36}\\.tmp)");

    private Leftovers() {}

    static Optional<String> findOtherFile(TrinoFileSystem fileSystem, Location directory)
            throws IOException
    {
        return new FileTree(fileSystem, directory).find(path -> !FILE.matcher(path).matches());
    }
}
