package io.trino.plugin.deltaforge.write;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.MinDataSize;
import io.trino.plugin.deltaforge.parquet.ParquetCodec;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

import java.nio.file.Path;

import static io.airlift.units.DataSize.Unit.MEGABYTE;

public class WriterConfig
{
    private DataSize targetMaxFileSize = DataSize.of(128, MEGABYTE);
    private ParquetCodec compressionCodec = ParquetCodec.ZSTD;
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
