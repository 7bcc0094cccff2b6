package io.trino.plugin.deltaforge.parquet;

import io.trino.parquet.GroupField;
import io.trino.parquet.reader.ColumnChunk;
import io.trino.parquet.reader.ListColumnReader.BlockPositions;
import io.trino.parquet.reader.StructColumnReader.RowBlockPositions;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.parquet.reader.ListColumnReader.calculateCollectionOffsets;
import static io.trino.parquet.reader.StructColumnReader.calculateStructOffsets;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;

/**
 * Matches the table's fields with a file's, and builds the readers that put nested values together from their leaves.
 */
final class FieldReaders
{
    private final FileField root;
    private final ColumnMappingMode mode;
    private final LegacyCalendar calendar;
    private final List<LeafReader> leaves = new ArrayList<>();

    FieldReaders(FileField root, ColumnMappingMode mode, LegacyCalendar calendar)
    {
        this.root = root;
        this.mode = mode;
        this.calendar = calendar;
    }

    /**
     * The leaves of all readers built so far.
     */
    List<LeafReader> leaves()
    {
        return leaves;
    }

    /**
     * The file's field at each step of a path, or nothing if one is missing.
     */
    Optional<List<FileField>> resolve(FieldPath path)
    {
        List<FileField> steps = new ArrayList<>();
        FileField parent = root;
        for (DeltaField field : path.fields()) {
            if (!steps.isEmpty()) {
                checkIsStruct(parent, path.fields().get(steps.size() - 1).type());
            }
            Optional<FileField> child = parent.find(field, mode);
            if (child.isEmpty()) {
                return Optional.empty();
            }
            parent = child.orElseThrow();
            steps.add(parent);
        }
        return Optional.of(steps);
    }

    /**
     * A reader that gives one position for each row.
     */
    FieldReader reader(FieldPath path)
    {
        Type type = storedType(path.type());
        Optional<List<FileField>> resolved = resolve(path);
        if (resolved.isEmpty()) {
            Block missing = type.createNullBlock();
            return (_, rowCount) -> new ColumnChunk(RunLengthEncodedBlock.create(missing, rowCount), new int[0], new int[0]);
        }
        List<FileField> steps = resolved.orElseThrow();
        FieldReader reader = reader(steps.getLast(), path.type(), mode);
        if (steps.size() == 1) {
            return reader;
        }
        int parentLevel = steps.get(steps.size() - 2).definitionLevel();
        return (firstRow, rowCount) -> {
            ColumnChunk chunk = reader.read(firstRow, rowCount);
            return withBlock(chunk, spread(chunk.getBlock(), rowCount, () -> rowsWithParent(chunk, rowCount, parentLevel)));
        };
    }

    private static long[] rowsWithParent(ColumnChunk chunk, int rowCount, int parentLevel)
    {
        int[] definitions = chunk.getDefinitionLevels();
        int[] repetitions = chunk.getRepetitionLevels();
        long[] present = Bitmap.allocateWords(rowCount, false);
        int row = -1;
        for (int i = 0; i < definitions.length; i++) {
            if (repetitions[i] == 0) {
                row++;
                if (definitions[i] >= parentLevel) {
                    Bitmap.set(present, 0, row);
                }
            }
        }
        return present;
    }

    private FieldReader reader(FileField field, DeltaType type, ColumnMappingMode mode)
    {
        return switch (type) {
            case DeltaStruct struct -> structReader(field, struct, mode);
            case DeltaArray array -> arrayReader(field, array, mode);
            case DeltaMap map -> mapReader(field, map, mode);
            case DeltaPrimitive.VARIANT -> variantReader(field);
            case DeltaPrimitive _, DeltaDecimal _ -> {
                leaves.add(new LeafReader(field, ValueConversion.of(field, type, calendar)));
                yield leaves.getLast();
            }
        };
    }

    private FieldReader structReader(FileField field, DeltaStruct struct, ColumnMappingMode mode)
    {
        checkIsStruct(field, struct);
        RowType type = (RowType) storedType(struct);
        GroupField levels = new GroupField(type, field.repetitionLevel(), field.definitionLevel(), field.isRequired(), Collections.nCopies(struct.fields().size(), Optional.empty()));
        List<Optional<FieldReader>> children = struct.fields().stream()
                .map(child -> field.find(child, mode).map(stored -> reader(stored, child.type(), mode)))
                .collect(toImmutableList());
        // Without any of its fields, another leaf must tell whether the struct is null
        Optional<FieldReader> witness = children.stream().anyMatch(Optional::isPresent) ? Optional.empty() : Optional.of(firstLeafReader(field));

        return (firstRow, rowCount) -> {
            List<Optional<ColumnChunk>> chunks = children.stream().map(child -> child.map(reader -> reader.read(firstRow, rowCount))).toList();
            ColumnChunk any = chunks.stream().flatMap(Optional::stream).findFirst().orElseGet(() -> witness.orElseThrow().read(firstRow, rowCount));
            RowBlockPositions positions = calculateStructOffsets(levels, any.getDefinitionLevels(), any.getRepetitionLevels());
            int count = positions.positionsCount();
            Block[] blocks = new Block[chunks.size()];
            for (int index = 0; index < blocks.length; index++) {
                blocks[index] = chunks.get(index).isPresent()
                        ? spread(chunks.get(index).orElseThrow().getBlock(), count, positions.valueIsValid()::orElseThrow)
                        : RunLengthEncodedBlock.create(type.getFields().get(index).getType(), null, count);
            }
            return withBlock(any, RowBlock.fromNotNullSuppressedFieldBlocks(count, positions.valueIsValid(), blocks));
        };
    }

