package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.variant.Variant;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VOID;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.floorMod;
import static java.lang.Math.min;

/**
 * Random types, and blocks of them in every encoding, with values shaped to reach each of the writer's encodings.
 */
public final class RandomColumns
{
    private static final List<DeltaPrimitive> SCALARS = Stream.of(DeltaPrimitive.values()).filter(type -> type != DeltaPrimitive.VOID && type != DeltaPrimitive.VARIANT).toList();
    private static final List<Double> ODD_DOUBLES = ImmutableList.of(Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE);
    private static final List<String> PREFIXES = ImmutableList.of("", "", "\0", "https://example.com/a/rather/long/path/that/all/values/share/and/then/some/more/", "\uDBFF\uDFFF".repeat(20), "é");

    private final Random random;

    public RandomColumns(Random random)
    {
        this.random = random;
    }

    public DeltaStruct struct(int depth)
    {
        return new DeltaStruct(IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(index -> DeltaField.of("Field" + index, type(depth)).withNullable(random.nextInt(4) > 0))
                .toList());
    }

    private DeltaType type(int depth)
    {
        return switch (depth == 0 ? -1 : random.nextInt(10)) {
            case 0, 1 -> struct(depth - 1);
            case 2, 3 -> new DeltaArray(type(depth - 1), random.nextBoolean());
            case 4 -> new DeltaMap(DeltaPrimitive.STRING, type(depth - 1), random.nextBoolean());
            case 5 -> DeltaPrimitive.VARIANT;
            default -> {
                int precision = 1 + random.nextInt(38);
                yield random.nextInt(5) == 0 ? new DeltaDecimal(precision, random.nextInt(precision + 1)) : pick(SCALARS);
            }
        };
    }

    public Page page(DeltaStruct columns, int count)
    {
        return new Page(count, columns.fields().stream().map(field -> block(field.type(), field.nullable(), count)).toArray(Block[]::new));
    }

    int[] pageRowCounts(int count)
    {
        List<Integer> pages = new ArrayList<>();
        for (int left = count; left > 0; left -= pages.getLast()) {
            pages.add(min(left, 1 + random.nextInt(1 + count / 4)));
        }
        return pages.stream().mapToInt(Integer::intValue).toArray();
    }

    private Block block(DeltaType type, boolean nullable, int count)
    {
        return switch (random.nextInt(10)) {
            case 0 -> RunLengthEncodedBlock.create(flat(type, nullable, 1), count);
            case 1, 2 -> {
                int size = 1 + random.nextInt(random.nextBoolean() ? 20 : count + 1);
                int offset = random.nextInt(2);
                yield DictionaryBlock.create(count + offset, flat(type, nullable, size), random.ints(count + offset, 0, size).toArray()).getRegion(offset, count);
            }
            case 3, 4 -> flat(type, nullable, count + 70).getRegion(67, count);
            default -> flat(type, nullable, count);
        };
    }

    private Block flat(DeltaType type, boolean nullable, int count)
    {
        Block values = switch (type) {
            case DeltaStruct struct -> RowBlock.fromFieldBlocks(count, struct.fields().stream().map(field -> block(field.type(), field.nullable(), count)).toArray(Block[]::new));
            case DeltaArray array -> {
                int[] offsets = offsets(count);
                yield ArrayBlock.fromElementBlock(count, Optional.empty(), offsets, block(array.elementType(), array.containsNull(), offsets[count]));
            }
            case DeltaMap map -> {
                int[] offsets = offsets(count);
                BlockBuilder keys = VARCHAR.createBlockBuilder(null, 0);
                IntStream.range(0, offsets[count]).forEach(key -> VARCHAR.writeString(keys, "key" + key % 7));
                yield ((MapType) storedType(map)).createBlockFromKeyValue(Optional.empty(), offsets, keys.build(), block(map.valueType(), map.valueContainsNull(), offsets[count]));
            }
            case DeltaPrimitive _, DeltaDecimal _ -> scalars(type, count);
        };
        int shape = nullable ? random.nextInt(8) : 0;
        if (shape < 3) {
            return values;
        }
        BlockBuilder withNulls = storedType(type).createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            if (shape == 3 || (shape < 6 ? random.nextInt(4) == 0 : position * 3 / count == 1)) {
                withNulls.appendNull();
            }
            else {
                withNulls.append(values.getUnderlyingValueBlock(), values.getUnderlyingValuePosition(position));
            }
        }
        return withNulls.build();
    }

    private int[] offsets(int count)
    {
        int[] offsets = new int[count + 1];
        Arrays.setAll(offsets, index -> index == 0 ? 0 : offsets[index - 1] + random.nextInt(4));
        return offsets;
    }

    private Block scalars(DeltaType type, int count)
    {
        BlockBuilder values = storedType(type).createBlockBuilder(null, count);
        int shape = random.nextInt(6);
        int shift = random.nextInt(Long.SIZE);
        long base = random.nextBoolean() ? 0 : random.nextLong();
        String prefix = pick(PREFIXES);
        for (int position = 0; position < count; position++) {
            long number = switch (shape) {
                case 0 -> random.nextLong() >> shift;
                case 1 -> base + random.nextInt(30) - 15;
                case 2 -> base + position / (shift + 1);
                case 3 -> random.nextBoolean() ? random.nextLong() : Long.MAX_VALUE + random.nextInt(2);
                default -> base + position * 3L - count + random.nextInt(20);
            };
            writeNativeValue(storedType(type), values, scalar(type, number, prefix, shape == 1));
        }
        return values.build();
    }

    private Object scalar(DeltaType type, long number, String prefix, boolean oddDoubles)
    {
        if (type instanceof DeltaDecimal decimal) {
            BigInteger unscaled = BigInteger.valueOf(number).multiply(BigInteger.valueOf((number >>> 3) | 1)).remainder(BigInteger.TEN.pow(decimal.precision()));
            return decimal.precision() <= Decimals.MAX_SHORT_PRECISION ? unscaled.longValueExact() : Int128.valueOf(unscaled);
        }
        double real = oddDoubles && random.nextInt(20) == 0 ? pick(ODD_DOUBLES) : number / 4.0;
        return switch ((DeltaPrimitive) type) {
            case BOOLEAN -> number % 2 == 0;
            case BYTE -> (long) (byte) number;
            case SHORT -> (long) (short) number;
            case INTEGER, DATE -> (long) (int) number;
            case LONG, TIMESTAMP_NTZ -> number;
            case FLOAT -> (long) Float.floatToIntBits((float) real);
            case DOUBLE -> real;
            case STRING, BINARY -> utf8Slice(number % 13 == 0 ? prefix : prefix + number);
            case TIMESTAMP -> LongTimestampWithTimeZone.fromEpochMillisAndFraction(number / 7 % (1L << 50), floorMod(number, 7) * 111 * PICOSECONDS_PER_MICROSECOND, UTC_KEY);
            case VARIANT -> number % 2 == 0 ? Variant.ofLong(number) : Variant.ofObject(ImmutableMap.of(utf8Slice("k" + number), Variant.ofString(prefix)));
            case VOID -> null;
        };
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
