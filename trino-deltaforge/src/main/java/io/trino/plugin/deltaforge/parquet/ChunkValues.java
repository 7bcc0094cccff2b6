package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType;

import java.util.Optional;

/**
 * The values of a column chunk that are not null, gathered in row order. Calls cover whole pages, never single values.
 */
sealed interface ChunkValues
        permits BinaryValues,
                BooleanValues,
                LongDecimalValues,
                NumberValues
{
    static ChunkValues gather(PrimitiveType type, ValueBlock block, int[] positions, int count, Workspace workspace)
    {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> new BooleanValues((ByteArrayBlock) block, positions, count, workspace);
            case INT32, INT64, FLOAT, DOUBLE -> new NumberValues(type.getPrimitiveTypeName(), block, positions, count, workspace);
            case BINARY -> new BinaryValues((VariableWidthBlock) block, positions, count, workspace);
            case FIXED_LEN_BYTE_ARRAY -> new LongDecimalValues(type.getTypeLength(), (Int128ArrayBlock) block, positions);
            case INT96 -> throw new IllegalArgumentException("INT96 is never written");
        };
    }

    /**
     * Present if all pages are to hold dictionary ids in place of what {@link #write} gives.
     */
    default Optional<ChunkDictionary> dictionary()
    {
        return Optional.empty();
    }

    /**
     * Roughly the bytes of some values before compression.
     */
    default long size(int from, int to)
    {
        return (long) (to - from) * Long.BYTES;
    }

    /**
     * Writes at least one value.
     */
    Encoding write(int from, int to, ByteSink output);

    /**
     * Adds the least and the greatest of at least one value.
     *
     * @return false if the values have no bounds, because one is NaN
     */
    boolean addBounds(int from, int to, Statistics<?> statistics);
}
