package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.connector.ConnectorInsertTableHandle;

import java.util.List;

/**
 * All that a worker needs to write data files for one statement.
 *
 * @param keys what the rows are ordered by: the table's clustering keys, unless the statement names others
 * @param extraColumns stored in the files after the table's columns, such as row ids
 */
public record WriteTarget(String location, TableDefinition definition, String queryId, WriteOptions options, List<FieldPath> keys, List<DeltaField> extraColumns)
        implements ConnectorInsertTableHandle, WriteHandle
{
    public WriteTarget
    {
        keys = ImmutableList.copyOf(keys);
        extraColumns = ImmutableList.copyOf(extraColumns);
    }

    @Override
    public WriteTarget target()
    {
        return this;
    }

    public WriteTarget withKeys(List<FieldPath> newKeys)
    {
        return new WriteTarget(location, definition, queryId, options, newKeys, extraColumns);
    }

    public WriteTarget withExtraColumns(List<DeltaField> columns)
    {
        return new WriteTarget(location, definition, queryId, options, keys, columns);
    }

    @Override
    public String toString()
    {
        return location;
    }
}
