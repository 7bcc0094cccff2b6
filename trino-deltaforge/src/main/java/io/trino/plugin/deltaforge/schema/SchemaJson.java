package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.collect.Maps;
import io.trino.spi.TrinoException;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;
import static java.lang.Integer.parseInt;

/**
 * The log's spelling of a schema. Malformed text gives an {@link IllegalArgumentException}, for the caller to name the table.
 */
public final class SchemaJson
{
    public static final String COLUMN_ID = "delta.columnMapping.id";
    public static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

    private static final Pattern DECIMAL = Pattern.compile("decimal(?:\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\))?");
    private static final Map<String, DeltaPrimitive> PRIMITIVES = Maps.uniqueIndex(Arrays.asList(DeltaPrimitive.values()), DeltaPrimitive::logName);
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private SchemaJson() {}

    public static DeltaStruct parse(String schemaString, ColumnMappingMode mode)
    {
        JsonNode schema = readTree(schemaString);
        checkArgument(schema.path("type").asText().equals("struct"), "the schema is not a struct");
        return parseStruct(schema, mode);
    }

    public static String format(DeltaStruct schema)
    {
        return toJson(schema).toString();
    }

    static Optional<String> text(String json)
    {
        return Optional.ofNullable(readTree(json).textValue());
    }

    static String quote(String text)
    {
        return TextNode.valueOf(text).toString();
    }

    public static JsonNode readTree(String json)
    {
        try {
            return MAPPER.readTree(json);
        }
        catch (JsonProcessingException e) {
            throw new IllegalArgumentException("the schema is not valid JSON: " + e.getOriginalMessage(), e);
        }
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
            // Spark's user-defined types are stored as their SQL type
            case "udt" -> parseType(node.required("sqlType"), mode);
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
        return new DeltaStruct(node.get("fields").valueStream().map(field -> parseField(field, mode)).toList());
    }

    private static DeltaField parseField(JsonNode node, ColumnMappingMode mode)
    {
        String name = node.required("name").asText();
        checkArgument(!name.isEmpty(), "a field in the schema has no name");
        DeltaType type = parseType(node.required("type"), mode);
        boolean nullable = node.path("nullable").asBoolean(true);
        JsonNode metadata = node.path("metadata");
        Map<String, String> metadataJson = metadata.propertyStream()
                .collect(toImmutableMap(Map.Entry::getKey, entry -> entry.getValue().toString()));
        if (mode == ColumnMappingMode.NONE) {
            return new DeltaField(name, type, nullable, name, OptionalInt.empty(), metadataJson);
        }
        checkArgument(metadata.path(PHYSICAL_NAME).isTextual() && metadata.path(COLUMN_ID).canConvertToInt(), "column mapping is on, but field %s has no physical name or id", name);
        return new DeltaField(name, type, nullable, metadata.get(PHYSICAL_NAME).textValue(), OptionalInt.of(metadata.get(COLUMN_ID).intValue()), metadataJson);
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
                ObjectNode node = MAPPER.createObjectNode().put("type", "struct");
                ArrayNode fields = node.putArray("fields");
                struct.fields().forEach(field -> fields.add(toJson(field)));
                yield node;
            }
            case DeltaArray array -> MAPPER.createObjectNode()
                    .put("type", "array")
                    .<ObjectNode>set("elementType", toJson(array.elementType()))
                    .put("containsNull", array.containsNull());
            case DeltaMap map -> MAPPER.createObjectNode()
                    .put("type", "map")
                    .<ObjectNode>set("keyType", toJson(map.keyType()))
                    .<ObjectNode>set("valueType", toJson(map.valueType()))
                    .put("valueContainsNull", map.valueContainsNull());
        };
    }

    private static JsonNode toJson(DeltaField field)
    {
        ObjectNode node = MAPPER.createObjectNode()
                .put("name", field.name())
                .<ObjectNode>set("type", toJson(field.type()))
                .put("nullable", field.nullable());
        ObjectNode metadata = node.putObject("metadata");
        field.metadata().forEach((key, json) -> metadata.putRawValue(key, new RawValue(json)));
        return node;
    }
}
