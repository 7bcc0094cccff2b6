package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.airlift.stats.cardinality.HyperLogLog;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.spi.block.Block;
import io.trino.spi.statistics.ColumnStatisticMetadata;
import io.trino.spi.statistics.ColumnStatisticType;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;

import java.util.List;
import java.util.Map;
import java.util.Set;

import static io.trino.spi.statistics.ColumnStatisticType.NUMBER_OF_DISTINCT_VALUES_SUMMARY;
import static io.trino.spi.statistics.ColumnStatisticType.TOTAL_SIZE_IN_BYTES;
import static io.trino.spi.statistics.TableStatisticType.ROW_COUNT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Locale.ENGLISH;

/**
 * Sketches as aggregations of the engine, which is how ANALYZE computes them.
 */
final class EngineSketches
{
    private EngineSketches() {}

    /**
     * Asks the engine for the aggregations that {@link #read} reads.
     */
    static TableStatisticsMetadata request(List<DeltaField> columns)
    {
        ImmutableSet.Builder<ColumnStatisticMetadata> statistics = ImmutableSet.builder();
        for (DeltaField column : columns) {
            statistics.add(statistic(column, NUMBER_OF_DISTINCT_VALUES_SUMMARY));
            if (Sketch.hasSize(column.type())) {
                statistics.add(statistic(column, TOTAL_SIZE_IN_BYTES));
            }
        }
        return new TableStatisticsMetadata(statistics.build(), Set.of(ROW_COUNT), List.of());
    }

    /**
     * The sketches of the columns that were asked for, by physical name.
     */
    static Map<String, Sketch> read(DeltaStruct schema, ComputedStatistics computed)
    {
        long rows = BIGINT.getLong(computed.getTableStatistics().get(ROW_COUNT), 0);
        ImmutableMap.Builder<String, Sketch> sketches = ImmutableMap.builder();
        for (DeltaField column : schema.fields()) {
            Block values = computed.getColumnStatistics().get(statistic(column, NUMBER_OF_DISTINCT_VALUES_SUMMARY));
            Block bytes = computed.getColumnStatistics().get(statistic(column, TOTAL_SIZE_IN_BYTES));
            if (values != null) {
                HyperLogLog set = values.isNull(0) ? Sketch.emptySet() : HyperLogLog.newInstance(VARBINARY.getSlice(values, 0));
                sketches.put(column.physicalName(), Sketch.of(set, rows, bytes == null || bytes.isNull(0) ? 0 : BIGINT.getLong(bytes, 0)));
            }
        }
        return sketches.buildOrThrow();
    }

    private static ColumnStatisticMetadata statistic(DeltaField column, ColumnStatisticType type)
    {
        return new ColumnStatisticMetadata(column.name().toLowerCase(ENGLISH), type);
    }
}
