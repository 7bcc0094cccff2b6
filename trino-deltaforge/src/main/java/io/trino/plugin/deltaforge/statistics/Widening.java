package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;

import java.math.BigInteger;
import java.util.function.UnaryOperator;

import static com.google.common.math.LongMath.saturatedAdd;
import static io.airlift.slice.Slices.utf8Slice;
import static java.lang.Math.floorMod;
import static java.util.function.UnaryOperator.identity;

/**
 * Turns bounds as writers record them into true bounds. A function returns its argument when that
 * needs no change, and null when it proves nothing.
 *
 * @param keepsValues whether a bound that needs no change is a value that the file holds
 */
record Widening(UnaryOperator<Object> minimum, UnaryOperator<Object> maximum, boolean keepsValues)
{
    private static final Widening NONE = new Widening(identity(), identity(), true);
    private static final Slice REPLACEMENT_CHARACTER = utf8Slice("\uFFFD");
    // Some writers pass decimals through doubles, which keep 15 digits
    private static final long DOUBLE_PRECISION = 1_000_000_000_000_000L;

    static Widening of(FieldPath column, int stringPrefixLength)
    {
        return switch (column.type()) {
            case DeltaPrimitive.STRING -> new Widening(identity(), value -> stringMaximum((Slice) value, stringPrefixLength), false);
            case DeltaPrimitive.TIMESTAMP -> timestamps(LongOrder.ZONED_TIMESTAMP);
            case DeltaPrimitive.TIMESTAMP_NTZ -> timestamps(LongOrder.INTEGRAL);
            case DeltaPrimitive.FLOAT -> new Widening(Widening::floatBound, Widening::floatBound, false);
            case DeltaPrimitive.DOUBLE -> doubles(column.fields().getLast().metadata().getOrDefault(SchemaJson.TYPE_CHANGES, "").contains("\"float\""));
            case DeltaDecimal decimal -> new Widening(value -> decimalBound(value, -1, decimal), value -> decimalBound(value, 1, decimal), true);
            default -> NONE;
        };
    }

    /**
     * A long maximum may be a bare prefix, or one followed by U+FFFD, which is not the greatest character.
     */
    private static Slice stringMaximum(Slice value, int prefixLength)
    {
        int length = value.length();
        if (length < prefixLength) {
            return value;
        }
        int markLength = REPLACEMENT_CHARACTER.length();
        if (length >= markLength && value.equals(length - markLength, markLength, REPLACEMENT_CHARACTER, 0, markLength)) {
            length -= markLength;
        }
        Slice widened = Slices.allocate(length + 1);
        widened.setBytes(0, value, 0, length);
        widened.setByte(length, 0xFF);
        return widened;
    }

    /**
     * Writers keep milliseconds. Those that cut digits from a negative count of microseconds move the minimum up.
     */
    private static Widening timestamps(LongOrder order)
    {
        return new Widening(
                value -> order.key(value) > 0 ? value : order.value(saturatedAdd(order.key(value), -999)),
                value -> order.value(saturatedAdd(order.key(value), 999 - floorMod(order.key(value), 1000))),
                false);
    }

    private static Object floatBound(Object bits)
    {
        return Float.isNaN(Float.intBitsToFloat((int) (long) bits)) ? null : bits;
    }

    /**
     * The text of a float, read as a double, is up to a float's step away from the value.
     */
    private static Widening doubles(boolean wasFloat)
    {
        return new Widening(value -> doubleBound((double) value, wasFloat ? -1 : 0), value -> doubleBound((double) value, wasFloat ? 1 : 0), false);
    }

    private static Object doubleBound(double value, int floatSteps)
    {
        double widened = floatSteps == 0 ? value : value + floatSteps * (double) Math.ulp((float) value);
        return Double.isNaN(widened) ? null : widened;
    }

    private static Object decimalBound(Object value, int direction, DeltaDecimal type)
    {
        if (value instanceof Long unscaled) {
            long error = Math.abs(unscaled / DOUBLE_PRECISION);
            if (error == 0) {
                return value;
            }
            long widened = unscaled + direction * error;
            return Decimals.overflows(widened, type.precision()) ? null : widened;
        }
        BigInteger unscaled = ((Int128) value).toBigInteger();
        BigInteger error = unscaled.abs().divide(BigInteger.valueOf(DOUBLE_PRECISION));
        if (error.signum() == 0) {
            return value;
        }
        BigInteger widened = direction < 0 ? unscaled.subtract(error) : unscaled.add(error);
        return Decimals.overflows(widened, type.precision()) ? null : Int128.valueOf(widened);
    }
}
