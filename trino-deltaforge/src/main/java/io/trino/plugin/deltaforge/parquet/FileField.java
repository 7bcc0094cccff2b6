package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static java.util.Locale.ENGLISH;

/**
 * A node of a file's schema.
 *
 * @param name as the file spells it, which the type does not keep
 * @param firstLeaf the index, in a row group, of the first column chunk at or under this node
 */
record FileField(String name, Type type, List<String> path, int repetitionLevel, int definitionLevel, int firstLeaf, List<FileField> children, Index index)
{
    /**
     * Of the children. Without it, opening a file takes time by the square of its columns.
     */
    record Index(ListMultimap<String, FileField> byLowerCaseName, Map<Integer, FileField> byId)
    {
        static final Index EMPTY = new Index(ImmutableListMultimap.of(), ImmutableMap.of());

        static Index of(List<FileField> children)
        {
            if (children.isEmpty()) {
                return EMPTY;
            }
            return new Index(
                    Multimaps.index(children, child -> child.type.getName()),
                    children.stream().filter(child -> child.type.getId() != null).collect(toImmutableMap(child -> child.type.getId().intValue(), child -> child, (first, _) -> first)));
        }
    }

    static FileField root(ParquetMetadata footer)
    {
        FileField root = read(footer.getFileMetaData().getSchema(), footer.getParquetMetadata().getSchema().iterator(), ImmutableList.of(), 0, 0, 0);
        footer.getParquetMetadata().getRow_groups().stream().limit(1).forEach(root::checkNames);
        return root;
    }

    /**
     * A footer has no checksum, and a damaged name would pass for a column that was added later. But it has each name twice.
     */
    private void checkNames(RowGroup rowGroup)
    {
        children.forEach(child -> child.checkNames(rowGroup));
        if (type.isPrimitive() && rowGroup.getColumns().get(firstLeaf).isSetMeta_data()) {
            String inSchema = String.join(".", path);
            String inChunk = String.join(".", rowGroup.getColumns().get(firstLeaf).getMeta_data().getPath_in_schema());
            checkIntact(inSchema.equals(inChunk.toLowerCase(ENGLISH)), "its footer calls one column both %s and %s", inSchema, inChunk);
        }
    }

    private static FileField read(Type type, Iterator<SchemaElement> elements, List<String> path, int repetitionLevel, int definitionLevel, int firstLeaf)
    {
        String name = elements.next().getName();
        List<FileField> children = new ArrayList<>();
        for (Type child : type.isPrimitive() ? ImmutableList.<Type>of() : type.asGroupType().getFields()) {
            children.add(read(
                    child,
                    elements,
                    ImmutableList.<String>builder().addAll(path).add(child.getName()).build(),
                    repetitionLevel + (child.isRepetition(Repetition.REPEATED) ? 1 : 0),
                    definitionLevel + (child.isRepetition(Repetition.REQUIRED) ? 0 : 1),
                    children.isEmpty() ? firstLeaf : children.getLast().leafEnd()));
        }
        return new FileField(name, type, path, repetitionLevel, definitionLevel, firstLeaf, children, Index.of(children));
    }

    FileField firstPrimitive()
    {
        return type.isPrimitive() ? this : children.stream().filter(child -> child.leafEnd() > firstLeaf).findFirst().orElseThrow().firstPrimitive();
    }

    /**
     * A row has one entry in a column, or in a repeated one at least one.
     */
    boolean canHold(long rows, long entries)
    {
        return repetitionLevel == 0 ? entries == rows : entries >= rows;
    }

    int leafEnd()
    {
        if (children.isEmpty()) {
            return firstLeaf + (type.isPrimitive() ? 1 : 0);
        }
        return children.getLast().leafEnd();
    }

    Optional<FileField> find(DeltaField field, ColumnMappingMode mode)
    {
        if (field.type() == DeltaPrimitive.VOID) {
            return Optional.empty();
        }
        if (mode != ColumnMappingMode.ID || field.id().isEmpty()) {
            return child(field.physicalName());
        }
        checkArgument(!index.byId().isEmpty(), "The table finds columns by id, but the file has no field ids where %s belongs", field.name());
        return Optional.ofNullable(index.byId().get(field.id().orElseThrow()));
    }

    /**
     * Finds a child in any letter case, preferring the exact one.
     */
    Optional<FileField> child(String childName)
    {
        List<FileField> alike = index.byLowerCaseName().get(childName.toLowerCase(ENGLISH));
        return alike.stream().filter(child -> child.name.equals(childName)).findFirst().or(() -> alike.stream().findFirst());
    }

    boolean isRepeated()
    {
        return type.isRepetition(Repetition.REPEATED);
    }

    boolean isRequired()
    {
        return !type.isRepetition(Repetition.OPTIONAL);
    }

    /**
     * A repeated field, seen as the element of the list that it forms.
     */
    FileField asElement()
    {
        Type required = type instanceof PrimitiveType primitive
                ? new PrimitiveType(Repetition.REQUIRED, primitive.getPrimitiveTypeName(), primitive.getTypeLength(), primitive.getName()).withLogicalTypeAnnotation(primitive.getLogicalTypeAnnotation())
                : new GroupType(Repetition.REQUIRED, type.getName(), type.asGroupType().getFields());
        return new FileField(name, required, path, repetitionLevel, definitionLevel, firstLeaf, children, index);
    }

    ColumnDescriptor descriptor()
    {
        return new ColumnDescriptor(path.toArray(String[]::new), type.asPrimitiveType(), repetitionLevel, definitionLevel);
    }

    IllegalArgumentException mismatch(DeltaType wanted)
    {
        return new IllegalArgumentException("Column %s is stored as \"%s\", which cannot be read as %s".formatted(String.join(".", path), type.toString().replaceAll("\\s+", " "), storedType(wanted)));
    }
}
