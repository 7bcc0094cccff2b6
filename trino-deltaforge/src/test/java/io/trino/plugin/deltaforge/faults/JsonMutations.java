package io.trino.plugin.deltaforge.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.schema.JsonTrees;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts odd values in place of each value in JSON, also in the JSON that its strings hold.
 */
final class JsonMutations
{
    private static final List<String> ODD_VALUES = List.of("null", "-1", "0", "2147483647", "9223372036854775807", "\"\"", "\"x\"", "[]", "{}");

    record Mutation(String description, String text) {}

    private record Change(String description, JsonNode result) {}

    private JsonMutations() {}

    static Stream<Mutation> ofLines(List<String> lines)
    {
        return IntStream.range(0, lines.size()).boxed().flatMap(index -> changes(JsonTrees.parse("the text", lines.get(index))).map(change -> {
            List<String> changed = new ArrayList<>(lines);
            changed.set(index, change.result().toString());
            return new Mutation(change.description(), String.join("\n", changed));
        }));
    }

    private static Stream<Change> changes(JsonNode node)
    {
        Stream<Change> inside = switch (node) {
            case ObjectNode object -> object.propertyStream().flatMap(property -> changes(property.getValue())
                    .map(change -> new Change("/" + property.getKey() + change.description(), object.deepCopy().set(property.getKey(), change.result()))));
            case ArrayNode array -> IntStream.range(0, array.size()).boxed().flatMap(index -> changes(array.get(index)).map(change -> {
                ArrayNode copy = array.deepCopy();
                copy.set(index, change.result());
                return new Change("/" + index + change.description(), copy);
            }));
            case TextNode text when text.textValue().startsWith("{") -> changes(JsonTrees.parse("the text", text.textValue()))
                    .map(change -> new Change(change.description(), TextNode.valueOf(change.result().toString())));
            default -> Stream.empty();
        };
        return Streams.concat(ODD_VALUES.stream().map(value -> new Change(" = " + value, JsonTrees.parse("the text", value))), inside);
    }
}
