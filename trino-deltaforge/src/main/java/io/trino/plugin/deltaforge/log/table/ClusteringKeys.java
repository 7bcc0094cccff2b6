package io.trino.plugin.deltaforge.log.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.JsonTrees;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.stream.Collectors.joining;

/**
 * Clustering keys as users name them, and as the log stores them.
 */
public final class ClusteringKeys
{
    public static final String DOMAIN = "delta.clustering";

    // Spark can optimize a table with up to this many
    private static final int MAX_KEYS = 9;
    private static final int MAX_SUGGESTIONS = 20;

    private ClusteringKeys() {}

    /**
     * Resolves names, and refuses a list that rows cannot be ordered by.
     */
    public static List<FieldPath> resolve(DeltaStruct schema, List<String> names)
    {
        if (names.size() > MAX_KEYS) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot cluster by %s columns: the limit is %s. Keep the columns that queries filter on most.".formatted(names.size(), MAX_KEYS));
        }
        List<FieldPath> keys = new ArrayList<>();
        for (String name : names) {
            FieldPath key = Optional.ofNullable(name)
                    .flatMap(text -> FieldNames.resolve(schema, text))
                    .orElseThrow(() -> refuse(name, "the table has no such column. " + suggest(schema.leaves())));
            if (key.type() instanceof DeltaStruct) {
                throw refuse(name, "it is a row, and only its fields have min/max statistics. " + suggest(schema.leaves().stream().filter(leaf -> leaf.withParents().anyMatch(key::equals)).toList()));
            }
            if (!key.type().hasBounds()) {
                throw refuse(name, "type %s has no min/max statistics. Choose a number, string, date or timestamp column.".formatted(storedType(key.type())));
            }
            if (keys.contains(key)) {
                throw refuse(name, "it is listed more than once. Name each column once.");
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }

    static String toDomain(List<FieldPath> keys)
    {
        return ActionJson.toTree(new Domain(keys.stream().map(FieldPath::physicalNames).toList(), DOMAIN)).toString();
    }

    /**
     * Keys only guide the layout, so one that the schema no longer has does not keep the table from being read.
     */
    static List<FieldPath> fromDomain(DeltaStruct schema, String configuration)
    {
        return JsonTrees.parse("the list of clustering keys", configuration).path("clusteringColumns").valueStream()
                .map(key -> key.isArray() ? key.valueStream().map(JsonNode::asText).toList() : List.of(key.asText()))
                .flatMap(names -> schema.resolvePhysical(names).stream())
                .filter(key -> key.type().hasBounds())
                .distinct()
                .collect(toImmutableList());
    }

    private static String suggest(List<FieldPath> fields)
    {
        List<FieldPath> suitable = fields.stream().filter(field -> field.type().hasBounds()).toList();
        if (suitable.isEmpty()) {
            return "Choose a number, string, date or timestamp column.";
        }
        return suitable.stream().limit(MAX_SUGGESTIONS).map(FieldNames::format).collect(joining(", ", "Choose from: ", suitable.size() > MAX_SUGGESTIONS ? ", ..." : ""));
    }

    private static TrinoException refuse(String name, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Cannot cluster by '%s': %s".formatted(name, reason));
    }

    public record Domain(List<List<String>> clusteringColumns, String domainName) {}
}
