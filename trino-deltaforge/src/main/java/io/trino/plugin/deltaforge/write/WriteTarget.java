package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.connector.ConnectorInsertTableHandle;

import java.util.List;
import java.util.Set;

/**
 * All that a worker needs to write data files for one statement.
 *
 * @param keys what the rows are ordered by: the table's clustering keys, unless the statement names others
 * @param extraColumns stored in the files after the table's columns, such as row ids
 * @param sketchedColumns the physical names of the columns whose distinct values are counted
 */
public record WriteTarget(String location, TableDefinition definition, String queryId, WriteOptions options, List<FieldPath> keys, List<DeltaField> extraColumns, Set<String> sketchedColumns)
        implements ConnectorInsertTableHandle, WriteHandle
{
    public WriteTarget
    {
        keys = ImmutableList.copyOf(keys);
        extraColumns = ImmutableList.copyOf(extraColumns);
        sketchedColumns = ImmutableSet.copyOf(sketchedColumns);
    }

    @Override
    public WriteTarget target()
    {
        return this;
    }

    public WriteTarget withKeys(List<FieldPath> newKeys)
    {
        return new WriteTarget(location, definition, queryId, options, newKeys, extraColumns, sketchedColumns);
    }

    public WriteTarget withExtraColumns(List<DeltaField> columns)
    {
        return new WriteTarget(location, definition, queryId, options, keys, columns, sketchedColumns);
    }

    public WriteTarget withSketchedColumns(Set<String> physicalNames)
    {
        return new WriteTarget(location, definition, queryId, options, keys, extraColumns, physicalNames);
    }

    @Override
    public String toString()
    {
        return location;
    }
}
