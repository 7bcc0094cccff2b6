package io.trino.plugin.deltaforge.log.table;

import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.TrinoException;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.deltaforge.log.table.TableProperties.STATISTICS_COLUMNS;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.stream.Collectors.joining;

/**
 * The leaves that a table's properties choose for statistics.
 */
public final class StatisticsColumns
{
    private StatisticsColumns() {}

    /**
     * The property's text for a user's list, in which Spark too must find no fault.
     */
    public static String toProperty(TableDefinition table, List<String> names)
    {
        if (names.isEmpty()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "statistics_columns cannot be empty. For no statistics, set statistics_column_count = 0.");
        }
        DeltaStruct columns = table.dataColumns();
        Set<FieldPath> paths = new LinkedHashSet<>();
        Set<FieldPath> pathsAndParents = new HashSet<>();
        for (String name : names) {
            FieldPath path = FieldNames.resolve(columns, name).orElseThrow(() -> refuse(name, "the table has no such column, or is partitioned by it"));
            if (!path.type().hasBounds() && !(path.type() instanceof DeltaStruct)) {
                throw refuse(name, "its type has no min/max statistics");
            }
            if (pathsAndParents.contains(path) || path.withParents().anyMatch(paths::contains)) {
                throw refuse(name, "the list covers it twice");
            }
            paths.add(path);
            path.withParents().forEach(pathsAndParents::add);
        }
        return format(paths.stream());
    }

    static List<FieldPath> configured(TableDefinition table)
    {
        Optional<Set<FieldPath>> listed = listed(table).map(ImmutableSet::copyOf);
        return table.dataColumns().leaves().stream()
                .filter(leaf -> listed.map(paths -> leaf.withParents().anyMatch(paths::contains)).orElse(true))
                .limit(listed.isPresent() ? Long.MAX_VALUE : table.properties().indexedColumnCount())
                .collect(toImmutableList());
    }

    /**
     * The list that also covers the keys, if the table's properties do not. Spark refuses a list that names a type without bounds.
     */
    static Optional<String> covering(TableDefinition table, List<FieldPath> keys)
    {
        List<FieldPath> configured = configured(table);
        if (configured.containsAll(keys)) {
            return Optional.empty();
        }
        List<FieldPath> kept = listed(table).orElseGet(() -> configured.stream().filter(leaf -> leaf.type().hasBounds()).toList());
        return Optional.of(format(Stream.concat(kept.stream(), keys.stream().filter(key -> !configured.contains(key)))));
    }

    /**
     * The table's list, if it has one, after columns were renamed or dropped.
     */
    static Optional<String> following(TableDefinition table, DeltaStruct newSchema)
    {
        return listed(table).map(paths -> format(paths.stream().flatMap(path -> newSchema.resolvePhysical(path.physicalNames()).stream())));
    }

    public static Optional<List<FieldPath>> listed(TableDefinition table)
    {
        return Optional.ofNullable(table.properties().values().get(STATISTICS_COLUMNS))
                .filter(text -> !text.isBlank())
                .map(text -> FieldNames.splitList(text).stream().flatMap(name -> FieldNames.resolve(table.schema(), name).stream()).toList());
    }

    private static TrinoException refuse(String name, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Cannot keep statistics for '%s': %s. Take it out of statistics_columns.".formatted(name, reason));
    }

    private static String format(Stream<FieldPath> paths)
    {
        return paths.map(FieldNames::sparkName).collect(joining(","));
    }
}
