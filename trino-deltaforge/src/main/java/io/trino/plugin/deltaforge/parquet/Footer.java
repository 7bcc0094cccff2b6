package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.trino.parquet.metadata.ParquetMetadata;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

/**
 * What a file says about itself, as far as that agrees with itself and can be understood.
 */
final class Footer
{
    /**
     * Of a schema, in which a struct takes one level, and an array or a map two.
     */
    static final int MAX_DEPTH = 255;

    private final FileSource source;
    private final FileMetaData metadata;
    private final FileField root;
    private final LegacyCalendar calendar;
    private final boolean sealed;

    /**
     * @param before the bytes before the footer, which may be its {@link Checksums seal}
     */
    Footer(FileSource source, Slice before, Slice bytes)
            throws IOException
    {
        this.source = source;
        metadata = BoundedThrift.read(new FileMetaData(), "its footer", bytes.getInput(), bytes.length());
        checkDepth(metadata.getSchema());
        dropWhatIsNotUnderstood(metadata);
        ParquetMetadata parsed = new ParquetMetadata(metadata, source.getId(), Optional.empty());
        root = FileField.root(parsed);
        sealed = Checksums.isSeal(before);
        if (sealed) {
            Checksums.verify(bytes, before.getInt(0), "its footer");
        }
        calendar = LegacyCalendar.of(parsed.getFileMetaData().getKeyValueMetaData());
    }

    FileField root()
    {
        return root;
    }

    LegacyCalendar calendar()
    {
        return calendar;
    }

    Optional<String> createdBy()
    {
        return Optional.ofNullable(metadata.getCreated_by());
    }

    /**
     * Those that have rows and start in the range.
     */
    List<FileRowGroup> rowGroups(long rangeStart, long rangeLength)
    {
        List<FileRowGroup> inRange = new ArrayList<>();
        long firstRow = 0;
        for (RowGroup group : metadata.getRow_groups()) {
            FileRowGroup rowGroup = new FileRowGroup(source, group, firstRow, sealed);
            if (group.getNum_rows() != 0) {
                checkRowCount(rowGroup);
                long start = rowGroup.start(0);
                // No range would claim such a row group, and its rows would go missing unnoticed
                checkIntact(start >= 0 && start < source.getEstimatedSize(), "a row group starts outside it");
                if (start >= rangeStart && start - rangeStart < rangeLength) {
                    inRange.add(rowGroup);
                }
            }
            firstRow += group.getNum_rows();
        }
        // Some writers leave the total at zero
        checkIntact(firstRow == metadata.getNum_rows() || metadata.getNum_rows() == 0, "its row groups hold %s of its %s rows", firstRow, metadata.getNum_rows());
        return inRange;
    }

    /**
     * Where the first page index starts, or else the end of the file.
     */
    long indexStart()
    {
        return metadata.getRow_groups().stream()
                .flatMap(rowGroup -> rowGroup.getColumns().stream())
                .flatMapToLong(chunk -> LongStream.of(chunk.getColumn_index_offset(), chunk.getOffset_index_offset()))
                .filter(offset -> offset > 0)
                .reduce(source.getEstimatedSize(), Math::min);
    }

    // A query that reads no column goes by this count alone
    private void checkRowCount(FileRowGroup rowGroup)
    {
        long values = rowGroup.chunk(0).getNum_values();
        checkIntact(rowGroup.rowCount() > 0 && root.firstPrimitive().canHold(rowGroup.rowCount(), values), "a row group of %s rows has %s values in its first column", rowGroup.rowCount(), values);
    }

    // All that follows walks the schema by recursion
    private static void checkDepth(List<SchemaElement> schema)
    {
        Deque<Integer> childrenLeft = new ArrayDeque<>();
        for (SchemaElement element : schema) {
            checkArgument(childrenLeft.size() <= MAX_DEPTH, "Its schema is nested more than %s levels deep", MAX_DEPTH);
            if (!childrenLeft.isEmpty()) {
                childrenLeft.push(childrenLeft.pop() - 1);
            }
            boolean isGroup = childrenLeft.isEmpty() || !element.isSetType();
            childrenLeft.push(isGroup ? element.getNum_children() : 0);
            while (!childrenLeft.isEmpty() && childrenLeft.peek() <= 0) {
                childrenLeft.pop();
            }
        }
        checkIntact(childrenLeft.isEmpty(), "its schema lacks fields");
    }

    /**
     * The format lets later versions add logical types and orders, and lets a key go without a value.
     */
    private static void dropWhatIsNotUnderstood(FileMetaData metadata)
    {
        metadata.getSchema().stream()
                .filter(element -> element.isSetLogicalType() && !element.getLogicalType().isSet())
                .forEach(SchemaElement::unsetLogicalType);
        if (metadata.isSetKey_value_metadata()) {
            metadata.getKey_value_metadata().stream().filter(not(KeyValue::isSetValue)).forEach(entry -> entry.setValue(""));
        }
        List<ColumnOrder> orders = requireNonNullElse(metadata.getColumn_orders(), List.of());
        for (int leaf = 0; leaf < orders.size(); leaf++) {
            if (!orders.get(leaf).isSetTYPE_ORDER()) {
                for (RowGroup rowGroup : metadata.getRow_groups()) {
                    dropBounds(rowGroup.getColumns().get(leaf));
                }
            }
        }
    }

    private static void dropBounds(ColumnChunk chunk)
    {
        chunk.unsetColumn_index_offset();
        if (chunk.isSetMeta_data() && chunk.getMeta_data().isSetStatistics()) {
            Statistics statistics = chunk.getMeta_data().getStatistics();
            statistics.unsetMin_value();
            statistics.unsetMax_value();
            statistics.unsetMin();
            statistics.unsetMax();
        }
    }
}
