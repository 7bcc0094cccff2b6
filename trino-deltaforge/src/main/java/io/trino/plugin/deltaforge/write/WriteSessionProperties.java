package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.parquet.ParquetCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.airlift.units.DataSize.Unit.KILOBYTE;
import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMaxDataSize;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMinDataSize;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

public final class WriteSessionProperties
        implements SessionPropertiesProvider
{
    private static final String TARGET_MAX_FILE_SIZE = "target_max_file_size";
    private static final String COMPRESSION_CODEC = "compression_codec";
    private static final String ROW_GROUP_SIZE = "parquet_writer_row_group_size";
    private static final String ROW_GROUP_ROWS = "parquet_writer_row_group_max_row_count";
    private static final String PAGE_ROWS = "parquet_writer_page_value_count";

    private final List<PropertyMetadata<?>> properties;
    private final DataSize defaultFileSize;

    @Inject
    public WriteSessionProperties(WriterConfig config)
    {
        defaultFileSize = config.getTargetMaxFileSize();
        properties = ImmutableList.of(
                dataSizeProperty(TARGET_MAX_FILE_SIZE, "Size that data files aim at, in place of the table's or the catalog's", null, size -> validateMinDataSize(TARGET_MAX_FILE_SIZE, size, DataSize.of(1, KILOBYTE)), false),
                enumProperty(COMPRESSION_CODEC, "Compression of new data files", ParquetCodec.class, config.getCompressionCodec(), false),
                dataSizeProperty(ROW_GROUP_SIZE, "Most memory that the rows of one row group take", config.getRowGroupSize(), size -> validateMaxDataSize(ROW_GROUP_SIZE, size, DataSize.valueOf(WriterConfig.MAX_ROW_GROUP_SIZE)), false),
                positiveProperty(ROW_GROUP_ROWS, "Most rows in a row group", config.getRowGroupRows()),
                positiveProperty(PAGE_ROWS, "Rows in a page of a clustered file", config.getPageRows()));
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return properties;
    }

    WriteOptions options(ConnectorSession session, TableProperties table)
    {
        DataSize fileSize = session.getProperty(TARGET_MAX_FILE_SIZE, DataSize.class);
        return new WriteOptions(
                fileSize != null ? fileSize.toBytes() : table.targetFileSize().orElse(defaultFileSize.toBytes()),
                session.getProperty(COMPRESSION_CODEC, ParquetCodec.class),
                Math.max(1, session.getProperty(ROW_GROUP_SIZE, DataSize.class).toBytes()),
                session.getProperty(ROW_GROUP_ROWS, Integer.class),
                session.getProperty(PAGE_ROWS, Integer.class));
    }

    private static PropertyMetadata<Integer> positiveProperty(String name, String description, int defaultValue)
    {
        return integerProperty(name, description, defaultValue, value -> {
            if (value < 1) {
                throw new TrinoException(INVALID_SESSION_PROPERTY, "%s must be at least 1: %s".formatted(name, value));
            }
        }, false);
    }
}
