package io.trino.plugin.deltaforge.parquet;

import org.apache.parquet.format.CompressionCodec;

public enum ParquetCodec
{
    NONE(CompressionCodec.UNCOMPRESSED),
    SNAPPY(CompressionCodec.SNAPPY),
    GZIP(CompressionCodec.GZIP),
    ZSTD(CompressionCodec.ZSTD);

    private final CompressionCodec format;

    ParquetCodec(CompressionCodec format)
    {
        this.format = format;
    }

    CompressionCodec format()
    {
        return format;
    }
}
