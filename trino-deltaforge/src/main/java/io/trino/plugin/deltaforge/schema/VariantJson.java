package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.variant.Variant;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.parquet.spark.VariantUtil.SIZE_LIMIT;
import static io.trino.plugin.base.util.JsonUtils.jsonFactoryBuilder;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VariantType.VARIANT;
import static java.lang.Math.max;
import static java.time.ZoneOffset.UTC;

/**
 * Converts blocks between the two Trino types of a Delta type (see {@link TrinoTypes}): variants, at any depth, to JSON text and back.
 */
public final class VariantJson
{
    private static final JsonFactory JSON_FACTORY = jsonFactoryBuilder().streamReadConstraints(Limits.json().build()).build();

    private VariantJson() {}

    public static Block toSql(DeltaType type, Block stored, Type jsonType)
    {
        return convert(type, stored, jsonType, variants -> mapValues(variants, jsonType, position -> render((VariantBlock) variants, position)));
    }

    public static Block toStored(DeltaType type, Block sql)
    {
        return convert(type, sql, VARIANT, texts -> mapValues(texts, VARIANT, position -> parse(((VariableWidthBlock) texts).getSlice(position))));
    }

    private static Block convert(DeltaType type, Block block, Type variantType, Function<ValueBlock, Block> conversion)
    {
        if (!type.contains(DeltaPrimitive.VARIANT)) {
            return block;
        }
        int count = block.getPositionCount();
        if (block instanceof RunLengthEncodedBlock repeated) {
            return RunLengthEncodedBlock.create(convert(type, repeated.getValue(), variantType, conversion), count);
        }
        if (block instanceof DictionaryBlock dictionary) {
            DictionaryBlock compact = dictionary.compact();
            return compact.createProjection(convert(type, compact.getDictionary(), variantType, conversion));
        }
        return switch (type) {
            case DeltaStruct struct -> RowBlock.fromNotNullSuppressedFieldBlocks(count, validity(block), IntStream.range(0, struct.fields().size())
                    .mapToObj(index -> convert(struct.fields().get(index).type(), ((RowBlock) block).getFieldBlock(index), variantType, conversion))
                    .toArray(Block[]::new));
            case DeltaArray array -> ((ArrayBlock) block).createProjection(convert(array.elementType(), ((ArrayBlock) block).getElementsBlock(), variantType, conversion));
            case DeltaMap map -> {
                ColumnarMap entries = ColumnarMap.toColumnarMap(block);
                yield ((MapType) TrinoTypes.sqlType(type, variantType)).createBlockFromKeyValue(
                        validity(block),
                        IntStream.rangeClosed(0, count).map(entries::getOffset).toArray(),
                        convert(map.keyType(), entries.getKeysBlock(), variantType, conversion),
                        convert(map.valueType(), entries.getValuesBlock(), variantType, conversion));
            }
            case DeltaPrimitive _, DeltaDecimal _ -> conversion.apply((ValueBlock) block);
        };
    }

    private static Optional<long[]> validity(Block block)
    {
        return ((ValueBlock) block).getValidityBitmap().map(bitmap -> {
            long[] words = Bitmap.allocateWords(bitmap.getBitCount(), false);
            Bitmap.copyBits(bitmap.getRawWords(), bitmap.getRawBitOffset(), words, 0, bitmap.getBitCount());
            return words;
        });
    }

    private static Block mapValues(ValueBlock block, Type type, IntFunction<Object> valueAt)
    {
        BlockBuilder converted = type.createBlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            writeNativeValue(type, converted, block.isNull(position) ? null : valueAt.apply(position));
        }
        return converted.build();
    }

    /**
     * Spark's rendering, so that both engines show the same text.
     */
    private static Slice render(VariantBlock variants, int position)
    {
        try {
            Variant variant = variants.getVariant(position);
            return utf8Slice(new io.trino.parquet.spark.Variant(variant.data().getBytes(), variant.metadata().toSlice().getBytes()).toJson(UTC));
        }
        catch (RuntimeException e) {
            throw new TrinoException(DELTAFORGE_BAD_DATA, "Cannot show a variant as JSON: " + e.getMessage(), e);
        }
        catch (StackOverflowError _) {
            // The library recurses, and has no limit of its own
            throw new TrinoException(DELTAFORGE_BAD_DATA, "Cannot show a variant as JSON: it nests more than %s levels".formatted(Limits.JSON_DEPTH));
        }
    }

    private static Variant parse(Slice json)
    {
        try (JsonParser parser = JSON_FACTORY.createParser(json.byteArray(), json.byteArrayOffset(), json.length())) {
            parser.nextToken();
            Variant variant = parse(parser);
            if (variant.data().length() > SIZE_LIMIT) {
                throw new JsonParseException(parser, "it takes more than %s MB".formatted(SIZE_LIMIT >> 20));
            }
            return variant;
        }
        catch (IOException e) {
            throw new TrinoException(INVALID_CAST_ARGUMENT, "Cannot store JSON as a variant: " + e.getMessage(), e);
        }
    }

    private static Variant parse(JsonParser parser)
            throws IOException
    {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<Slice, Variant> fields = new HashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(utf8Slice(name), parse(parser));
                }
                yield Variant.ofObject(fields);
            }
            case START_ARRAY -> {
                List<Variant> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(parse(parser));
                }
                yield Variant.ofArray(elements);
            }
            case VALUE_STRING -> Variant.ofString(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parseNumber(parser);
            case VALUE_TRUE, VALUE_FALSE -> Variant.ofBoolean(parser.getBooleanValue());
            case VALUE_NULL -> Variant.NULL_VALUE;
            case null, default -> throw new JsonParseException(parser, "Expected a value");
        };
    }

    /**
     * Keeps a number exact where a variant can, as Spark's parse_json does.
     */
    private static Variant parseNumber(JsonParser parser)
            throws IOException
    {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            long value = parser.getLongValue();
            return value == (int) value ? Variant.ofInt((int) value) : Variant.ofLong(value);
        }
        String text = parser.getText();
        if (text.indexOf('e') < 0 && text.indexOf('E') < 0) {
            BigDecimal decimal = new BigDecimal(text);
            if (max(decimal.precision(), decimal.scale()) <= Decimals.MAX_PRECISION) {
                return Variant.ofDecimal(decimal);
            }
        }
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw new JsonParseException(parser, "%s is beyond the range of a double".formatted(text));
        }
        return Variant.ofDouble(value);
    }
}