    private FieldReader firstLeafReader(FileField field)
    {
        if (field.type() instanceof PrimitiveType primitive) {
            return reader(field.isRepeated() ? field.asElement() : field, ValueConversion.naturalType(primitive), mode);
        }
        return firstLeafReader(field.children().getFirst());
    }

    private FieldReader arrayReader(FileField field, DeltaArray array, ColumnMappingMode mode)
    {
        FileField repeated = field.isRepeated() ? field : repeatedChild(field, array);
        GroupField levels = collectionLevels(field, repeated, array, 1);
        FieldReader elements = reader(element(field, repeated), array.elementType(), mode);
        return (firstRow, rowCount) -> {
            ColumnChunk chunk = elements.read(firstRow, rowCount);
            BlockPositions positions = calculateCollectionOffsets(levels, chunk.getDefinitionLevels(), chunk.getRepetitionLevels());
            return withBlock(chunk, ArrayBlock.fromElementBlock(positions.offsets().length - 1, positions.valueIsValid(), positions.offsets(), chunk.getBlock()));
        };
    }

    /**
     * Follows the format's rules for lists that older writers laid out in fewer than three levels.
     */
    static FileField element(FileField list, FileField repeated)
    {
        boolean isElement = list.isRepeated()
                || repeated.children().size() != 1
                || repeated.children().getFirst().isRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(list.name() + "_tuple");
        return isElement ? repeated.asElement() : repeated.children().getFirst();
    }

    private FieldReader mapReader(FileField field, DeltaMap map, ColumnMappingMode mode)
    {
        FileField entries = repeatedChild(field, map);
        if (field.isRepeated() || entries.children().size() != 2) {
            throw field.mismatch(map);
        }
        GroupField levels = collectionLevels(field, entries, map, 2);
        FieldReader keys = reader(entries.children().getFirst(), map.keyType(), mode);
        FieldReader values = reader(entries.children().getLast(), map.valueType(), mode);
        return (firstRow, rowCount) -> {
            ColumnChunk chunk = keys.read(firstRow, rowCount);
            BlockPositions positions = calculateCollectionOffsets(levels, chunk.getDefinitionLevels(), chunk.getRepetitionLevels());
            return withBlock(chunk, ((MapType) levels.getType()).createBlockFromKeyValue(positions.valueIsValid(), positions.offsets(), chunk.getBlock(), values.read(firstRow, rowCount).getBlock()));
        };
    }

    private FieldReader variantReader(FileField field)
    {
        VariantLayout layout = VariantLayout.of(field);
        FieldReader parts = structReader(field, layout.storage(), ColumnMappingMode.NONE);
        return (firstRow, rowCount) -> {
            ColumnChunk chunk = parts.read(firstRow, rowCount);
            return withBlock(chunk, layout.assemble((RowBlock) chunk.getBlock()));
        };
    }

    private static void checkIsStruct(FileField field, DeltaType wanted)
    {
        LogicalTypeAnnotation annotation = field.type().getLogicalTypeAnnotation();
        if (field.children().isEmpty() || field.isRepeated() || annotation instanceof ListLogicalTypeAnnotation || annotation instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation) {
            throw field.mismatch(wanted);
        }
    }

    private static FileField repeatedChild(FileField field, DeltaType wanted)
    {
        if (field.children().size() != 1 || !field.children().getFirst().isRepeated()) {
            throw field.mismatch(wanted);
        }
        return field.children().getFirst();
    }

    private static GroupField collectionLevels(FileField field, FileField repeated, DeltaType type, int childCount)
    {
        return new GroupField(storedType(type), repeated.repetitionLevel() - 1, repeated.definitionLevel() - 1, field.isRequired(), Collections.nCopies(childCount, Optional.empty()));
    }

    /**
     * Gives a field a null position wherever its parent is null.
     */
    private static Block spread(Block values, int count, Supplier<long[]> parentValidity)
    {
        int valueCount = values.getPositionCount();
        if (valueCount == count) {
            return values;
        }
        Block padded = values.copyWithAppendedNull();
        if (valueCount == 0) {
            return RunLengthEncodedBlock.create(padded, count);
        }
        long[] validity = parentValidity.get();
        int[] ids = new int[count];
        int next = 0;
        for (int position = 0; position < count; position++) {
            ids[position] = Bitmap.isSet(validity, 0, position) ? next++ : valueCount;
        }
        checkState(next == valueCount, "The columns of a struct disagree about where it is null");
        return DictionaryBlock.create(count, padded, ids);
    }

    private static ColumnChunk withBlock(ColumnChunk levels, Block block)
    {
        return new ColumnChunk(block, levels.getDefinitionLevels(), levels.getRepetitionLevels());
    }
}
