package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The table properties of SQL, and the entries of the log that they stand for.
 */
public final class SqlProperties
{
    static final String CLUSTERED_BY = "clustered_by";
    static final String PARTITIONED_BY = "partitioned_by";
    static final String LOCATION = "location";
    private static final String CHECKPOINT_INTERVAL = "checkpoint_interval";
    private static final String COLUMN_MAPPING_MODE = "column_mapping_mode";
    private static final String DELETION_VECTORS_ENABLED = "deletion_vectors_enabled";
    private static final String CHANGE_DATA_FEED_ENABLED = "change_data_feed_enabled";

    private static final Map<String, String> CONFIGURATION_KEYS = ImmutableMap.of(
            CHECKPOINT_INTERVAL, TableProperties.CHECKPOINT_INTERVAL,
            COLUMN_MAPPING_MODE, TableProperties.COLUMN_MAPPING_MODE,
            DELETION_VECTORS_ENABLED, TableProperties.DELETION_VECTORS,
            CHANGE_DATA_FEED_ENABLED, TableProperties.CHANGE_DATA_FEED);

    public static final List<PropertyMetadata<?>> TABLE_PROPERTIES = ImmutableList.of(
            namesProperty(CLUSTERED_BY, "Columns or struct fields by which rows are clustered"),
            namesProperty(PARTITIONED_BY, "Partition columns"),
            stringProperty(LOCATION, "Directory of the table", null, false),
            longProperty(CHECKPOINT_INTERVAL, "Commits between checkpoints", null, SqlProperties::checkInterval, false),
            enumProperty(COLUMN_MAPPING_MODE, "How columns are found in data files", ColumnMappingMode.class, null, false),
            booleanProperty(DELETION_VECTORS_ENABLED, "Mark deleted rows instead of rewriting their files", null, false),
            booleanProperty(CHANGE_DATA_FEED_ENABLED, "Record the rows that each commit changes", null, false));

    private SqlProperties() {}

    static List<String> names(Object value)
    {
        return value == null ? ImmutableList.of() : ((List<?>) value).stream().map(String.class::cast).collect(toImmutableList());
    }

    /**
     * The entries of the log's configuration for those of the properties that live there.
     */
    static Map<String, String> configuration(Map<String, Object> properties)
    {
        return CONFIGURATION_KEYS.entrySet().stream()
                .filter(entry -> properties.get(entry.getKey()) != null)
                .collect(toImmutableMap(Map.Entry::getValue, entry -> properties.get(entry.getKey()).toString().toLowerCase(ENGLISH)));
    }

    /**
     * @param value empty for DEFAULT
     */
    static TableDefinition change(TableDefinition table, String property, Optional<Object> value)
    {
        if (property.equals(CLUSTERED_BY)) {
            return table.withClusteringKeys(names(value.orElse(null)));
        }
        if (!CONFIGURATION_KEYS.containsKey(property)) {
            throw new TrinoException(NOT_SUPPORTED, "The property %s cannot be changed. Copy the table with CREATE TABLE ... WITH (...) AS SELECT.".formatted(property));
        }
        return value.map(newValue -> table.withConfiguration(configuration(ImmutableMap.of(property, newValue))))
                .orElseGet(() -> table.withoutProperty(CONFIGURATION_KEYS.get(property)));
    }

    static Map<String, Object> describe(Snapshot snapshot)
    {
        TableDefinition table = snapshot.definition();
        ImmutableMap.Builder<String, Object> properties = ImmutableMap.<String, Object>builder().put(LOCATION, snapshot.location().toString());
        lowerCase(table.clusteringKeys().stream().map(FieldNames::format)).ifPresent(names -> properties.put(CLUSTERED_BY, names));
        lowerCase(table.partitionColumns().stream().map(DeltaField::name)).ifPresent(names -> properties.put(PARTITIONED_BY, names));
        if (table.mappingMode() != ColumnMappingMode.NONE) {
            properties.put(COLUMN_MAPPING_MODE, table.mappingMode());
        }
        configured(table, CHECKPOINT_INTERVAL).map(Longs::tryParse).ifPresent(interval -> properties.put(CHECKPOINT_INTERVAL, interval));
        for (String property : List.of(DELETION_VECTORS_ENABLED, CHANGE_DATA_FEED_ENABLED)) {
            configured(table, property).ifPresent(enabled -> properties.put(property, Boolean.parseBoolean(enabled)));
        }
        return properties.buildOrThrow();
    }

    private static Optional<String> configured(TableDefinition table, String property)
    {
        return Optional.ofNullable(table.metadata().configuration().get(CONFIGURATION_KEYS.get(property)));
    }

    private static Optional<List<String>> lowerCase(Stream<String> names)
    {
        return Optional.of(names.map(name -> name.toLowerCase(ENGLISH)).toList()).filter(list -> !list.isEmpty());
    }

    private static PropertyMetadata<?> namesProperty(String name, String description)
    {
        return new PropertyMetadata<>(name, description, new ArrayType(VARCHAR), List.class, null, false, value -> {
            if (((List<?>) value).stream().anyMatch(Objects::isNull)) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must list column names, not NULL".formatted(name));
            }
            return names(value);
        }, value -> value);
    }

    private static void checkInterval(long interval)
    {
        if (interval < 1 || interval > Integer.MAX_VALUE) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must be between 1 and %s".formatted(CHECKPOINT_INTERVAL, Integer.MAX_VALUE));
        }
    }
}
