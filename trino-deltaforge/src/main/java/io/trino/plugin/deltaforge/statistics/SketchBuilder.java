package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.XxHash64;
import io.airlift.stats.cardinality.HyperLogLog;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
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

    public void add(List<Block> blocks)
    {
        // Adding to a set of few values is slow, and mostly adds a value again. No slot starts with a hash that belongs in it.
        long[] recent = new long[RECENT_HASHES];
        recent[0] = 1;
        for (Block block : blocks) {
            switch (block) {
                // The commonest blocks skip the call through a method handle for each value
                case LongArrayBlock longs when type == DeltaPrimitive.LONG || type == DeltaPrimitive.DOUBLE -> addLongs(longs, recent);
                case IntArrayBlock ints when type == DeltaPrimitive.INTEGER || type == DeltaPrimitive.DATE -> addInts(ints, recent);
                case VariableWidthBlock texts -> addTexts(texts, recent);
                case DictionaryBlock dictionary when dictionary.getDictionary().getPositionCount() < dictionary.getPositionCount() -> addEntries(dictionary, recent);
                case RunLengthEncodedBlock run -> addValue(run.getValue(), 0, run.getPositionCount(), recent);
                default -> addValues(block, recent);
            }
            rows += block.getPositionCount();
        }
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

    private void addLongs(LongArrayBlock block, long[] recent)
    {
        boolean doubles = type == DeltaPrimitive.DOUBLE;
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                long bits = block.getLong(position);
                // Both zeros are one value, and so are all NaNs
                addHash(XxHash64.hash(doubles ? Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0) : bits), recent);
            }
        }
    }

    private void addInts(IntArrayBlock block, long[] recent)
    {
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                addHash(XxHash64.hash(block.getInt(position)), recent);
            }
        }
    }

    private void addTexts(VariableWidthBlock block, long[] recent)
    {
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                bytes += block.getSliceLength(position);
                addHash(XxHash64.hash(block.getRawSlice(), block.getRawSliceOffset(position), block.getSliceLength(position)), recent);
            }
        }
    }

    private void addEntries(DictionaryBlock block, long[] recent)
    {
        int[] counts = new int[block.getDictionary().getPositionCount()];
        for (int position = 0; position < block.getPositionCount(); position++) {
            counts[block.getId(position)]++;
        }
        for (int entry = 0; entry < counts.length; entry++) {
            addValue(block.getDictionary(), entry, counts[entry], recent);
        }
    }

    private void addValues(Block block, long[] recent)
    {
        ValueBlock entries = block.getUnderlyingValueBlock();
        for (int position = 0; position < block.getPositionCount(); position++) {
            addValue(entries, block.getUnderlyingValuePosition(position), 1, recent);
        }
    }

    private void addValue(ValueBlock block, int position, int times, long[] recent)
    {
        if (times > 0 && !block.isNull(position)) {
            bytes += Sketch.hasSize(type) ? times * block.getEstimatedDataSizeForStats(position) : 0;
            addHash(hash(block, position), recent);
        }
    }

    private void addHash(long value, long[] recent)
    {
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
