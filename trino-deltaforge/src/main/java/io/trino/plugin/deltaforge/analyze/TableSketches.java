package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.statistics.Sketch;

import java.util.Map;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * @param analyzedUntil the sketches cover all files that were modified at or before this time, in epoch milliseconds
 * @param columns by physical name
 */
public record TableSketches(OptionalLong analyzedUntil, Map<String, Sketch> columns)
{
    static final TableSketches NONE = new TableSketches(OptionalLong.empty(), Map.of());

    public TableSketches
    {
        requireNonNull(analyzedUntil, "analyzedUntil is null");
        columns = ImmutableMap.copyOf(columns);
    }

    boolean has(DeltaField column)
    {
        return columns.containsKey(column.physicalName());
    }

    /**
     * The given sketches, each merged with the one here for the same column.
     */
    Map<String, Sketch> mergeInto(Map<String, Sketch> added)
    {
        return Maps.transformEntries(added, (name, sketch) -> columns.containsKey(name) ? sketch.merge(columns.get(name)) : sketch);
    }
}
