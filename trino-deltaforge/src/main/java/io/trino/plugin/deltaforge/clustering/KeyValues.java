package io.trino.plugin.deltaforge.clustering;

import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

/**
 * The values of one key in a form that compares quickly and whole. Nulls sort first and NaN last.
 */
public sealed interface KeyValues
        permits NumberValues, TextValues
{
    static KeyValues of(Type type, Block block)
    {
        return switch (type) {
            case VarcharType _ -> TextValues.ofStrings(block);
            case DecimalType decimal when !decimal.isShort() -> TextValues.ofLongDecimals(block);
            default -> NumberValues.of(type, block);
        };
    }

    int size();

    boolean isNull(int position);

    int compare(int left, int right);

    /**
     * All positions, in ascending order of their values.
     */
    int[] sortedPositions();

    /**
     * How much room lies strictly between two different values, in the unit of {@link #pointLength}.
     */
    double gapLength(int lower, int higher);

    /**
     * How much room one value takes: 1 where values can be counted, and next to nothing elsewhere.
     */
    double pointLength();
}
