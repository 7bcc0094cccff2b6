package io.trino.plugin.deltaforge.schema;

import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.spi.type.VariantType.VARIANT;

/**
 * The Trino type of a Delta type. There are two, which differ only for variant: users see it as
 * JSON, which forgets the types inside a value, so everything that stores rows keeps the bytes.
 */
public final class TrinoTypes
{
    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    private TrinoTypes() {}

    /**
     * The type of the blocks that are read from and written to files.
     */
    public static Type storedType(DeltaType type)
    {
        return toTrino(type, VARIANT);
    }

    /**
     * The type that queries see.
     *
     * @param jsonType the engine's JSON type, which the SPI does not define
     */
    public static Type sqlType(DeltaType type, Type jsonType)
    {
        return toTrino(type, jsonType);
    }

    private static Type toTrino(DeltaType type, Type variantType)
    {
        return switch (type) {
            case DeltaPrimitive primitive -> switch (primitive) {
                // A Trino table cannot have a column of the type of NULL
                case BOOLEAN, VOID -> BOOLEAN;
                case BYTE -> TINYINT;
                case SHORT -> SMALLINT;
                case INTEGER -> INTEGER;
                case LONG -> BIGINT;
                case FLOAT -> REAL;
                case DOUBLE -> DOUBLE;
                case STRING -> VARCHAR;
                case BINARY -> VARBINARY;
                case DATE -> DATE;
                case TIMESTAMP -> TIMESTAMP_TZ_MICROS;
                case TIMESTAMP_NTZ -> TIMESTAMP_MICROS;
                case VARIANT -> variantType;
            };
            case DeltaDecimal(int precision, int scale) -> createDecimalType(precision, scale);
            case DeltaStruct struct -> RowType.from(struct.fields().stream()
                    .map(field -> RowType.field(field.name(), toTrino(field.type(), variantType)))
                    .toList());
            case DeltaArray array -> new ArrayType(toTrino(array.elementType(), variantType));
            case DeltaMap map -> new MapType(toTrino(map.keyType(), variantType), toTrino(map.valueType(), variantType), TYPE_OPERATORS);
        };
    }
}
