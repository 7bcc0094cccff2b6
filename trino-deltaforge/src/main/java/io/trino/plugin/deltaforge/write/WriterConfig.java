package io.trino.plugin.deltaforge.write;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.DataSize;
import io.airlift.units.MaxDataSize;
import io.airlift.units.MinDataSize;
import io.trino.plugin.deltaforge.parquet.ParquetCodec;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

import java.nio.file.Path;

import static io.airlift.units.DataSize.Unit.MEGABYTE;

public class WriterConfig
{
    static final String MAX_ROW_GROUP_SIZE = "512MB";

    private DataSize targetMaxFileSize = DataSize.of(128, MEGABYTE);
    private ParquetCodec compressionCodec = ParquetCodec.ZSTD;
    private DataSize rowGroupSize = DataSize.of(32, MEGABYTE);
    private int rowGroupRows = 160_000;
    private int pageRows = 4096;
    // Inside the 30% of the heap that Trino keeps clear of queries
    private DataSize maxMemory = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 4);
    private Path spillPath = Path.of(System.getProperty("java.io.tmpdir"));
    private int threads = Runtime.getRuntime().availableProcessors();

    @NotNull
    @MinDataSize("1kB")
    public DataSize getTargetMaxFileSize()
    {
        return targetMaxFileSize;
    }

    @Config("delta.target-max-file-size")
    @ConfigDescription("Size that data files aim at")
    public WriterConfig setTargetMaxFileSize(DataSize targetMaxFileSize)
    {
        this.targetMaxFileSize = targetMaxFileSize;
        return this;
    }

    @NotNull
    public ParquetCodec getCompressionCodec()
    {
        return compressionCodec;
    }

    @Config("delta.compression-codec")
    @ConfigDescription("Compression of new data files")
    public WriterConfig setCompressionCodec(ParquetCodec compressionCodec)
    {
        this.compressionCodec = compressionCodec;
        return this;
    }

    @NotNull
    @MaxDataSize(MAX_ROW_GROUP_SIZE)
    public DataSize getRowGroupSize()
    {
        return rowGroupSize;
    }

    @Config("parquet.writer.row-group-size")
    @LegacyConfig("parquet.writer.block-size")
    @ConfigDescription("Most memory that the rows of one row group take")
    public WriterConfig setRowGroupSize(DataSize rowGroupSize)
    {
        this.rowGroupSize = rowGroupSize;
        return this;
    }

    @Min(1)
    public int getRowGroupRows()
    {
        return rowGroupRows;
    }

    @Config("parquet.writer.row-group-max-row-count")
    @ConfigDescription("Most rows in a row group")
    public WriterConfig setRowGroupRows(int rowGroupRows)
    {
        this.rowGroupRows = rowGroupRows;
        return this;
    }

    @Min(1)
    public int getPageRows()
    {
        return pageRows;
    }

    @Config("parquet.writer.page-value-count")
    @ConfigDescription("Rows in a page of a clustered file")
    public WriterConfig setPageRows(int pageRows)
    {
        this.pageRows = pageRows;
        return this;
    }

    @NotNull
    public DataSize getMaxMemory()
    {
        return maxMemory;
    }

    @Config("deltaforge.writer.max-memory")
    @ConfigDescription("Memory for the rows that all writes on a node hold; they spill past it")
    public WriterConfig setMaxMemory(DataSize maxMemory)
    {
        this.maxMemory = maxMemory;
        return this;
    }

    @NotNull
    public Path getSpillPath()
    {
        return spillPath;
    }

    @Config("deltaforge.writer.spill-path")
    @ConfigDescription("Local directory for spilled rows")
    public WriterConfig setSpillPath(Path spillPath)
    {
        this.spillPath = spillPath;
        return this;
    }

    @Min(1)
    public int getThreads()
    {
        return threads;
    }

    @Config("deltaforge.writer.threads")
    @ConfigDescription("Threads that order and encode rows on a node")
    public WriterConfig setThreads(int threads)
    {
        this.threads = threads;
        return this;
    }
}
