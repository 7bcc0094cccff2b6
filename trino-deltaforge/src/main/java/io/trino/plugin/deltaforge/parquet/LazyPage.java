package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * A batch of rows whose columns are decoded when first asked for.
 */
final class LazyPage
        implements SourcePage
{
    private final IntFunction<Block> loader;
    private final Block[] blocks;

    private int positionCount;
    // Null while all rows are selected
    private int[] selected;
    private long sizeInBytes;

    LazyPage(int positionCount, int channelCount, IntFunction<Block> loader)
    {
        this.positionCount = positionCount;
        this.loader = loader;
        blocks = new Block[channelCount];
    }

    @Override
    public int getPositionCount()
    {
        return positionCount;
    }

    @Override
    public int getChannelCount()
    {
        return blocks.length;
    }

    @Override
    public long getSizeInBytes()
    {
        return sizeInBytes;
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        long size = sizeOf(blocks) + sizeOf(selected);
        for (Block block : blocks) {
            size += block == null ? 0 : block.getRetainedSizeInBytes();
        }
        return size;
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        consumer.accept(this, sizeOf(blocks) + sizeOf(selected));
        for (Block block : blocks) {
            if (block != null) {
                block.retainedBytesForEachPart(consumer);
            }
        }
    }

    @Override
    public Block getBlock(int channel)
    {
        if (blocks[channel] == null) {
            Block block = loader.apply(channel);
            blocks[channel] = selected == null ? block : block.getPositions(selected, 0, positionCount);
            sizeInBytes += blocks[channel].getSizeInBytes();
        }
        return blocks[channel];
    }

    @Override
    public Page getPage()
    {
        return new Page(positionCount, IntStream.range(0, blocks.length).mapToObj(this::getBlock).toArray(Block[]::new));
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size)
    {
        // Blocks keep the array, which the caller may reuse
        int[] copy = Arrays.copyOfRange(positions, offset, offset + size);
        for (int channel = 0; channel < blocks.length; channel++) {
            if (blocks[channel] != null) {
                blocks[channel] = blocks[channel].getPositions(copy, 0, size);
            }
        }
        int[] previous = selected;
        selected = previous == null ? copy : IntStream.of(copy).map(position -> previous[position]).toArray();
        positionCount = size;
    }
}
