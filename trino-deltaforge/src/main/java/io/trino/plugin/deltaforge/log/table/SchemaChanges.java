package io.trino.plugin.deltaforge.log.table;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The changes to a table's columns that leave its files as they are. A path gives names in any letter case,
 * and enters an array by {@code element} and a map by {@code key} or {@code value}.
 */
public record SchemaChanges(TableDefinition table)
{
    public TableDefinition addColumn(DeltaField column, int index)
    {
        List<DeltaField> columns = new ArrayList<>(table.schema().fields());
        columns.add(index, column);
        return table.withSchema(new DeltaStruct(columns));
    }

    public TableDefinition addField(List<String> parent, DeltaField field)
    {
        return changeStruct(parent, struct -> new DeltaStruct(Stream.concat(struct.fields().stream(), Stream.of(field)).toList()));
    }

    public TableDefinition drop(List<String> path)
    {
        checkMapped("drop", String.join(".", path));
        return replaceField(path, _ -> Stream.empty());
    }

    public TableDefinition rename(List<String> path, String name)
    {
        checkMapped("rename", String.join(".", path));
        return change(path, field -> new DeltaField(name, field.type(), field.nullable(), field.physicalName(), field.id(), field.metadata()));
    }

    /**
     * Fields of a struct are matched by name, so the new type may also add, drop and reorder them.
     */
    public TableDefinition setType(List<String> path, DeltaType type)
    {
        return change(path, field -> retyped(field, type, String.join(".", path)));
    }

    public TableDefinition change(List<String> path, UnaryOperator<DeltaField> change)
    {
        return replaceField(path, field -> Stream.of(change.apply(field)));
    }

    private TableDefinition replaceField(List<String> path, Function<DeltaField, Stream<DeltaField>> replacement)
    {
        return changeStruct(path.subList(0, path.size() - 1), struct -> replaced(struct, path.getLast(), replacement));
    }

    private TableDefinition changeStruct(List<String> path, UnaryOperator<DeltaStruct> change)
    {
        return table.withSchema((DeltaStruct) changed(table.schema(), path, change));
    }

    private static DeltaType changed(DeltaType type, List<String> path, UnaryOperator<DeltaStruct> change)
    {
        if (path.isEmpty()) {
            return change.apply((DeltaStruct) type);
        }
        String step = path.getFirst();
        UnaryOperator<DeltaType> inner = part -> changed(part, path.subList(1, path.size()), change);
        return switch (type) {
            case DeltaStruct struct -> replaced(struct, step, field -> Stream.of(checkNoLengths(field).withType(inner.apply(field.type()))));
            case DeltaArray array -> new DeltaArray(inner.apply(array.elementType()), array.containsNull());
            case DeltaMap map when step.equals("key") -> new DeltaMap(inner.apply(map.keyType()), map.valueType(), map.valueContainsNull());
            case DeltaMap map -> new DeltaMap(map.keyType(), inner.apply(map.valueType()), map.valueContainsNull());
            case DeltaPrimitive _, DeltaDecimal _ -> throw new IllegalArgumentException("%s has no field %s".formatted(type, step));
        };
    }

    private static DeltaStruct replaced(DeltaStruct struct, String name, Function<DeltaField, Stream<DeltaField>> replacement)
    {
        DeltaField old = struct.field(name).orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot change %s: it is a hidden column, not one of the table's own".formatted(name)));
        return new DeltaStruct(struct.fields().stream().flatMap(field -> field.equals(old) ? replacement.apply(field) : Stream.of(field)).toList());
    }

    private DeltaField retyped(DeltaField field, DeltaType wanted, String name)
    {
        List<TypeChange> changes = new ArrayList<>();
        DeltaType type = conformed(checkNoLengths(field).type(), wanted, name, List.of(), changes);
        if (!changes.isEmpty() && !table.uses(TableFeature.TYPE_WIDENING)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot change the type of %s: the table has no type widening. Run SET PROPERTIES type_widening_enabled = true first; all its readers must then support that.".formatted(name));
        }
        return TypeChange.record(field.withType(type), changes);
    }

    /**
     * The wanted type, with all else that the old one said: physical names, NOT NULL, comments.
     *
     * @param steps the way from the nearest field, which keeps the record of the changes
     */
    private DeltaType conformed(DeltaType old, DeltaType wanted, String name, List<String> steps, List<TypeChange> changes)
    {
        if (old instanceof DeltaStruct from && wanted instanceof DeltaStruct to) {
            from.fields().stream().filter(field -> to.field(field.name()).isEmpty()).forEach(field -> checkMapped("drop", name + "." + field.name()));
            return new DeltaStruct(to.fields().stream()
                    .map(field -> from.field(field.name()).map(kept -> retyped(kept, field.type(), name + "." + kept.name())).orElse(field))
                    .toList());
        }
        if (old instanceof DeltaArray from && wanted instanceof DeltaArray to) {
            return new DeltaArray(conformed(from.elementType(), to.elementType(), name, append(steps, "element"), changes), from.containsNull());
        }
        if (old instanceof DeltaMap from && wanted instanceof DeltaMap to) {
            return new DeltaMap(
                    conformed(from.keyType(), to.keyType(), name, append(steps, "key"), changes),
                    conformed(from.valueType(), to.valueType(), name, append(steps, "value"), changes),
                    from.valueContainsNull());
        }
        if (!old.equals(wanted)) {
            TypeChange change = new TypeChange(old, wanted, steps);
            if (!change.isWidening()) {
                throw new TrinoException(NOT_SUPPORTED, "Cannot change the type of %s from %s to %s: Delta only widens types in place. Rewrite the table with CREATE OR REPLACE TABLE ... AS SELECT and a CAST."
                        .formatted(name, storedType(old), storedType(wanted)));
            }
            changes.add(change);
        }
        return wanted;
    }

    private void checkMapped(String verb, String name)
    {
        if (table.mappingMode() == ColumnMappingMode.NONE) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot %s %s: the table has no column mapping. Run SET PROPERTIES column_mapping_mode = 'NAME' first; all its readers must then support that.".formatted(verb, name));
        }
    }

    /**
     * Spark keeps a second spelling of a type that holds char(n) or varchar(n), and trusts it over the schema.
     */
    private static DeltaField checkNoLengths(DeltaField field)
    {
        field.metadataText(TableRules.TYPE_WITH_LENGTHS).ifPresent(type -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot change the type of %s: Spark declared it as %s, and the length limits would be lost. Change it in Spark.".formatted(field.name(), type));
        });
        return field;
    }

    private static List<String> append(List<String> steps, String step)
    {
        return ImmutableList.<String>builder().addAll(steps).add(step).build();
    }
}
