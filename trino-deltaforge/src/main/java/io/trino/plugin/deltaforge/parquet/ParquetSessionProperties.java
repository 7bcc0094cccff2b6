package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

public final class ParquetSessionProperties
        implements SessionPropertiesProvider
{
    private static final String IGNORE_STATISTICS = "parquet_ignore_statistics";
    private static final String USE_COLUMN_INDEX = "parquet_use_column_index";
    private static final String MAX_READ_BLOCK_SIZE = "parquet_max_read_block_size";
    private static final String MAX_READ_BLOCK_ROW_COUNT = "parquet_max_read_block_row_count";

    private final List<PropertyMetadata<?>> properties;

    @Inject
    public ParquetSessionProperties(ParquetReaderConfig config)
    {
        properties = ImmutableList.of(
                booleanProperty(IGNORE_STATISTICS, "Skip no Parquet row group or page", config.isIgnoreStatistics(), false),
                booleanProperty(USE_COLUMN_INDEX, "Skip Parquet pages by their column index", config.isUseColumnIndex(), false),
                dataSizeProperty(MAX_READ_BLOCK_SIZE, "Size that a batch of decoded rows aims to stay under", config.getMaxReadBlockSize(), false),
                integerProperty(MAX_READ_BLOCK_ROW_COUNT, "Most rows in a batch of decoded rows", config.getMaxReadBlockRowCount(), ParquetSessionProperties::validateRowCount, false));
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return properties;
    }

    static void apply(ConnectorSession session, ParquetReaderOptions.Builder options)
    {
        options.withIgnoreStatistics(session.getProperty(IGNORE_STATISTICS, Boolean.class))
                .withUseColumnIndex(session.getProperty(USE_COLUMN_INDEX, Boolean.class))
                .withMaxReadBlockSize(session.getProperty(MAX_READ_BLOCK_SIZE, DataSize.class))
                .withMaxReadBlockRowCount(session.getProperty(MAX_READ_BLOCK_ROW_COUNT, Integer.class));
    }

    private static void validateRowCount(int rowCount)
    {
        if (rowCount < 1 || rowCount > ParquetReaderConfig.MAX_BLOCK_ROW_COUNT) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, "%s must be between 1 and %s: %s".formatted(MAX_READ_BLOCK_ROW_COUNT, ParquetReaderConfig.MAX_BLOCK_ROW_COUNT, rowCount));
        }
    }
}
