package io.trino.plugin.deltaforge.log.table;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.SchemaJson;

import java.util.List;
import java.util.Optional;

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
    private static final String HISTORY = "delta.typeChanges";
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

    static DeltaField record(DeltaField field, List<TypeChange> changes)
    {
        if (changes.isEmpty()) {
            return field;
        }
        ArrayNode history = JsonNodeFactory.instance.arrayNode();
        SchemaJson.readTree(field.metadata().getOrDefault(HISTORY, "[]")).forEach(history::add);
        for (TypeChange change : changes) {
            ObjectNode entry = history.addObject();
            entry.set("fromType", SchemaJson.toJson(change.from()));
            entry.set("toType", SchemaJson.toJson(change.to()));
            if (!change.steps().isEmpty()) {
                entry.put("fieldPath", String.join(".", change.steps()));
            }
        }
        return field.withMetadata(HISTORY, Optional.of(history.toString()));
    }

    private boolean holds(DeltaDecimal values)
    {
        return to instanceof DeltaDecimal(int precision, int scale) && scale >= values.scale() && precision - scale >= values.precision() - values.scale();
    }
}
