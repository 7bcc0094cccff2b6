package io.trino.plugin.deltaforge.statistics;

import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.Micros;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.LongTimestampWithTimeZone;

import java.util.Optional;

/**
 * Maps the values of a type to longs that compare as SQL compares the values. NaN is above everything.
 */
enum LongOrder
{
    INTEGRAL,
    BOOLEAN,
    FLOAT,
    DOUBLE,
    ZONED_TIMESTAMP;

    static Optional<LongOrder> of(DeltaType type)
    {
        if (type instanceof DeltaPrimitive primitive) {
            return switch (primitive) {
                case BYTE, SHORT, INTEGER, LONG, DATE, TIMESTAMP_NTZ -> Optional.of(INTEGRAL);
                case BOOLEAN -> Optional.of(BOOLEAN);
                case FLOAT -> Optional.of(FLOAT);
                case DOUBLE -> Optional.of(DOUBLE);
                case TIMESTAMP -> Optional.of(ZONED_TIMESTAMP);
                case STRING, BINARY, VARIANT, VOID -> Optional.empty();
            };
        }
        if (type instanceof DeltaDecimal decimal && decimal.precision() <= Decimals.MAX_SHORT_PRECISION) {
            return Optional.of(INTEGRAL);
        }
        return Optional.empty();
    }

    long key(Object value)
    {
        // Adding zero turns -0.0 into 0.0
        return switch (this) {
            case INTEGRAL -> (long) value;
            case BOOLEAN -> (boolean) value ? 1 : 0;
            case FLOAT -> flipNegative(Float.floatToIntBits(Float.intBitsToFloat((int) (long) value) + 0.0f), Integer.MAX_VALUE);
            case DOUBLE -> flipNegative(Double.doubleToLongBits((double) value + 0.0), Long.MAX_VALUE);
            case ZONED_TIMESTAMP -> Micros.of((LongTimestampWithTimeZone) value);
        };
    }

    Object value(long key)
    {
        return switch (this) {
            case INTEGRAL -> key;
            case BOOLEAN -> key != 0;
            case FLOAT -> flipNegative(key, Integer.MAX_VALUE);
            case DOUBLE -> Double.longBitsToDouble(flipNegative(key, Long.MAX_VALUE));
            case ZONED_TIMESTAMP -> Micros.toZoned(key);
        };
    }

    /**
     * The top of a range that has no upper end. Such a range does not hold NaN.
     */
    long greatestKey()
    {
        return switch (this) {
            case FLOAT -> Float.floatToIntBits(Float.POSITIVE_INFINITY);
            case DOUBLE -> Double.doubleToLongBits(Double.POSITIVE_INFINITY);
            case INTEGRAL, BOOLEAN, ZONED_TIMESTAMP -> Long.MAX_VALUE;
        };
    }

    private static long flipNegative(long bits, long magnitudeMask)
    {
        return bits < 0 ? bits ^ magnitudeMask : bits;
    }
}
