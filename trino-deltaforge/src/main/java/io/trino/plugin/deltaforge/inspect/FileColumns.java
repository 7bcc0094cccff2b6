package io.trino.plugin.deltaforge.inspect;

import com.google.common.primitives.Bytes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The columns of a table about which its log has something to say for each file.
 */
final class FileColumns
{
    private static final Slice LAST_CHARACTER = utf8Slice(Character.toString(Character.MAX_CODE_POINT));

    private final List<DeltaField> partitionColumns;
    private final FieldRow partition;
    private final FieldRow bounded;
    private final List<Type> boundTypes;

    FileColumns(TableDefinition table)
    {
        partitionColumns = table.partitionColumns();
        partition = new FieldRow(partitionColumns.stream().map(FieldPath::of).toList());
        bounded = new FieldRow(table.statisticsColumns().stream().filter(field -> field.type().hasBounds()).toList());
        boundTypes = bounded.fields().stream().map(field -> storedType(field.type())).toList();
    }

    List<Optional<?>> partitionOf(FileBatch batch, int position)
    {
        return PartitionValues.parseAll(partitionColumns, batch.partitionValues(position));
    }

    <R> Column<R> partitionColumn(Function<R, List<Optional<?>>> partitionOfRow)
    {
        RowType type = partition.type(Function.identity());
        return Column.of("partition", type, (row, block) -> {
            List<Optional<?>> values = partitionOfRow.apply(row);
            partition.write(block, (index, field) -> writeNativeValue(type.getFields().get(index).getType(), field, values.get(index).orElse(null)));
        });
    }

    FieldRow bounded()
    {
        return bounded;
    }

    List<Type> boundTypes()
    {
        return boundTypes;
    }

    /**
     * In the order of {@link #bounded}.
     */
    List<ColumnBounds> bounds(FileBatch batch)
    {
        batch.loadBounds(bounded.fields());
        return bounded.fields().stream().map(batch::bounds).toList();
    }

    /**
     * The maximum of a string that may have been cut ends in a byte that is no text. It shows as the last character of Unicode.
     */
    void writeBound(int index, BlockBuilder block, Object bound)
    {
        if (bound instanceof Slice text && text.length() > 0 && text.getUnsignedByte(text.length() - 1) == 0xFF) {
            VARCHAR.writeSlice(block, Slices.wrappedBuffer(Bytes.concat(text.getBytes(0, text.length() - 1), LAST_CHARACTER.getBytes())));
        }
        else {
            writeNativeValue(boundTypes.get(index), block, bound);
        }
    }
}
