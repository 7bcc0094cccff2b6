package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.statistics.Sketch;

import java.util.Map;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The statistics that Trino's own connector leaves in a table. Its sketches are the engine's, as ours are.
 *
 * @param columnStatistics by physical name
 */
public record StockSketches(Map<String, Column> columnStatistics)
{
    static final String FILE = "_delta_log/_trino_meta/extended_stats.json";

    public record Column(String ndvSummary) {}

    public StockSketches
    {
        checkArgument(columnStatistics != null && columnStatistics.values().stream().allMatch(column -> column != null && column.ndvSummary() != null), "a sketch is missing");
    }

    /**
     * Without sizes, which come with no count of the rows that they cover.
     */
    TableSketches toSketches()
    {
        return new TableSketches(OptionalLong.empty(), Maps.transformValues(columnStatistics, column -> new Sketch(column.ndvSummary(), 0, 0)));
    }
}
