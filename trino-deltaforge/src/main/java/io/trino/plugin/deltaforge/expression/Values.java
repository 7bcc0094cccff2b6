package io.trino.plugin.deltaforge.expression;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.Micros;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.Function;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.lang.Float.floatToIntBits;
import static java.lang.Float.intBitsToFloat;
import static java.lang.Math.toIntExact;

/**
 * Values while an expression runs: {@code Long} for every integer type, {@code Double} for float and double,
 * {@code BigDecimal} at its type's scale, {@code Boolean}, {@code String}, {@code Slice} for binary, {@code LocalDate},
 * and {@code LocalDateTime} for both timestamp types. Of the other types, an expression can only ask whether they are null.
 */
final class Values
{
    private Values() {}

    static boolean isScalar(DeltaType type)
    {
        return type.hasBounds() || type == BOOLEAN || type == BINARY;
    }

    static Term column(DeltaStruct schema, FieldPath path)
    {
        int[] indexes = new int[path.fields().size()];
        for (int depth = 0; depth < indexes.length; depth++) {
            DeltaStruct parent = depth == 0 ? schema : (DeltaStruct) path.fields().get(depth - 1).type();
            indexes[depth] = parent.indexOf(path.fields().get(depth));
        }
        Type stored = storedType(path.type());
        Function<Object, Object> fromNative = fromNative(path.type());
        return new Term(path.type(), (rows, row) -> {
            Block block = rows.getBlock(indexes[0]);
            int position = row;
            for (int depth = 1; depth < indexes.length && !block.isNull(position); depth++) {
                SqlRow struct = ((RowBlock) block.getUnderlyingValueBlock()).getRow(block.getUnderlyingValuePosition(position));
                block = struct.getRawFieldBlock(indexes[depth]);
                position = struct.getRawIndex();
            }
            return block.isNull(position) ? null : fromNative.apply(readNativeValue(stored, block, position));
        });
    }

    private static Function<Object, Object> fromNative(DeltaType type)
    {
        return switch (type) {
            case DeltaPrimitive.FLOAT -> value -> (double) intBitsToFloat(toIntExact((long) value));
            case DeltaPrimitive.STRING -> value -> ((Slice) value).toStringUtf8();
            case DeltaPrimitive.DATE -> value -> LocalDate.ofEpochDay((long) value);
            case DeltaPrimitive.TIMESTAMP_NTZ -> value -> Micros.toDateTime((long) value);
            case DeltaPrimitive.TIMESTAMP -> value -> Micros.toDateTime(Micros.of((LongTimestampWithTimeZone) value));
            case DeltaDecimal(int _, int scale) -> value -> value instanceof Int128 wide ? new BigDecimal(wide.toBigInteger(), scale) : BigDecimal.valueOf((long) value, scale);
            default -> Function.identity();
        };
    }

    /**
     * A value that is not null, as blocks of its stored type take it.
     */
    static Object toNative(DeltaType type, Object value)
    {
        return switch (value) {
            case Double number when type == DeltaPrimitive.FLOAT -> (long) floatToIntBits(number.floatValue());
            case String text -> utf8Slice(text);
            case LocalDate date -> date.toEpochDay();
            case LocalDateTime time when type == DeltaPrimitive.TIMESTAMP_NTZ -> Micros.of(time);
            case LocalDateTime time -> Micros.toZoned(Micros.checkZoned(Micros.of(time)));
            case BigDecimal decimal when ((DeltaDecimal) type).precision() <= Decimals.MAX_SHORT_PRECISION -> decimal.unscaledValue().longValueExact();
            case BigDecimal decimal -> Int128.valueOf(decimal.unscaledValue());
            default -> value;
        };
    }

    /**
     * Spark's order of two values of one type: NaN is the largest number and equals itself, and the two zeros are equal.
     */
    static int compare(Object left, Object right)
    {
        return switch (left) {
            case Long number -> number.compareTo((Long) right);
            case Double number -> Double.compare(number + 0.0, (Double) right + 0.0);
            case BigDecimal number -> number.compareTo((BigDecimal) right);
            case Boolean flag -> flag.compareTo((Boolean) right);
            case String text -> utf8Slice(text).compareTo(utf8Slice((String) right));
            case LocalDate date -> date.compareTo((LocalDate) right);
            case LocalDateTime time -> time.compareTo((LocalDateTime) right);
            default -> ((Slice) left).compareTo((Slice) right);
        };
    }
}
