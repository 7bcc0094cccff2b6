package io.trino.plugin.deltaforge.schema;

import com.google.common.collect.ImmutableList;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A column, or a field reached from one through structs only.
 */
public record FieldPath(List<DeltaField> fields)
{
    public FieldPath
    {
        fields = ImmutableList.copyOf(fields);
        checkArgument(!fields.isEmpty(), "A path needs at least one field");
    }

    public static FieldPath of(DeltaField column)
    {
        return new FieldPath(ImmutableList.of(column));
    }

    public FieldPath child(DeltaField field)
    {
        return new FieldPath(ImmutableList.<DeltaField>builder().addAll(fields).add(field).build());
    }

    /**
     * The column, each struct on the way, and this path.
     */
    public Stream<FieldPath> withParents()
    {
        return IntStream.rangeClosed(1, fields.size()).mapToObj(length -> new FieldPath(fields.subList(0, length)));
    }

    public DeltaField column()
    {
        return fields.getFirst();
    }

    public DeltaType type()
    {
        return fields.getLast().type();
    }

    public List<String> names()
    {
        return fields.stream().map(DeltaField::name).collect(toImmutableList());
    }

    public List<String> physicalNames()
    {
        return fields.stream().map(DeltaField::physicalName).collect(toImmutableList());
    }

    /**
     * The values at this path, from a block of its column. They are null where a parent is.
     */
    public Block extract(Block columnValues)
    {
        Block values = columnValues;
        for (int depth = 1; depth < fields.size(); depth++) {
            DeltaStruct parent = (DeltaStruct) fields.get(depth - 1).type();
            values = RowBlock.getRowFieldsFromBlock(values).get(parent.indexOf(fields.get(depth)));
        }
        return values;
    }

    @Override
    public String toString()
    {
        return String.join(".", names());
    }
}
