package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.ByteArrayBlock;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;

final class BooleanValues
        implements ChunkValues
{
    private final long[] values;

    BooleanValues(ByteArrayBlock block, int[] positions, int count, Workspace workspace)
    {
        values = workspace.values(count);
        for (int i = 0; i < count; i++) {
            values[i] = block.getByte(positions[i]) == 0 ? 0 : 1;
        }
    }

    @Override
    public Encoding write(int from, int to, ByteSink output)
    {
        output.writePacked(values, from, to, 1);
        return Encoding.PLAIN;
    }

    @Override
    public boolean addBounds(int from, int to, Statistics<?> statistics)
    {
        long trues = 0;
        for (int i = from; i < to; i++) {
            trues += values[i];
        }
        statistics.updateStats(trues == to - from);
        statistics.updateStats(trues > 0);
        return true;
    }
}
