package io.trino.plugin.deltaforge.change;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorSession;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes files of the change data feed.
 */
final class FeedWriter
{
    private static final String DIRECTORY = "_change_data";

    private final RowOutput output;
    private final int[] tableChannels;

    FeedWriter(ConnectorSession session, Writes writes, WriteTarget table)
    {
        output = new RowOutput(session, writes, writes.target(session, Location.of(table.location()).appendPath(DIRECTORY), table.definition())
                .withKeys(List.of())
                .withExtraColumns(List.of(ChangeType.COLUMN)));
        tableChannels = IntStream.range(0, table.definition().schema().fields().size()).toArray();
    }

    /**
     * @param rows start with the table's columns
     */
    void append(Page rows, ChangeType type)
    {
        output.append(rows.getColumns(tableChannels).appendColumn(type.repeat(rows.getPositionCount())));
    }

    List<ChangeFile> finish()
    {
        return output.finish().stream().map(file -> new ChangeFile(DIRECTORY + "/" + file.path(), file.partitionValues(), file.size(), false)).toList();
    }

    void abort()
    {
        output.abort();
    }
}
