package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.collect.Maps;
import io.trino.spi.TrinoException;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.lang.Integer.parseInt;

/**
 * The log's spelling of a schema. Malformed text gives an {@link IllegalArgumentException}, for the caller to name the table.
 */
public final class SchemaJson
{
    public static final String COLUMN_ID = "delta.columnMapping.id";
    public static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    public static final String TYPE_CHANGES = "delta.typeChanges";
    // Carries the text of a user-defined type from the log back to the log. It is never stored as metadata.
    private static final String DECLARED_TYPE = "deltaforge.declaredType";

    private static final Pattern DECIMAL = Pattern.compile("decimal(?:\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\))?");
    private static final Map<String, DeltaPrimitive> PRIMITIVES = Maps.uniqueIndex(Arrays.asList(DeltaPrimitive.values()), DeltaPrimitive::logName);

    private SchemaJson() {}

    public static DeltaStruct parse(String schemaString, ColumnMappingMode mode)
    {
        JsonNode json = JsonTrees.parse("the schema", schemaString);
        checkArgument(json.path("type").asText().equals("struct"), "the schema is not a struct");
        DeltaStruct schema = parseStruct(json, mode);
        Limits.check(schema);
        return schema;
    }

    public static String format(DeltaStruct schema)
    {
        Limits.check(schema);
        return toJson(schema).toString();
    }

    static Optional<String> text(String json)
    {
        return Optional.ofNullable(JsonTrees.parse("a column's metadata", json).textValue());
    }

    static String quote(String text)
    {
        return TextNode.valueOf(text).toString();
    }

    private static DeltaType parseType(JsonNode node, ColumnMappingMode mode)
    {
        if (node.isTextual()) {
            return parseScalar(node.textValue());
        }
        return switch (node.required("type").asText()) {
            case "struct" -> {
                // Neither Parquet nor Trino has a struct without fields
                if (node.required("fields").isEmpty()) {
                    throw unsupportedType("struct<>");
                }
                yield parseStruct(node, mode);
            }
            case "array" -> new DeltaArray(parseType(node.required("elementType"), mode), node.path("containsNull").asBoolean(true));
            case "map" -> new DeltaMap(parseType(node.required("keyType"), mode), parseType(node.required("valueType"), mode), node.path("valueContainsNull").asBoolean(true));
            // Spark's user-defined types are stored as their SQL type, whose fields are never mapped
            case "udt" -> parseType(node.required("sqlType"), ColumnMappingMode.NONE);
            default -> throw unsupportedType(node.get("type").asText());
        };
    }

