package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.stats.cardinality.HyperLogLog;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.block.Block;
import io.trino.spi.statistics.ColumnStatisticMetadata;
import io.trino.spi.statistics.ColumnStatisticType;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.statistics.ColumnStatisticType.NUMBER_OF_DISTINCT_VALUES_SUMMARY;
import static io.trino.spi.statistics.ColumnStatisticType.TOTAL_SIZE_IN_BYTES;
import static io.trino.spi.statistics.TableStatisticType.ROW_COUNT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Locale.ENGLISH;

/**
 * What some rows held in one column. Seeing a row twice, as happens after a rewrite, changes neither the count of values nor their mean size.
 *
 * @param values a HyperLogLog in Base64
 * @param bytes zero for a type of fixed width
 */
public record Sketch(String values, long rows, long bytes)
{
    // As in the engine's aggregation
    private static final int BUCKETS = 4096;

    public Sketch
    {
        checkArgument(rows >= 0 && bytes >= 0, "a count is negative");
        // A damaged sketch fails here, where its file is read, and not in a query
        HyperLogLog.newInstance(BUCKETS).mergeWith(decode(values));
    }

    static boolean suits(DeltaType type)
    {
        return type.hasBounds() || type == DeltaPrimitive.BOOLEAN || type == DeltaPrimitive.BINARY;
    }

    /**
     * Asks the engine for the aggregations that {@link #of} reads.
     */
    static TableStatisticsMetadata request(List<DeltaField> columns)
    {
        ImmutableSet.Builder<ColumnStatisticMetadata> statistics = ImmutableSet.builder();
        for (DeltaField column : columns) {
            statistics.add(statistic(column, NUMBER_OF_DISTINCT_VALUES_SUMMARY));
            if (column.type() == DeltaPrimitive.STRING || column.type() == DeltaPrimitive.BINARY) {
                statistics.add(statistic(column, TOTAL_SIZE_IN_BYTES));
            }
        }
        return new TableStatisticsMetadata(statistics.build(), Set.of(ROW_COUNT), List.of());
    }

    /**
     * The sketches of the columns that were asked for, by physical name.
     */
    static Map<String, Sketch> of(DeltaStruct schema, ComputedStatistics computed)
    {
        long rows = BIGINT.getLong(computed.getTableStatistics().get(ROW_COUNT), 0);
        ImmutableMap.Builder<String, Sketch> sketches = ImmutableMap.builder();
        for (DeltaField column : schema.fields()) {
            Block values = computed.getColumnStatistics().get(statistic(column, NUMBER_OF_DISTINCT_VALUES_SUMMARY));
            Block bytes = computed.getColumnStatistics().get(statistic(column, TOTAL_SIZE_IN_BYTES));
            if (values != null) {
                Slice serialized = values.isNull(0) ? HyperLogLog.newInstance(BUCKETS).serialize() : VARBINARY.getSlice(values, 0);
                sketches.put(column.physicalName(), new Sketch(encode(serialized), rows, bytes == null || bytes.isNull(0) ? 0 : BIGINT.getLong(bytes, 0)));
            }
        }
        return sketches.buildOrThrow();
    }

    Sketch merge(Sketch other)
    {
        HyperLogLog merged = decode(values);
        merged.mergeWith(decode(other.values));
        return new Sketch(encode(merged.serialize()), rows + other.rows, bytes + other.bytes);
    }

    long distinctValues()
    {
        return decode(values).cardinality();
    }

    private static ColumnStatisticMetadata statistic(DeltaField column, ColumnStatisticType type)
    {
        return new ColumnStatisticMetadata(column.name().toLowerCase(ENGLISH), type);
    }

    private static String encode(Slice serialized)
    {
        return Base64.getEncoder().encodeToString(serialized.getBytes());
    }

    private static HyperLogLog decode(String values)
    {
        return HyperLogLog.newInstance(Slices.wrappedBuffer(Base64.getDecoder().decode(values)));
    }
}
