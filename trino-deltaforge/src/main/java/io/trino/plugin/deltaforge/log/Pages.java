package io.trino.plugin.deltaforge.log;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;

final class Pages
{
    private Pages() {}

    /**
     * One page with no spare capacity. A channel of only nulls, as most optional fields are, takes no memory.
     */
    static Page concat(List<Type> types, List<Page> pages)
    {
        int count = pages.stream().mapToInt(Page::getPositionCount).reduce(0, Math::addExact);
        Block[] blocks = new Block[types.size()];
        Arrays.setAll(blocks, channel -> concat(types.get(channel), pages.stream().map(page -> page.getBlock(channel)).toList(), count));
        return new Page(count, blocks);
    }

    static Block nulls(Type type, int count)
    {
        return RunLengthEncodedBlock.create(type, null, count);
    }

    private static Block concat(Type type, List<Block> blocks, int count)
    {
        if (blocks.stream().allMatch(Pages::hasOnlyNulls)) {
            return nulls(type, count);
        }
        BlockBuilder builder = type.createBlockBuilder(null, count);
        blocks.forEach(block -> builder.appendBlockRange(block, 0, block.getPositionCount()));
        return builder.build().copyRegion(0, count);
    }

    static boolean hasOnlyNulls(Block block)
    {
        int distinct = block instanceof RunLengthEncodedBlock ? Math.min(1, block.getPositionCount()) : block.getPositionCount();
        for (int position = 0; position < distinct; position++) {
            if (!block.isNull(position)) {
                return false;
            }
        }
        return true;
    }
}
