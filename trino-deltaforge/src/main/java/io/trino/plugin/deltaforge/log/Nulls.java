package io.trino.plugin.deltaforge.log;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;

import java.util.Arrays;

/**
 * Most columns of a checkpoint hold only nulls.
 */
final class Nulls
{
    private Nulls() {}

    /**
     * The same rows in as little memory as they can take.
     */
    static Page compact(Page page)
    {
        int count = page.getPositionCount();
        Block[] blocks = new Block[page.getChannelCount()];
        Arrays.setAll(blocks, channel -> {
            Block block = page.getBlock(channel);
            return count > 0 && hasOnlyNulls(block) ? RunLengthEncodedBlock.create(block.getSingleValueBlock(0), count) : block.copyRegion(0, count);
        });
        return new Page(count, blocks);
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