    /**
     * Parses a type that the log spells as one word, such as {@code long} or {@code decimal(10,2)}.
     */
    public static DeltaType parseScalar(String name)
    {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return decimal.group(1) == null ? new DeltaDecimal(10, 0) : new DeltaDecimal(parseInt(decimal.group(1)), parseInt(decimal.group(2)));
        }
        DeltaPrimitive primitive = PRIMITIVES.get(name);
        if (primitive == null) {
            throw unsupportedType(name);
        }
        return primitive;
    }

    private static DeltaStruct parseStruct(JsonNode node, ColumnMappingMode mode)
    {
        checkArgument(node.path("fields").isArray(), "a struct in the schema has no list of fields");
        List<DeltaField> fields = node.get("fields").valueStream().map(field -> parseField(field, mode)).toList();
        checkDistinct(fields, "name", field -> DeltaStruct.fold(field.name()));
        checkDistinct(fields, "physical name", field -> DeltaStruct.fold(field.physicalName()));
        if (mode == ColumnMappingMode.ID) {
            checkDistinct(fields, "id", DeltaField::id);
        }
        return new DeltaStruct(fields);
    }

    // One of the two would show the values of the other
    private static void checkDistinct(List<DeltaField> fields, String what, Function<DeltaField, Object> key)
    {
        Set<Object> seen = new HashSet<>();
        fields.forEach(field -> checkArgument(seen.add(key.apply(field)), "field %s has the %s of another field", field.name(), what));
    }

    private static DeltaField parseField(JsonNode node, ColumnMappingMode mode)
    {
        String name = node.required("name").asText();
        checkArgument(!name.isEmpty(), "a field in the schema has no name");
        DeltaType type = parseType(node.required("type"), mode);
        boolean nullable = node.path("nullable").asBoolean(true);
        JsonNode metadata = node.path("metadata");
        Map<String, String> metadataJson = new LinkedHashMap<>();
        metadata.forEachEntry((key, value) -> metadataJson.put(key, value.toString()));
        metadataJson.compute(DECLARED_TYPE, (_, _) -> isUserDefined(node.get("type")) ? node.get("type").toString() : null);
        if (mode == ColumnMappingMode.NONE) {
            return new DeltaField(name, type, nullable, name, OptionalInt.empty(), metadataJson);
        }
        checkArgument(metadata.path(PHYSICAL_NAME).isTextual() && metadata.path(COLUMN_ID).canConvertToInt(), "column mapping is on, but field %s has no physical name or id", name);
        return new DeltaField(name, type, nullable, metadata.get(PHYSICAL_NAME).textValue(), OptionalInt.of(metadata.get(COLUMN_ID).intValue()), metadataJson);
    }

    private static boolean isUserDefined(JsonNode type)
    {
        return type.isObject() && (type.path("type").asText().equals("udt") || Stream.of("elementType", "keyType", "valueType").map(type::path).anyMatch(SchemaJson::isUserDefined));
    }

    private static TrinoException unsupportedType(String name)
    {
        return new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, "The Delta type '%s' is not supported. Change or drop that column with the engine that wrote it.".formatted(name));
    }

    public static JsonNode toJson(DeltaType type)
    {
        return switch (type) {
            case DeltaPrimitive primitive -> TextNode.valueOf(primitive.logName());
            case DeltaDecimal(int precision, int scale) -> TextNode.valueOf("decimal(%s,%s)".formatted(precision, scale));
            case DeltaStruct struct -> {
                ObjectNode node = JsonNodeFactory.instance.objectNode().put("type", "struct");
                ArrayNode fields = node.putArray("fields");
                struct.fields().forEach(field -> fields.add(toJson(field)));
                yield node;
            }
            case DeltaArray array -> JsonNodeFactory.instance.objectNode()
                    .put("type", "array")
                    .<ObjectNode>set("elementType", toJson(array.elementType()))
                    .put("containsNull", array.containsNull());
            case DeltaMap map -> JsonNodeFactory.instance.objectNode()
                    .put("type", "map")
                    .<ObjectNode>set("keyType", toJson(map.keyType()))
                    .<ObjectNode>set("valueType", toJson(map.valueType()))
                    .put("valueContainsNull", map.valueContainsNull());
        };
    }

    private static JsonNode toJson(DeltaField field)
    {
        ObjectNode node = JsonNodeFactory.instance.objectNode()
                .put("name", field.name())
                .<ObjectNode>set("type", typeOf(field))
                .put("nullable", field.nullable());
        ObjectNode metadata = node.putObject("metadata");
        field.metadata().forEach((key, json) -> metadata.putRawValue(key, new RawValue(json)));
        metadata.remove(DECLARED_TYPE);
        return node;
    }

    private static JsonNode typeOf(DeltaField field)
    {
        JsonNode type = toJson(field.type());
        if (!field.metadata().containsKey(DECLARED_TYPE)) {
            return type;
        }
        JsonNode declared = JsonTrees.parse("the schema", field.metadata().get(DECLARED_TYPE));
        if (!toJson(parseType(declared, ColumnMappingMode.NONE)).equals(type)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot make this change: %s would lose the user-defined type that Spark gave it. Make the change in Spark.".formatted(field.name()));
        }
        return declared;
    }
}
