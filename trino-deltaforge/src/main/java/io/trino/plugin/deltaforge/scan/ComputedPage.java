package io.trino.plugin.deltaforge.scan;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/**
 * Columns computed from another page on first use, so that those which a filter makes needless are never decoded.
 */
public final class ComputedPage
        implements SourcePage
{
    private final SourcePage source;
    private final List<Function<SourcePage, Block>> columns;
    private final Block[] blocks;

    public ComputedPage(SourcePage source, List<Function<SourcePage, Block>> columns)
    {
        this.source = source;
        this.columns = columns;
        this.blocks = new Block[columns.size()];
    }

    @Override
    public int getPositionCount()
    {
        return source.getPositionCount();
    }

    @Override
    public long getSizeInBytes()
    {
        return source.getSizeInBytes();
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return source.getRetainedSizeInBytes();
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        source.retainedBytesForEachPart(consumer);
        for (Block block : blocks) {
            if (block != null) {
                block.retainedBytesForEachPart(consumer);
            }
        }
    }

    @Override
    public int getChannelCount()
    {
        return blocks.length;
    }

    @Override
    public Block getBlock(int channel)
    {
        if (blocks[channel] == null) {
            blocks[channel] = columns.get(channel).apply(source);
        }
        return blocks[channel];
    }

    @Override
    public Page getPage()
    {
        Block[] all = new Block[blocks.length];
        Arrays.setAll(all, this::getBlock);
        return new Page(getPositionCount(), all);
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size)
    {
        source.selectPositions(positions, offset, size);
        Arrays.fill(blocks, null);
    }
}
