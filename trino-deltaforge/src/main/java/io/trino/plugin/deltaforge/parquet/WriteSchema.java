package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Decimals;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.parquet.ParquetMetadataConverter.convertToLogicalType;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.listType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.mapType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;

/**
 * The Parquet schema that the Delta protocol prescribes for a table's columns.
 */
final class WriteSchema
{
    private WriteSchema() {}

    static MessageType messageType(DeltaStruct columns)
    {
        MessageType schema = new MessageType("table", fields("the table", columns));
        for (String[] path : schema.getPaths()) {
            if (path.length > Footer.MAX_DEPTH) {
                throw new TrinoException(NOT_SUPPORTED, "Cannot write %s: it is nested more than %s levels deep, where an array or a map counts as two. Flatten it.".formatted(path[0], Footer.MAX_DEPTH));
            }
        }
        return schema;
    }

    // The deprecated converted type is for older readers, and the format asks writers to keep it
    @SuppressWarnings("deprecation")
    static List<SchemaElement> toElements(Type type)
    {
        SchemaElement element = new SchemaElement(type.getName());
        if (!(type instanceof MessageType)) {
            element.setRepetition_type(FieldRepetitionType.valueOf(type.getRepetition().name()));
        }
        if (type.getId() != null) {
            element.setField_id(type.getId().intValue());
        }
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        if (annotation != null) {
            element.setLogicalType(convertToLogicalType(annotation));
            element.setConverted_type(ConvertedType.valueOf(annotation.toOriginalType().name()));
        }
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            element.setPrecision(decimal.getPrecision()).setScale(decimal.getScale());
        }
        if (type instanceof PrimitiveType primitive) {
            if (primitive.getTypeLength() > 0) {
                element.setType_length(primitive.getTypeLength());
            }
            return ImmutableList.of(element.setType(physicalType(primitive)));
        }
        List<Type> children = type.asGroupType().getFields();
        return Stream.concat(Stream.of(element.setNum_children(children.size())), children.stream().flatMap(child -> toElements(child).stream()))
                .collect(toImmutableList());
    }

    static org.apache.parquet.format.Type physicalType(PrimitiveType type)
    {
        PrimitiveTypeName name = type.getPrimitiveTypeName();
        return name == PrimitiveTypeName.BINARY ? org.apache.parquet.format.Type.BYTE_ARRAY : org.apache.parquet.format.Type.valueOf(name.name());
    }

    private static List<Type> fields(String owner, DeltaStruct struct)
    {
        List<Type> fields = struct.fields().stream()
                .filter(field -> field.type() != DeltaPrimitive.VOID)
                .map(field -> {
                    Type type = type(field.name(), field.physicalName(), field.type(), field.nullable());
                    return field.id().isPresent() ? type.withId(field.id().orElseThrow()) : type;
                })
                .collect(toImmutableList());
        if (fields.isEmpty()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot write %s: Parquet needs at least one field that is not void. Add a field of another type.".formatted(owner));
        }
        return fields;
    }

    private static Type type(String owner, String name, DeltaType type, boolean nullable)
    {
        Repetition repetition = nullable ? Repetition.OPTIONAL : Repetition.REQUIRED;
        return switch (type) {
            case DeltaPrimitive primitive -> primitive(owner, primitive, repetition).named(name);
            case DeltaDecimal decimal -> decimalStorage(decimal.precision(), repetition).as(decimalType(decimal.scale(), decimal.precision())).named(name);
            case DeltaStruct struct -> new GroupType(repetition, name, fields(owner, struct));
            case DeltaArray array -> Types.buildGroup(repetition).as(listType())
                    .addField(new GroupType(Repetition.REPEATED, "list", type(owner, "element", array.elementType(), array.containsNull())))
                    .named(name);
            case DeltaMap map -> Types.buildGroup(repetition).as(mapType())
                    .addField(new GroupType(Repetition.REPEATED, "key_value", type(owner, "key", map.keyType(), false), type(owner, "value", map.valueType(), map.valueContainsNull())))
                    .named(name);
        };
    }

    private static Types.Builder<?, ? extends Type> primitive(String owner, DeltaPrimitive type, Repetition repetition)
    {
        return switch (type) {
            case BOOLEAN -> Types.primitive(PrimitiveTypeName.BOOLEAN, repetition);
            case BYTE -> Types.primitive(PrimitiveTypeName.INT32, repetition).as(intType(Byte.SIZE, true));
            case SHORT -> Types.primitive(PrimitiveTypeName.INT32, repetition).as(intType(Short.SIZE, true));
            case INTEGER -> Types.primitive(PrimitiveTypeName.INT32, repetition);
            case LONG -> Types.primitive(PrimitiveTypeName.INT64, repetition);
            case FLOAT -> Types.primitive(PrimitiveTypeName.FLOAT, repetition);
            case DOUBLE -> Types.primitive(PrimitiveTypeName.DOUBLE, repetition);
            case STRING -> Types.primitive(PrimitiveTypeName.BINARY, repetition).as(stringType());
            case BINARY -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
            case DATE -> Types.primitive(PrimitiveTypeName.INT32, repetition).as(dateType());
            case TIMESTAMP, TIMESTAMP_NTZ -> Types.primitive(PrimitiveTypeName.INT64, repetition).as(timestampType(type == DeltaPrimitive.TIMESTAMP, TimeUnit.MICROS));
            // Without the VARIANT annotation, which readers older than it reject
            case VARIANT -> Types.buildGroup(repetition).required(PrimitiveTypeName.BINARY).named("value").required(PrimitiveTypeName.BINARY).named("metadata");
            case VOID -> throw new TrinoException(NOT_SUPPORTED, "Cannot write %s: Parquet cannot hold void in an array or a map. Give it another type.".formatted(owner));
        };
    }

    private static Types.PrimitiveBuilder<PrimitiveType> decimalStorage(int precision, Repetition repetition)
    {
        if (precision <= 9) {
            return Types.primitive(PrimitiveTypeName.INT32, repetition);
        }
        if (precision <= Decimals.MAX_SHORT_PRECISION) {
            return Types.primitive(PrimitiveTypeName.INT64, repetition);
        }
        return Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition).length(BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1);
    }
}
