package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.Map;
import java.util.Set;

/**
 * All that a worker needs to change rows for one statement.
 *
 * @param target its extra columns are those of row tracking
 * @param assignments the columns that each WHEN clause sets, by the number of the clause; only for those that update
 */
public record ChangeHandle(ScanHandle table, WriteTarget target, Map<Integer, Set<ScanColumn>> assignments)
        implements ConnectorMergeTableHandle
{
    public ChangeHandle
    {
        assignments = ImmutableMap.copyOf(assignments);
    }

    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return new ChangeScan(table, !assignments.isEmpty());
    }

    TableDefinition definition()
    {
        return target.definition();
    }

    Location location()
    {
        return Location.of(target.location());
    }

    boolean writesDeletionVectors()
    {
        return definition().uses(TableFeature.DELETION_VECTORS);
    }

    /**
     * Readers can tell inserts and deletes from the log alone. Updated and copied rows would mislead them.
     */
    boolean writesChangeFiles()
    {
        return definition().uses(TableFeature.CHANGE_DATA_FEED) && !(assignments.isEmpty() && writesDeletionVectors());
    }

    @Override
    public String toString()
    {
        return table.toString();
    }
}
