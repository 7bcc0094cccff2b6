package io.trino.plugin.deltaforge.schema;

import com.google.common.collect.ImmutableMap;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/**
 * The Delta type that stores a Trino type. Strings lose their length, timestamps get six digits, and JSON becomes variant.
 */
public final class DeltaTypes
{
    private static final Map<Type, DeltaPrimitive> PRIMITIVES = ImmutableMap.of(
            BOOLEAN, DeltaPrimitive.BOOLEAN,
            TINYINT, DeltaPrimitive.BYTE,
            SMALLINT, DeltaPrimitive.SHORT,
            INTEGER, DeltaPrimitive.INTEGER,
            BIGINT, DeltaPrimitive.LONG,
            REAL, DeltaPrimitive.FLOAT,
            DOUBLE, DeltaPrimitive.DOUBLE,
            VARBINARY, DeltaPrimitive.BINARY,
            DATE, DeltaPrimitive.DATE);

    private DeltaTypes() {}

    /**
     * Empty if Delta has no type for this one, or for a part of it. A struct field needs a name.
     */
    public static Optional<DeltaType> find(Type type)
    {
        return switch (type) {
            case VarcharType _, CharType _ -> Optional.of(DeltaPrimitive.STRING);
            case TimestampType _ -> Optional.of(DeltaPrimitive.TIMESTAMP_NTZ);
            case TimestampWithTimeZoneType _ -> Optional.of(DeltaPrimitive.TIMESTAMP);
            case Type _ when type.getBaseName().equals(StandardTypes.JSON) -> Optional.of(DeltaPrimitive.VARIANT);
            case DecimalType decimal -> Optional.of(new DeltaDecimal(decimal.getPrecision(), decimal.getScale()));
            case ArrayType array -> find(array.getElementType()).map(element -> new DeltaArray(element, true));
            case MapType map -> find(map.getKeyType()).filter(key -> !key.contains(DeltaPrimitive.VARIANT)).flatMap(key -> find(map.getValueType()).map(value -> new DeltaMap(key, value, true)));
            case RowType row -> Optional.of(new DeltaStruct(row.getFields().stream().flatMap(field -> find(field).stream()).toList()))
                    .filter(struct -> struct.fields().size() == row.getFields().size())
                    .map(DeltaType.class::cast);
            default -> Optional.ofNullable(PRIMITIVES.get(type));
        };
    }

    public static DeltaField field(String name, Type type)
    {
        return DeltaField.of(name, find(type).orElseThrow(() -> new TrinoException(
                NOT_SUPPORTED,
                "Unsupported type for column %s: %s. Cast it to a type that Delta has, such as varchar or json, and name every field of a row.".formatted(name, type.getDisplayName()))));
    }

    private static Optional<DeltaField> find(RowType.Field field)
    {
        return field.getName().flatMap(name -> find(field.getType()).map(type -> DeltaField.of(name, type)));
    }
}
