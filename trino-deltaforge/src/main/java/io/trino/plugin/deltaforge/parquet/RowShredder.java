package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.statistics.ColumnStatistics;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.predicate.Range;
import org.apache.parquet.column.ColumnDescriptor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;

/**
 * Walks the blocks of one row group down to their leaves, in the order of the Parquet schema, and has each encoded.
 */
final class RowShredder
{
    private final List<ColumnDescriptor> leaves;
    private final ParquetCodec codec;
    private final int[] pageRowCounts;
    private final Workspace workspace;
    private final List<EncodedChunk> chunks = new ArrayList<>();
    private final List<ColumnStatistics> statistics = new ArrayList<>();

    RowShredder(List<ColumnDescriptor> leaves, ParquetCodec codec, int[] pageRowCounts, Workspace workspace)
    {
        this.leaves = leaves;
        this.codec = codec;
        this.pageRowCounts = pageRowCounts;
        this.workspace = workspace;
    }

    EncodedRowGroup encode(DeltaStruct columns, Page page)
            throws IOException
    {
        Slots rows = Slots.rows(page.getPositionCount(), workspace.sequence(page.getPositionCount()));
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            DeltaField column = columns.fields().get(channel);
            statistics.addAll(encode(column.name(), column.type(), column.nullable(), page.getBlock(channel), rows));
        }
        return new EncodedRowGroup(page.getPositionCount(), chunks, statistics);
    }

    /**
     * @return the statistics of the field's leaves, of which an array, a map or a variant is one
     */
    private List<ColumnStatistics> encode(String name, DeltaType type, boolean nullable, Block block, Slots parent)
            throws IOException
    {
        ValueBlock values = block.getUnderlyingValueBlock();
        Slots slots = parent.unwrap(block);
        if (nullable) {
            slots = slots.enterNullable(values);
        }
        else if (slots.pointsAtNull(values)) {
            throw new TrinoException(CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: " + name);
        }

        int valueCount = slots.valueCount(0, slots.count());
        Optional<Range> bounds = Optional.empty();
        switch (type) {
            case DeltaStruct struct -> {
                List<ColumnStatistics> fields = new ArrayList<>();
                for (int index = 0; index < struct.fields().size(); index++) {
                    DeltaField field = struct.fields().get(index);
                    fields.addAll(encode(name + "." + field.name(), field.type(), field.nullable(), ((RowBlock) values).getFieldBlock(index), slots));
                }
                return ImmutableList.copyOf(fields);
            }
            case DeltaArray array -> {
                ArrayBlock arrays = (ArrayBlock) values;
                encode(name + ".element", array.elementType(), array.containsNull(), arrays.getRawElementBlock(), slots.enterCollection(arrays.getRawOffsets(), arrays.getOffsetBase()));
            }
            case DeltaMap map -> {
                MapBlock maps = (MapBlock) values;
                Slots entries = slots.enterCollection(maps.getRawOffsets(), maps.getOffsetBase());
                encode(name + ".key", map.keyType(), false, maps.getRawKeyBlock(), entries);
                encode(name + ".value", map.valueType(), map.valueContainsNull(), maps.getRawValueBlock(), entries);
            }
            case DeltaPrimitive.VARIANT -> {
                encode(name, DeltaPrimitive.BINARY, false, ((VariantBlock) values).getValues(), slots);
                encode(name, DeltaPrimitive.BINARY, false, ((VariantBlock) values).getMetadata(), slots);
            }
            case DeltaPrimitive.VOID -> {
                if (valueCount > 0) {
                    throw new TrinoException(CONSTRAINT_VIOLATION, "Column %s has the type void, which holds only NULL".formatted(name));
                }
            }
            case DeltaPrimitive _, DeltaDecimal _ -> {
                ChunkEncoder encoder = new ChunkEncoder(leaves.get(chunks.size()), codec, slots, values, workspace);
                chunks.add(encoder.encode(pageRowCounts));
                bounds = encoder.statistics().range(type);
            }
        }
        return ImmutableList.of(new ColumnStatistics(slots.count() - valueCount, bounds));
    }
}
