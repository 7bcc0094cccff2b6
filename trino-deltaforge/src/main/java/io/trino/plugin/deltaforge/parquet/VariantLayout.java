package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.block.VariantBlockBuilder;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/**
 * How a file stores a variant: as bytes in {@code value}, shredded into {@code typed_value}, or partly each.
 */
record VariantLayout(DeltaStruct storage)
{
    private static final int VALUE = 0;
    private static final int TYPED_VALUE = 1;

    static VariantLayout of(FileField field)
    {
        if (field.child("metadata").isEmpty() || (field.child("value").isEmpty() && field.child("typed_value").isEmpty())) {
            throw field.mismatch(DeltaPrimitive.VARIANT);
        }
        return new VariantLayout(new DeltaStruct(ImmutableList.<DeltaField>builder()
                .addAll(valueType(field).fields())
                .add(DeltaField.of("metadata", DeltaPrimitive.BINARY))
                .build()));
    }

    private static DeltaStruct valueType(FileField group)
    {
        return new DeltaStruct(ImmutableList.of(
                DeltaField.of("value", DeltaPrimitive.BINARY),
                DeltaField.of("typed_value", group.child("typed_value").map(VariantLayout::shreddedType).orElse(DeltaPrimitive.VOID))));
    }

    private static DeltaType shreddedType(FileField typed)
    {
        LogicalTypeAnnotation annotation = typed.type().getLogicalTypeAnnotation();
        if (typed.type() instanceof PrimitiveType primitive) {
            // These have no Delta type, and would come back as some other value
            if (annotation instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation
                    || annotation instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation
                    || (annotation instanceof TimestampLogicalTypeAnnotation timestamp && timestamp.getUnit() == TimeUnit.NANOS)) {
                throw typed.mismatch(DeltaPrimitive.VARIANT);
            }
            return ValueConversion.naturalType(primitive);
        }
        if (annotation instanceof ListLogicalTypeAnnotation) {
            return new DeltaArray(valueType(FieldReaders.element(typed, typed.children().getFirst())), true);
        }
        return new DeltaStruct(typed.children().stream().map(key -> DeltaField.of(key.name(), valueType(key))).collect(toImmutableList()));
    }

    /**
     * @param parts of the {@link #storage} type
     */
    Block assemble(RowBlock parts)
    {
        int count = parts.getPositionCount();
        Block metadata = parts.getFieldBlocks().getLast();
        Block values = parts.getFieldBlock(VALUE);
        if (storage.fields().get(TYPED_VALUE).type() == DeltaPrimitive.VOID && IntStream.range(0, count).allMatch(position -> values.isNull(position) == parts.isNull(position))) {
            return VariantBlock.create(count, metadata, values, Optional.ofNullable(parts.getRawValueIsValid()));
        }
        VariantBlockBuilder variants = new VariantBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            if (parts.isNull(position)) {
                variants.appendNull();
            }
            else {
                variants.writeEntry(rebuild(storage, parts, position, Metadata.from(VARBINARY.getSlice(metadata, position))).orElse(Variant.NULL_VALUE));
            }
        }
        return variants.build();
    }

    /**
     * @return nothing for a key that its object lacks
     */
    private static Optional<Variant> rebuild(DeltaType type, Block block, int position, Metadata metadata)
    {
        RowBlock parts = (RowBlock) block.getUnderlyingValueBlock();
        int row = block.getUnderlyingValuePosition(position);
        Block value = parts.getFieldBlock(VALUE);
        Block typed = parts.getFieldBlock(TYPED_VALUE);
        Optional<Variant> unshredded = value.isNull(row) ? Optional.empty() : Optional.of(Variant.from(metadata, VARBINARY.getSlice(value, row)));
        if (typed.isNull(row)) {
            return unshredded;
        }

        DeltaType typedType = ((DeltaStruct) type).fields().get(TYPED_VALUE).type();
        ValueBlock values = typed.getUnderlyingValueBlock();
        int index = typed.getUnderlyingValuePosition(row);
        return Optional.of(switch (typedType) {
            case DeltaStruct object -> {
                Map<Slice, Variant> fields = new HashMap<>();
                unshredded.ifPresent(rest -> rest.objectFields().forEach(field -> fields.put(metadata.get(field.fieldId()), field.value())));
                for (int key = 0; key < object.fields().size(); key++) {
                    DeltaField field = object.fields().get(key);
                    rebuild(field.type(), ((RowBlock) values).getFieldBlock(key), index, metadata).ifPresent(variant -> fields.put(utf8Slice(field.name()), variant));
                }
                yield Variant.ofObject(fields);
            }
            case DeltaArray array -> {
                Block elements = ((ArrayBlock) values).getArray(index);
                yield Variant.ofArray(IntStream.range(0, elements.getPositionCount())
                        .mapToObj(element -> rebuild(array.elementType(), elements, element, metadata).orElse(Variant.NULL_VALUE))
                        .toList());
            }
            case DeltaDecimal _ -> Variant.ofDecimal(Decimals.readBigDecimal((DecimalType) storedType(typedType), values, index));
            case DeltaPrimitive primitive -> scalar(primitive, readNativeValue(storedType(primitive), values, index));
            case DeltaMap _ -> throw new IllegalArgumentException("A variant is never shredded into a map");
        });
    }

    private static Variant scalar(DeltaPrimitive type, Object value)
    {
        return switch (type) {
            case BOOLEAN -> Variant.ofBoolean((boolean) value);
            case BYTE -> Variant.ofByte((byte) (long) value);
            case SHORT -> Variant.ofShort((short) (long) value);
            case INTEGER -> Variant.ofInt((int) (long) value);
            case LONG -> Variant.ofLong((long) value);
            case FLOAT -> Variant.ofFloat(Float.intBitsToFloat((int) (long) value));
            case DOUBLE -> Variant.ofDouble((double) value);
            case STRING -> Variant.ofString((Slice) value);
            case BINARY -> Variant.ofBinary((Slice) value);
            case DATE -> Variant.ofDate((int) (long) value);
            case TIMESTAMP -> {
                LongTimestampWithTimeZone timestamp = (LongTimestampWithTimeZone) value;
                yield Variant.ofTimestampMicrosUtc(timestamp.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + timestamp.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND);
            }
            case TIMESTAMP_NTZ -> Variant.ofTimestampMicrosNtz((long) value);
            case VARIANT, VOID -> throw new IllegalArgumentException("A variant is never shredded into " + type.logName());
        };
    }
}
