package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.BooleanType.BOOLEAN;

/**
 * A row with one value for each of some fields of a table, nested and named as they are there.
 */
final class FieldRow
{
    // A row type needs a field. Rows of this type are always null.
    private static final RowType NO_FIELDS = RowType.anonymousRow(BOOLEAN);

    private final List<FieldPath> fields;
    private final List<Node> roots;

    /**
     * @param index that of a field in {@link #fields}, if there are no children
     */
    private record Node(String name, int index, List<Node> children) {}

    interface ValueWriter
    {
        void write(int index, BlockBuilder block);
    }

    /**
     * @param fields none is a struct
     */
    FieldRow(List<FieldPath> fields)
    {
        this.fields = ImmutableList.copyOf(fields);
        roots = nodes(IntStream.range(0, fields.size()).boxed().toList(), 0);
    }

    List<FieldPath> fields()
    {
        return fields;
    }

    List<DeltaField> columns()
    {
        return fields.stream().map(FieldPath::column).toList();
    }

    /**
     * @param typeOfValue from the stored type of a field
     */
    RowType type(Function<Type, Type> typeOfValue)
    {
        return roots.isEmpty() ? NO_FIELDS : type(roots, typeOfValue);
    }

    void write(BlockBuilder block, ValueWriter values)
    {
        if (roots.isEmpty()) {
            block.appendNull();
        }
        else {
            write(roots, block, values);
        }
    }

    private List<Node> nodes(List<Integer> indexes, int depth)
    {
        return Multimaps.asMap(Multimaps.index(indexes, index -> fields.get(index).names().get(depth))).entrySet().stream()
                .map(group -> {
                    int first = group.getValue().getFirst();
                    return new Node(group.getKey(), first, fields.get(first).fields().size() == depth + 1 ? ImmutableList.of() : nodes(group.getValue(), depth + 1));
                })
                .toList();
    }

    private RowType type(List<Node> nodes, Function<Type, Type> typeOfValue)
    {
        return RowType.from(nodes.stream()
                .map(node -> RowType.field(node.name(), node.children().isEmpty() ? typeOfValue.apply(storedType(fields.get(node.index()).type())) : type(node.children(), typeOfValue)))
                .toList());
    }

    private static void write(List<Node> nodes, BlockBuilder block, ValueWriter values)
    {
        ((RowBlockBuilder) block).buildEntry(builders -> {
            for (int field = 0; field < nodes.size(); field++) {
                Node node = nodes.get(field);
                if (node.children().isEmpty()) {
                    values.write(node.index(), builders.get(field));
                }
                else {
                    write(node.children(), builders.get(field), values);
                }
            }
        });
    }
}
