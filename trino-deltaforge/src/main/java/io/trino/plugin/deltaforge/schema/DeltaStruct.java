package io.trino.plugin.deltaforge.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.base.Suppliers.memoize;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Locale.ENGLISH;

/**
 * A struct, or the columns of a table. Finding a field and hashing take the same time however many fields there are.
 */
public final class DeltaStruct
        implements DeltaType
{
    private final List<DeltaField> fields;
    private final int hashCode;
    private final Supplier<Map<String, Integer>> byName = memoize(() -> index(DeltaField::name));
    private final Supplier<Map<String, Integer>> byPhysicalName = memoize(() -> index(DeltaField::physicalName));

    @JsonCreator
    public DeltaStruct(@JsonProperty("fields") List<DeltaField> fields)
    {
        this.fields = ImmutableList.copyOf(fields);
        hashCode = this.fields.hashCode();
    }

    /**
     * The spelling that names are compared by, in Delta and in Trino. {@link String#equalsIgnoreCase} differs from it:
     * it takes the dotless i of Turkish for an i, and does not know the lower case of the dotted capital.
     */
    public static String fold(String name)
    {
        return name.toLowerCase(ENGLISH);
    }

    @JsonProperty("fields")
    public List<DeltaField> fields()
    {
        return fields;
    }

    /**
     * Finds a field by its logical name, in any letter case.
     */
    public Optional<DeltaField> field(String name)
    {
        return Optional.ofNullable(byName.get().get(fold(name))).map(fields::get);
    }

    /**
     * @param field one of this struct's own
     */
    public int indexOf(DeltaField field)
    {
        return byName.get().get(fold(field.name()));
    }

    /**
     * Follows logical names, in any letter case, through nested structs.
     */
    public Optional<FieldPath> resolve(List<String> names)
    {
        return resolve(names, struct -> struct.byName.get());
    }

    public Optional<FieldPath> resolvePhysical(List<String> physicalNames)
    {
        return resolve(physicalNames, struct -> struct.byPhysicalName.get());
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

    private Optional<FieldPath> resolve(List<String> names, Function<DeltaStruct, Map<String, Integer>> indexes)
    {
        List<DeltaField> path = new ArrayList<>();
        DeltaType parent = this;
        for (String name : names) {
            if (!(parent instanceof DeltaStruct struct)) {
                return Optional.empty();
            }
            Integer index = indexes.apply(struct).get(fold(name));
            if (index == null) {
                return Optional.empty();
            }
            path.add(struct.fields.get(index));
            parent = path.getLast().type();
        }
        return path.isEmpty() ? Optional.empty() : Optional.of(new FieldPath(path));
    }

    private Map<String, Integer> index(Function<DeltaField, String> nameOf)
    {
        Map<String, Integer> indexes = HashMap.newHashMap(fields.size());
        for (int index = 0; index < fields.size(); index++) {
            indexes.putIfAbsent(fold(nameOf.apply(fields.get(index))), index);
        }
        return indexes;
    }

    @Override
    public boolean equals(Object other)
    {
        return other instanceof DeltaStruct that && hashCode == that.hashCode && fields.equals(that.fields);
    }

    @Override
    public int hashCode()
    {
        return hashCode;
    }

    @Override
    public String toString()
    {
        return "DeltaStruct" + fields;
    }
}
