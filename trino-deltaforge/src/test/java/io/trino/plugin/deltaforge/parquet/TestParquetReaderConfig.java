package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableMap;
import io.airlift.configuration.ConfigurationFactory;
import io.trino.parquet.ParquetReaderOptions;
import org.junit.jupiter.api.Test;

import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

final class TestParquetReaderConfig
{
    @Test
    void testPropertiesReachTheReader()
    {
        Map<String, String> properties = ImmutableMap.of(
                "parquet.ignore-statistics", "true",
                "parquet.use-column-index", "false",
                "parquet.max-read-block-size", "1MB",
                "parquet.max-read-block-row-count", "500",
                "parquet.max-merge-distance", "2MB",
                "parquet.max-buffer-size", "3MB",
                "parquet.max-footer-read-size", "4MB");
        ParquetReaderOptions options = new ConfigurationFactory(properties).build(ParquetReaderConfig.class).builder().build();
        assertThat(options.isIgnoreStatistics()).isTrue();
        assertThat(options.isUseColumnIndex()).isFalse();
        assertThat(options.getMaxReadBlockSize()).hasToString("1MB");
        assertThat(options.getMaxReadBlockRowCount()).isEqualTo(500);
        assertThat(options.getMaxMergeDistance()).hasToString("2MB");
        assertThat(options.getMaxBufferSize()).hasToString("3MB");
        assertThat(options.getMaxFooterReadSize()).hasToString("4MB");
    }
}
