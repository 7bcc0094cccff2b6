package io.trino.plugin.deltaforge.statistics;

import io.airlift.stats.cardinality.HyperLogLog;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.TypeOperators;

import java.lang.invoke.MethodHandle;
import java.util.List;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;
import static io.trino.spi.type.BooleanType.BOOLEAN;

/**
 * Sketches a column. It hashes as the engine's aggregation does, so that the result merges with that of an ANALYZE.
 */
public final class SketchBuilder
{
    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();
    private static final long TRUE_HASH = 19144387141682250L;
    private static final long FALSE_HASH = -2447670524089286488L;
    private static final int RECENT_HASHES = 4096;

    private final DeltaType type;
    private final MethodHandle hash;
    private final HyperLogLog values = Sketch.emptySet();
    private long rows;
    private long bytes;

    public SketchBuilder(DeltaType type)
    {
        this.type = type;
        hash = TYPE_OPERATORS.getXxHash64Operator(TrinoTypes.storedType(type), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION_NOT_NULL));
    }

    public SketchBuilder add(List<Block> blocks)
    {
        // Adding to a set of few values is slow, and mostly adds a value again. No slot starts with a hash that belongs in it.
        long[] recent = new long[RECENT_HASHES];
        recent[0] = 1;
        for (Block block : blocks) {
            ValueBlock entries = block.getUnderlyingValueBlock();
            boolean[] seen = entries.getPositionCount() < block.getPositionCount() ? new boolean[entries.getPositionCount()] : null;
            boolean hasSize = Sketch.hasSize(type);
            for (int position = 0; position < block.getPositionCount(); position++) {
                int entry = block.getUnderlyingValuePosition(position);
                bytes += hasSize ? entries.getEstimatedDataSizeForStats(entry) : 0;
                if (seen == null || !seen[entry]) {
                    addValue(entries, entry, recent);
                }
                if (seen != null) {
                    seen[entry] = true;
                }
            }
            rows += block.getPositionCount();
        }
        return this;
    }

    public SketchBuilder merge(SketchBuilder other)
    {
        values.mergeWith(other.values);
        rows += other.rows;
        bytes += other.bytes;
        return this;
    }

    public Sketch build()
    {
        return Sketch.of(values, rows, bytes);
    }

    private void addValue(Block block, int position, long[] recent)
    {
        if (block.isNull(position)) {
            return;
        }
        long value = hash(block, position);
        int slot = (int) value & (RECENT_HASHES - 1);
        if (recent[slot] != value) {
            recent[slot] = value;
            values.addHash(value);
        }
    }

    private long hash(Block block, int position)
    {
        if (type == DeltaPrimitive.BOOLEAN) {
            return BOOLEAN.getBoolean(block, position) ? TRUE_HASH : FALSE_HASH;
        }
        try {
            return (long) hash.invokeExact(block, position);
        }
        catch (Throwable e) {
            throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }
}
