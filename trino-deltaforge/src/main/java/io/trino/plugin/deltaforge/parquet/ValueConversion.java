package io.trino.plugin.deltaforge.parquet;

import com.google.common.primitives.Shorts;
import com.google.common.primitives.SignedBytes;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;

/**
 * How the values of a file's column become those of the table's, whose type may be wider.
 *
 * @param fileType the type that Trino's decoders produce
 * @param keepsOrder whether the converted bounds of some values are the bounds of the converted values
 */
record ValueConversion(Type fileType, UnaryOperator<Block> function, boolean keepsOrder)
{
    static ValueConversion of(FileField field, DeltaType wanted, LegacyCalendar calendar)
    {
        if (!(field.type() instanceof PrimitiveType stored) || field.isRepeated()) {
            throw field.mismatch(wanted);
        }
        return find(stored, wanted, calendar).orElseThrow(() -> field.mismatch(wanted));
    }

    /**
     * The type that holds a column's values as they are.
     */
    static DeltaType naturalType(PrimitiveType stored)
    {
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            return new DeltaDecimal(decimal.getPrecision(), decimal.getScale());
        }
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> DeltaPrimitive.BOOLEAN;
            case INT32 -> switch (annotation) {
                case DateLogicalTypeAnnotation _ -> DeltaPrimitive.DATE;
                case IntLogicalTypeAnnotation integer when integer.isSigned() && integer.getBitWidth() == Byte.SIZE -> DeltaPrimitive.BYTE;
                case IntLogicalTypeAnnotation integer when integer.isSigned() && integer.getBitWidth() == Short.SIZE -> DeltaPrimitive.SHORT;
                case null, default -> DeltaPrimitive.INTEGER;
            };
            case INT64 -> switch (annotation) {
                case TimestampLogicalTypeAnnotation timestamp -> timestamp.isAdjustedToUTC() ? DeltaPrimitive.TIMESTAMP : DeltaPrimitive.TIMESTAMP_NTZ;
                case null, default -> DeltaPrimitive.LONG;
            };
            case INT96 -> DeltaPrimitive.TIMESTAMP;
            case FLOAT -> DeltaPrimitive.FLOAT;
            case DOUBLE -> DeltaPrimitive.DOUBLE;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> annotation instanceof StringLogicalTypeAnnotation ? DeltaPrimitive.STRING : DeltaPrimitive.BINARY;
        };
    }

    private static Optional<ValueConversion> find(PrimitiveType stored, DeltaType wanted, LegacyCalendar calendar)
    {
        Type type = storedType(wanted);
        ValueConversion none = new ValueConversion(type, UnaryOperator.identity(), true);
        DeltaType natural = naturalType(stored);
        if (natural instanceof DeltaDecimal from) {
            // The decoders rescale
            return wanted instanceof DeltaDecimal to && to.scale() >= from.scale() ? Optional.of(none) : Optional.empty();
        }
        return Optional.ofNullable(switch ((DeltaPrimitive) natural) {
            case BYTE, SHORT, INTEGER, LONG -> fromInteger(stored, wanted, calendar);
            case FLOAT -> switch (wanted) {
                case DeltaPrimitive.FLOAT -> none;
                case DeltaPrimitive.DOUBLE -> new ValueConversion(REAL, block -> mapLongs(block, REAL, DOUBLE, bits -> (double) Float.intBitsToFloat((int) bits)), true);
                default -> null;
            };
            case STRING, BINARY -> wanted == DeltaPrimitive.STRING || wanted == DeltaPrimitive.BINARY ? none : null;
            case DATE -> fromDate(wanted, calendar);
            case TIMESTAMP, TIMESTAMP_NTZ -> fromTimestamp(stored, wanted, calendar);
            default -> wanted.equals(natural) ? none : null;
        });
    }

    private static ValueConversion fromInteger(PrimitiveType stored, DeltaType wanted, LegacyCalendar calendar)
    {
        Type type = storedType(wanted);
        boolean signed = !(stored.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer) || integer.isSigned();
        boolean int32 = stored.getPrimitiveTypeName() == PrimitiveTypeName.INT32;
        // The decoders extend the sign
        long mask = !signed && int32 ? 0xFFFF_FFFFL : -1;
        return switch (wanted) {
            // Trino's decoders for these two fail on delta encoding when a difference is beyond the type
            case DeltaPrimitive.BYTE -> new ValueConversion(INTEGER, ValueConversion::toBytes, signed);
            case DeltaPrimitive.SHORT -> new ValueConversion(INTEGER, ValueConversion::toShorts, signed);
            case DeltaPrimitive.INTEGER -> new ValueConversion(type, UnaryOperator.identity(), signed);
            case DeltaPrimitive.LONG -> new ValueConversion(type, mask == -1 ? UnaryOperator.identity() : block -> mapLongs(block, BIGINT, type, value -> value & mask), signed);
            case DeltaPrimitive.DOUBLE -> new ValueConversion(BIGINT, block -> mapLongs(block, BIGINT, type, value -> signed ? (double) value : unsigned(value & mask).doubleValue()), signed);
            case DeltaDecimal _ -> new ValueConversion(BIGINT, block -> mapLongs(block, BIGINT, type, value -> toDecimal(signed ? BigDecimal.valueOf(value) : unsigned(value & mask), (DecimalType) type)), signed);
            case DeltaPrimitive.DATE -> int32 ? fromDate(wanted, calendar) : null;
            default -> null;
        };
    }

    private static ValueConversion fromDate(DeltaType wanted, LegacyCalendar calendar)
    {
        boolean legacy = calendar.datesAndInt64();
        LongUnaryOperator rebase = legacy ? LegacyCalendar::rebaseDays : LongUnaryOperator.identity();
        return switch (wanted) {
            case DeltaPrimitive.DATE -> new ValueConversion(DATE, legacy ? block -> mapLongs(block, DATE, DATE, rebase::applyAsLong) : UnaryOperator.identity(), !legacy);
            case DeltaPrimitive.TIMESTAMP_NTZ -> new ValueConversion(DATE, block -> mapLongs(block, DATE, TIMESTAMP_MICROS, days -> multiplyExact(rebase.applyAsLong(days), MICROSECONDS_PER_DAY)), !legacy);
            default -> null;
        };
    }

    private static ValueConversion fromTimestamp(PrimitiveType stored, DeltaType wanted, LegacyCalendar calendar)
    {
        if (wanted != DeltaPrimitive.TIMESTAMP && wanted != DeltaPrimitive.TIMESTAMP_NTZ) {
            return null;
        }
        boolean zoned = wanted == DeltaPrimitive.TIMESTAMP;
        boolean int96 = stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96;
        // Timestamps without a zone are younger than the change of calendar
        boolean legacy = zoned && (int96 ? calendar.int96() : calendar.datesAndInt64());
        // INT96 is decoded with its nanoseconds, which are then cut off as Spark does; Trino would round
        TimeUnit unit = int96 ? TimeUnit.MICROS : ((TimestampLogicalTypeAnnotation) stored.getLogicalTypeAnnotation()).getUnit();
        if (!int96 && !zoned && unit == TimeUnit.MICROS) {
            return new ValueConversion(BIGINT, UnaryOperator.identity(), true);
        }
        return new ValueConversion(int96 ? TIMESTAMP_NANOS : BIGINT, block -> toTimestamps(block, unit, legacy ? Optional.of(calendar) : Optional.empty(), zoned), !legacy && !int96);
    }

    private static Block toTimestamps(Block block, TimeUnit unit, Optional<LegacyCalendar> calendar, boolean zoned)
    {
        ValueBlock values = block.getUnderlyingValueBlock();
        int count = block.getPositionCount();
        long[] micros = new long[count];
        for (int i = 0; i < count; i++) {
            int position = block.getUnderlyingValuePosition(i);
            if (values.isNull(position)) {
                continue;
            }
            long value = values instanceof Fixed12Block int96 ? int96.getFixed12First(position) : ((LongArrayBlock) values).getLong(position);
            if (unit != TimeUnit.MICROS) {
                value = unit == TimeUnit.MILLIS ? multiplyExact(value, MICROSECONDS_PER_MILLISECOND) : floorDiv(value, NANOSECONDS_PER_MICROSECOND);
            }
            micros[i] = calendar.isPresent() ? calendar.orElseThrow().rebaseMicros(value) : value;
        }
        Optional<long[]> valueIsValid = validity(block);
        if (!zoned) {
            return new LongArrayBlock(count, valueIsValid, micros);
        }
        int[] packed = new int[count * 3];
        for (int i = 0; i < count; i++) {
            Fixed12Block.encodeFixed12(packDateTimeWithZone(floorDiv(micros[i], MICROSECONDS_PER_MILLISECOND), UTC_KEY), floorMod(micros[i], MICROSECONDS_PER_MILLISECOND) * PICOSECONDS_PER_MICROSECOND, packed, i);
        }
        return new Fixed12Block(count, valueIsValid, packed);
    }

    private static Block toBytes(Block block)
    {
        byte[] values = new byte[block.getPositionCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = block.isNull(i) ? 0 : SignedBytes.checkedCast(INTEGER.getInt(block, i));
        }
        return new ByteArrayBlock(values.length, validity(block), values);
    }

    private static Block toShorts(Block block)
    {
        short[] values = new short[block.getPositionCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = block.isNull(i) ? 0 : Shorts.checkedCast(INTEGER.getInt(block, i));
        }
        return new ShortArrayBlock(values.length, validity(block), values);
    }

    private static Optional<long[]> validity(Block block)
    {
        if (!block.mayHaveNull()) {
            return Optional.empty();
        }
        long[] validity = Bitmap.allocateWords(block.getPositionCount(), true);
        for (int i = 0; i < block.getPositionCount(); i++) {
            if (block.isNull(i)) {
                Bitmap.clear(validity, 0, i);
            }
        }
        return Optional.of(validity);
    }

    private static BigDecimal unsigned(long value)
    {
        return new BigDecimal(Long.toUnsignedString(value));
    }

    private static Object toDecimal(BigDecimal value, DecimalType type)
    {
        checkArgument(!Decimals.overflows(value.setScale(type.getScale()).unscaledValue(), type.getPrecision()), "%s does not fit in %s", value, type);
        if (type.isShort()) {
            return Decimals.encodeShortScaledValue(value, type.getScale());
        }
        return Decimals.encodeScaledValue(value, type.getScale());
    }

    private static Block mapLongs(Block block, Type from, Type to, LongFunction<Object> function)
    {
        BlockBuilder converted = to.createBlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            writeNativeValue(to, converted, block.isNull(position) ? null : function.apply(from.getLong(block, position)));
        }
        return converted.build();
    }
}
