package io.trino.plugin.deltaforge.log;

import io.airlift.json.JsonCodec;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputStream;
import io.trino.plugin.deltaforge.log.table.TableDefinition;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;

/**
 * A JSON file in a table's log directory that is no part of the log. Other engines pass over it, and the last writer wins.
 */
public record SideFile<T>(String path, JsonCodec<T> codec)
{
    public Optional<T> read(TrinoFileSystem fileSystem, Location table)
            throws IOException
    {
        try (TrinoInputStream input = fileSystem.newInputFile(table.appendPath(path)).newStream()) {
            return Optional.ofNullable(codec.fromJson(input.readAllBytes()));
        }
        catch (FileNotFoundException _) {
            return Optional.empty();
        }
    }

    /**
     * Writes nothing once the table is gone from there, as the file would make its directory a table again.
     */
    public void write(TableLogs logs, TrinoFileSystem fileSystem, Location table, TableDefinition definition, T content)
            throws IOException
    {
        if (logs.open(fileSystem, table).findLatest().filter(latest -> latest.definition().metadata().id().equals(definition.metadata().id())).isPresent()) {
            fileSystem.newOutputFile(table.appendPath(path)).createOrOverwrite(codec.toJsonBytes(content));
        }
    }
}
