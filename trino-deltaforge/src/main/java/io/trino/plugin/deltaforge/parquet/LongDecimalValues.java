package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.type.Int128;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.api.Binary;

final class LongDecimalValues
        implements ChunkValues
{
    private final int length;
    private final Int128ArrayBlock block;
    private final int[] positions;

    LongDecimalValues(int length, Int128ArrayBlock block, int[] positions)
    {
        this.length = length;
        this.block = block;
        this.positions = positions;
    }

    @Override
    public Encoding write(int from, int to, ByteSink output)
    {
        int highBytes = length - Long.BYTES;
        for (int i = from; i < to; i++) {
            output.writeFixed(Long.reverseBytes(block.getInt128High(positions[i]) << (Long.SIZE - highBytes * Byte.SIZE)), highBytes);
            output.writeFixed(Long.reverseBytes(block.getInt128Low(positions[i])), Long.BYTES);
        }
        return Encoding.PLAIN;
    }

    @Override
    public boolean addBounds(int from, int to, Statistics<?> statistics)
    {
        int least = positions[from];
        int greatest = least;
        for (int i = from + 1; i < to; i++) {
            if (compare(positions[i], least) < 0) {
                least = positions[i];
            }
            else if (compare(positions[i], greatest) > 0) {
                greatest = positions[i];
            }
        }
        statistics.updateStats(toBinary(least));
        statistics.updateStats(toBinary(greatest));
        return true;
    }

    private int compare(int left, int right)
    {
        return Int128.compare(block.getInt128High(left), block.getInt128Low(left), block.getInt128High(right), block.getInt128Low(right));
    }

    private Binary toBinary(int position)
    {
        return Binary.fromConstantByteArray(block.getInt128(position).toBigEndianBytes(), Int128.SIZE - length, length);
    }
}
