package io.trino.plugin.deltaforge.schema;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A struct, or the columns of a table.
 */
public record DeltaStruct(List<DeltaField> fields)
        implements DeltaType
{
    public DeltaStruct
    {
        fields = ImmutableList.copyOf(fields);
    }

    /**
     * Finds a field by its logical name, in any letter case.
     */
    public Optional<DeltaField> field(String name)
    {
        return field(name, DeltaField::name);
    }

    /**
     * Follows logical names, in any letter case, through nested structs.
     */
    public Optional<FieldPath> resolve(List<String> names)
    {
        return resolve(names, DeltaField::name);
    }

    public Optional<FieldPath> resolvePhysical(List<String> physicalNames)
    {
        return resolve(physicalNames, DeltaField::physicalName);
    }

    /**
     * Every field that is not a struct, depth first. An array or a map is one leaf, as in the log's statistics.
     */
    public List<FieldPath> leaves()
    {
        return fields.stream()
                .map(FieldPath::of)
                .flatMap(DeltaStruct::leavesUnder)
                .collect(toImmutableList());
    }

    private static Stream<FieldPath> leavesUnder(FieldPath path)
    {
        if (path.type() instanceof DeltaStruct struct) {
            return struct.fields().stream().flatMap(field -> leavesUnder(path.child(field)));
        }
        return Stream.of(path);
    }

    private Optional<DeltaField> field(String name, Function<DeltaField, String> nameOf)
    {
        return fields.stream()
                .filter(field -> nameOf.apply(field).equalsIgnoreCase(name))
                .findFirst();
    }

    private Optional<FieldPath> resolve(List<String> names, Function<DeltaField, String> nameOf)
    {
        Optional<FieldPath> path = names.stream().findFirst()
                .flatMap(name -> field(name, nameOf))
                .map(FieldPath::of);
        for (String name : names.stream().skip(1).toList()) {
            path = path.flatMap(parent -> parent.type() instanceof DeltaStruct struct ? struct.field(name, nameOf).map(parent::child) : Optional.empty());
        }
        return path;
    }
}
