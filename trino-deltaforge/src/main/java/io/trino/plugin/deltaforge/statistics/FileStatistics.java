package io.trino.plugin.deltaforge.statistics;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.util.Map;

/**
 * What the writer of a data file knows about it.
 *
 * @param columns an entry for each leaf of the schema
 */
public record FileStatistics(long rowCount, Map<FieldPath, ColumnStatistics> columns)
{
    public FileStatistics
    {
        columns = ImmutableMap.copyOf(columns);
    }
}
