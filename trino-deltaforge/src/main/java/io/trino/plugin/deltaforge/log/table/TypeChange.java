package io.trino.plugin.deltaforge.log.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.JsonTrees;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_UNSUPPORTED_FEATURE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.SHORT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;

/**
 * One entry in the history of a field's type.
 *
 * @param steps the way from the field through arrays and maps to the type that changed
 */
record TypeChange(DeltaType from, DeltaType to, List<String> steps)
{
    // Spark has recorded changes of a string's length or collation, which leave its bytes as they are
    private static final Pattern TEXT = Pattern.compile("(?:string|char|varchar)\\b.*");
    private static final List<DeltaType> INTEGERS = List.of(BYTE, SHORT, INTEGER, LONG);

    /**
     * Whether the protocol allows the change: every reader can convert the old files' values exactly.
     */
    boolean isWidening()
    {
        return switch (from) {
            case BYTE, SHORT, INTEGER -> INTEGERS.indexOf(to) > INTEGERS.indexOf(from) || to == DOUBLE || holds(new DeltaDecimal(10, 0));
            case LONG -> holds(new DeltaDecimal(20, 0));
            case FLOAT -> to == DOUBLE;
            case DATE -> to == TIMESTAMP_NTZ;
            case DeltaDecimal decimal -> holds(decimal);
            default -> false;
        };
    }

    /**
     * Old files and their statistics would be misread after any other change.
     */
    static void checkReadable(DeltaField field)
    {
        for (JsonNode entry : history(field)) {
            String from = entry.path("fromType").asText();
            String to = entry.path("toType").asText();
            boolean sameValues = from.equals(to) || from.equals("void") || (TEXT.matcher(from).matches() && TEXT.matcher(to).matches());
            if (!sameValues && !new TypeChange(SchemaJson.parseScalar(from), SchemaJson.parseScalar(to), List.of()).isWidening()) {
                throw new TrinoException(DELTAFORGE_UNSUPPORTED_FEATURE, "Cannot read the table: the type of %s was changed from %s to %s, which this connector cannot do for older files. Drop the feature typeWidening with the engine that changed it."
                        .formatted(field.name(), from, to));
            }
        }
    }

    static DeltaField record(DeltaField field, List<TypeChange> changes)
    {
        if (changes.isEmpty()) {
            return field;
        }
        ArrayNode history = JsonNodeFactory.instance.arrayNode();
        history(field).forEach(history::add);
        for (TypeChange change : changes) {
            ObjectNode entry = history.addObject();
            entry.set("fromType", SchemaJson.toJson(change.from()));
            entry.set("toType", SchemaJson.toJson(change.to()));
            if (!change.steps().isEmpty()) {
                entry.put("fieldPath", String.join(".", change.steps()));
            }
        }
        return field.withMetadata(SchemaJson.TYPE_CHANGES, Optional.of(history.toString()));
    }

    private static Iterable<JsonNode> history(DeltaField field)
    {
        String json = field.metadata().get(SchemaJson.TYPE_CHANGES);
        return json == null ? List.of() : JsonTrees.parse("the history of a type", json);
    }

    private boolean holds(DeltaDecimal values)
    {
        return to instanceof DeltaDecimal(int precision, int scale) && scale >= values.scale() && precision - scale >= values.precision() - values.scale();
    }
}
