package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.statistics.ColumnStatistics;

import java.util.List;

/**
 * A row group that is ready to be appended to a file. It keeps nothing of the page that it came from.
 */
public final class EncodedRowGroup
{
    private final int rowCount;
    private final List<EncodedChunk> chunks;
    private final List<ColumnStatistics> statistics;

    EncodedRowGroup(int rowCount, List<EncodedChunk> chunks, List<ColumnStatistics> statistics)
    {
        this.rowCount = rowCount;
        this.chunks = ImmutableList.copyOf(chunks);
        this.statistics = ImmutableList.copyOf(statistics);
    }

    public int rowCount()
    {
        return rowCount;
    }

    public long sizeInBytes()
    {
        return chunks.stream().mapToLong(chunk -> chunk.data().length()).sum();
    }

    List<EncodedChunk> chunks()
    {
        return chunks;
    }

    /**
     * In the order of {@link DeltaStruct#leaves}.
     */
    List<ColumnStatistics> statistics()
    {
        return statistics;
    }
}
