package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.Slices;
import io.airlift.stats.cardinality.HyperLogLog;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;

import java.util.Base64;

import static com.google.common.base.Preconditions.checkArgument;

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
        emptySet().mergeWith(decode(values));
    }

    public static boolean suits(DeltaType type)
    {
        return type.hasBounds() || type == DeltaPrimitive.BOOLEAN || type == DeltaPrimitive.BINARY;
    }

    public static boolean hasSize(DeltaType type)
    {
        return type == DeltaPrimitive.STRING || type == DeltaPrimitive.BINARY;
    }

    public static HyperLogLog emptySet()
    {
        return HyperLogLog.newInstance(BUCKETS);
    }

    public static Sketch of(HyperLogLog values, long rows, long bytes)
    {
        return new Sketch(Base64.getEncoder().encodeToString(values.serialize().getBytes()), rows, bytes);
    }

    public Sketch merge(Sketch other)
    {
        HyperLogLog merged = decode(values);
        merged.mergeWith(decode(other.values));
        return of(merged, rows + other.rows, bytes + other.bytes);
    }

    public long distinctValues()
    {
        return decode(values).cardinality();
    }

    private static HyperLogLog decode(String values)
    {
        return HyperLogLog.newInstance(Slices.wrappedBuffer(Base64.getDecoder().decode(values)));
    }
}
