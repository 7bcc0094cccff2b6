package io.trino.plugin.deltaforge.log.table;

import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;

import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Walks the fields of a schema at every depth, those inside arrays and maps too.
 */
final class Fields
{
    private Fields() {}

    static Stream<DeltaField> all(DeltaType type)
    {
        return structs(type).flatMap(struct -> struct.fields().stream());
    }

    static Stream<DeltaStruct> structs(DeltaType type)
    {
        return switch (type) {
            case DeltaStruct struct -> Stream.concat(Stream.of(struct), struct.fields().stream().flatMap(field -> structs(field.type())));
            case DeltaArray array -> structs(array.elementType());
            case DeltaMap map -> Stream.concat(structs(map.keyType()), structs(map.valueType()));
            case DeltaPrimitive _, DeltaDecimal _ -> Stream.empty();
        };
    }

    static DeltaStruct transform(DeltaStruct struct, UnaryOperator<DeltaField> change)
    {
        return new DeltaStruct(struct.fields().stream()
                .map(field -> change.apply(field).withType(transformType(field.type(), change)))
                .toList());
    }

    private static DeltaType transformType(DeltaType type, UnaryOperator<DeltaField> change)
    {
        return switch (type) {
            case DeltaStruct struct -> transform(struct, change);
            case DeltaArray array -> new DeltaArray(transformType(array.elementType(), change), array.containsNull());
            case DeltaMap map -> new DeltaMap(transformType(map.keyType(), change), transformType(map.valueType(), change), map.valueContainsNull());
            case DeltaPrimitive _, DeltaDecimal _ -> type;
        };
    }
}
