package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * The annotations serve Trino's handles. The log's spelling is in {@link SchemaJson}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
        @JsonSubTypes.Type(DeltaPrimitive.class),
        @JsonSubTypes.Type(DeltaDecimal.class),
        @JsonSubTypes.Type(DeltaStruct.class),
        @JsonSubTypes.Type(DeltaArray.class),
        @JsonSubTypes.Type(DeltaMap.class),
})
public sealed interface DeltaType
        permits DeltaArray,
                DeltaDecimal,
                DeltaMap,
                DeltaPrimitive,
                DeltaStruct
{
    /**
     * Whether this type, or one nested in it at any depth, is the given one.
     */
    default boolean contains(DeltaPrimitive wanted)
    {
        return switch (this) {
            case DeltaPrimitive primitive -> primitive == wanted;
            case DeltaDecimal _ -> false;
            case DeltaStruct struct -> struct.fields().stream().anyMatch(field -> field.type().contains(wanted));
            case DeltaArray array -> array.elementType().contains(wanted);
            case DeltaMap map -> map.keyType().contains(wanted) || map.valueType().contains(wanted);
        };
    }

    /**
     * Whether the log keeps a minimum and a maximum for a column of this type.
     */
    default boolean hasBounds()
    {
        return switch (this) {
            case DeltaPrimitive.BOOLEAN, DeltaPrimitive.BINARY, DeltaPrimitive.VARIANT, DeltaPrimitive.VOID -> false;
            case DeltaPrimitive _, DeltaDecimal _ -> true;
            case DeltaStruct _, DeltaArray _, DeltaMap _ -> false;
        };
    }
}
