package io.trino.plugin.deltaforge.parquet;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.MinDataSize;
import io.trino.parquet.ParquetReaderOptions;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;

public class ParquetReaderConfig
{
    static final int MAX_BLOCK_ROW_COUNT = 65_536;

    private ParquetReaderOptions options = ParquetReaderOptions.defaultOptions();

    public boolean isIgnoreStatistics()
    {
        return options.isIgnoreStatistics();
    }

    @Config("parquet.ignore-statistics")
    @ConfigDescription("Skip no row group or page, for files whose statistics are wrong")
    public ParquetReaderConfig setIgnoreStatistics(boolean ignoreStatistics)
    {
        return set(builder().withIgnoreStatistics(ignoreStatistics));
    }

    public boolean isUseColumnIndex()
    {
        return options.isUseColumnIndex();
    }

    @Config("parquet.use-column-index")
    @ConfigDescription("Skip pages by their column index")
    public ParquetReaderConfig setUseColumnIndex(boolean useColumnIndex)
    {
        return set(builder().withUseColumnIndex(useColumnIndex));
    }

    public DataSize getMaxReadBlockSize()
    {
        return options.getMaxReadBlockSize();
    }

    @Config("parquet.max-read-block-size")
    @ConfigDescription("Size that a batch of decoded rows aims to stay under")
    public ParquetReaderConfig setMaxReadBlockSize(DataSize maxReadBlockSize)
    {
        return set(builder().withMaxReadBlockSize(maxReadBlockSize));
    }

    @Min(1)
    @Max(MAX_BLOCK_ROW_COUNT)
    public int getMaxReadBlockRowCount()
    {
        return options.getMaxReadBlockRowCount();
    }

    @Config("parquet.max-read-block-row-count")
    @ConfigDescription("Most rows in a batch of decoded rows")
    public ParquetReaderConfig setMaxReadBlockRowCount(int maxReadBlockRowCount)
    {
        return set(builder().withMaxReadBlockRowCount(maxReadBlockRowCount));
    }

    public DataSize getMaxMergeDistance()
    {
        return options.getMaxMergeDistance();
    }

    @Config("parquet.max-merge-distance")
    @ConfigDescription("Largest gap between two reads that are made as one; on a local disk at most 4kB")
    public ParquetReaderConfig setMaxMergeDistance(DataSize maxMergeDistance)
    {
        return set(builder().withMaxMergeDistance(maxMergeDistance));
    }

    @MinDataSize("1MB")
    public DataSize getMaxBufferSize()
    {
        return options.getMaxBufferSize();
    }

    @Config("parquet.max-buffer-size")
    @ConfigDescription("Largest single read")
    public ParquetReaderConfig setMaxBufferSize(DataSize maxBufferSize)
    {
        return set(builder().withMaxBufferSize(maxBufferSize));
    }

    public DataSize getMaxFooterReadSize()
    {
        return options.getMaxFooterReadSize();
    }

    @Config("parquet.max-footer-read-size")
    @ConfigDescription("Largest footer that is read in a file from another writer")
    public ParquetReaderConfig setMaxFooterReadSize(DataSize maxFooterReadSize)
    {
        return set(builder().withMaxFooterReadSize(maxFooterReadSize));
    }

    ParquetReaderOptions.Builder builder()
    {
        return ParquetReaderOptions.builder(options);
    }

    private ParquetReaderConfig set(ParquetReaderOptions.Builder changed)
    {
        options = changed.build();
        return this;
    }
}
