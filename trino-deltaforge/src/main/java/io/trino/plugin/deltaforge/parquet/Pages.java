package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies rows a column at a time. Strings with few values stay as dictionary ids, which are much cheaper to hold and to move.
 */
public final class Pages
{
    private static final int ROWS_PER_DICTIONARY_ENTRY = 4;

    private Pages() {}

    public static Page concat(List<Type> types, List<Page> pages)
    {
        if (pages.size() == 1) {
            return pages.getFirst();
        }
        int rows = pages.stream().mapToInt(Page::getPositionCount).sum();
        Block[] columns = new Block[types.size()];
        for (int channel = 0; channel < columns.length; channel++) {
            columns[channel] = concat(types.get(channel), column(pages, channel), rows);
        }
        return new Page(rows, columns);
    }

    /**
     * Like {@link #concat}, in the given order. Each column is reordered while it is still in the processor's cache.
     */
    public static Page concat(List<Type> types, List<Page> pages, int[] order)
    {
        Block[] columns = new Block[types.size()];
        for (int channel = 0; channel < columns.length; channel++) {
            Block column = concat(types.get(channel), column(pages, channel), order.length);
            columns[channel] = column instanceof ValueBlock ? column.copyPositions(order, 0, order.length) : column.getPositions(order, 0, order.length);
        }
        return new Page(order.length, columns);
    }

    public static List<Block> column(List<Page> pages, int channel)
    {
        return pages.stream().map(page -> page.getBlock(channel)).toList();
    }

    private static Block concat(Type type, List<Block> blocks, int rows)
    {
        BlockBuilder builder;
        if (type.getValueBlockType() == VariableWidthBlock.class) {
            IdentityHashMap<ValueBlock, int[]> dictionaries = new IdentityHashMap<>();
            blocks.forEach(block -> dictionaries.put(block.getUnderlyingValueBlock(), null));
            if (dictionaries.keySet().stream().mapToLong(Block::getPositionCount).sum() * ROWS_PER_DICTIONARY_ENTRY < rows) {
                return mergeDictionaries(blocks, rows, dictionaries);
            }
            // A block's size counts five bytes for each row besides the text
            long bytes = blocks.stream().mapToLong(Block::getSizeInBytes).sum() - (long) (Integer.BYTES + Byte.BYTES) * rows;
            builder = new VariableWidthBlockBuilder(null, rows, Math.clamp(bytes, 0, Integer.MAX_VALUE));
        }
        else {
            // Types cap the size of a new builder, which would then grow by copying
            builder = type.createBlockBuilder(null, 0).newBlockBuilderLike(rows, null);
        }
        for (Block block : blocks) {
            builder.appendBlockRange(block, 0, block.getPositionCount());
        }
        return builder.build();
    }

    private static Block mergeDictionaries(List<Block> blocks, int rows, Map<ValueBlock, int[]> newIds)
    {
        VariableWidthBlockBuilder merged = new VariableWidthBlockBuilder(null, 16, 256);
        Object2IntMap<Slice> idOfValue = new Object2IntOpenHashMap<>();
        int[] ids = new int[rows];
        int row = 0;
        for (Block block : blocks) {
            int[] mapping = newIds.computeIfAbsent(block.getUnderlyingValueBlock(), dictionary -> addEntries((VariableWidthBlock) dictionary, merged, idOfValue));
            mapIds(block, mapping, ids, row);
            row += block.getPositionCount();
        }
        return DictionaryBlock.create(rows, merged.buildValueBlock(), ids);
    }

    private static void mapIds(Block block, int[] mapping, int[] ids, int start)
    {
        int count = block.getPositionCount();
        switch (block) {
            case DictionaryBlock dictionary -> {
                int[] oldIds = dictionary.getRawIds();
                int offset = dictionary.getRawIdsOffset();
                for (int position = 0; position < count; position++) {
                    ids[start + position] = mapping[oldIds[offset + position]];
                }
            }
            case RunLengthEncodedBlock _ -> Arrays.fill(ids, start, start + count, mapping[0]);
            case ValueBlock _ -> System.arraycopy(mapping, 0, ids, start, count);
        }
    }

    private static int[] addEntries(VariableWidthBlock dictionary, VariableWidthBlockBuilder merged, Object2IntMap<Slice> idOfValue)
    {
        int[] mapping = new int[dictionary.getPositionCount()];
        Arrays.setAll(mapping, entry -> idOfValue.computeIfAbsent(dictionary.isNull(entry) ? null : dictionary.getSlice(entry), _ -> {
            merged.append(dictionary, entry);
            return merged.getPositionCount() - 1;
        }));
        return mapping;
    }
}
