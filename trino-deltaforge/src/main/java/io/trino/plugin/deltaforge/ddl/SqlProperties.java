package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.StatisticsColumns;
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
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.deltaforge.ddl.LogProperty.duration;
import static io.trino.plugin.deltaforge.ddl.LogProperty.fileSize;
import static io.trino.plugin.deltaforge.ddl.LogProperty.flag;
import static io.trino.plugin.deltaforge.ddl.LogProperty.mappingMode;
import static io.trino.plugin.deltaforge.ddl.LogProperty.number;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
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
    private static final String STATISTICS_COLUMNS = "statistics_columns";
    private static final String COLUMN_MAPPING_MODE = "column_mapping_mode";
    private static final String DELETION_VECTORS_ENABLED = "deletion_vectors_enabled";
    private static final String TYPE_WIDENING_ENABLED = "type_widening_enabled";

    private static final List<LogProperty<?>> IN_CONFIGURATION = ImmutableList.of(
            mappingMode(COLUMN_MAPPING_MODE, "How columns are found in data files"),
            flag(DELETION_VECTORS_ENABLED, TableProperties.DELETION_VECTORS, "Mark deleted rows instead of rewriting their files"),
            flag(TYPE_WIDENING_ENABLED, TableProperties.TYPE_WIDENING, "Let SET DATA TYPE widen columns"),
            flag("change_data_feed_enabled", TableProperties.CHANGE_DATA_FEED, "Record the rows that each commit changes"),
            flag("row_tracking_enabled", TableProperties.ROW_TRACKING, "Give each row an id that updates and rewrites keep"),
            flag("in_commit_timestamps_enabled", TableProperties.IN_COMMIT_TIMESTAMPS, "Keep the time of each commit in the commit itself"),
            flag("append_only", TableProperties.APPEND_ONLY, "Refuse to delete or change rows"),
            flag("auto_optimize", TableProperties.AUTO_OPTIMIZE, "Optimize in the background when that pays"),
            flag("auto_cluster", TableProperties.AUTO_CLUSTER, "Choose the clustering keys from the queries, and optimize in the background"),
            number("checkpoint_interval", TableProperties.CHECKPOINT_INTERVAL, "Commits between checkpoints", 1),
            number("statistics_column_count", TableProperties.INDEXED_COLUMN_COUNT, "How many leading columns get statistics in the log; -1 for all", -1),
            duration("log_retention", TableProperties.LOG_RETENTION, "How long commits are kept", TableProperties::logRetention),
            duration("deleted_file_retention", TableProperties.DELETED_FILE_RETENTION, "How long vacuum keeps removed files", TableProperties::deletedFileRetention),
            fileSize("target_max_file_size", "Size that data files aim at"));

    private SqlProperties() {}

    public static List<PropertyMetadata<?>> tableProperties(TableDefaultsConfig config)
    {
        // A default that is Delta's own is left out of the log
        Map<String, Object> defaults = Maps.filterValues(
                ImmutableMap.of(COLUMN_MAPPING_MODE, config.getColumnMappingMode(), DELETION_VECTORS_ENABLED, config.isDeletionVectorsEnabled(), TYPE_WIDENING_ENABLED, config.isTypeWideningEnabled()),
                value -> !Set.of(ColumnMappingMode.NONE, false).contains(value));
        ImmutableList.Builder<PropertyMetadata<?>> properties = ImmutableList.<PropertyMetadata<?>>builder()
                .add(namesProperty(CLUSTERED_BY, "Columns or struct fields by which rows are clustered"))
                .add(namesProperty(PARTITIONED_BY, "Partition columns"))
                .add(namesProperty(STATISTICS_COLUMNS, "Columns or struct fields that get statistics in the log"))
                .add(stringProperty(LOCATION, "Directory of the table", null, false));
        IN_CONFIGURATION.forEach(property -> properties.add(property.withDefault(Optional.ofNullable(defaults.get(property.name())))));
        return properties.build();
    }

    public static List<String> names(Object value)
    {
        return value == null ? ImmutableList.of() : ((List<?>) value).stream().map(String.class::cast).collect(toImmutableList());
    }

    /**
     * The entries of the log's configuration for those of the properties that need no schema.
     */
    static Map<String, String> configuration(Map<String, Object> properties)
    {
        return IN_CONFIGURATION.stream()
                .filter(property -> properties.get(property.name()) != null)
                .collect(toImmutableMap(LogProperty::key, property -> property.encode(properties.get(property.name()))));
    }

    /**
     * Gives a new table the properties that name its columns.
     */
    static TableDefinition withColumnLists(TableDefinition table, Map<String, Object> properties)
    {
        Map<String, Optional<Object>> lists = Stream.of(CLUSTERED_BY, STATISTICS_COLUMNS)
                .filter(name -> properties.get(name) != null)
                .collect(toImmutableMap(name -> name, name -> Optional.of(properties.get(name))));
        return change(table, lists);
    }

    /**
     * @param properties a value is empty for DEFAULT
     */
    static TableDefinition change(TableDefinition table, Map<String, Optional<Object>> properties)
    {
        for (String fixed : List.of(PARTITIONED_BY, LOCATION)) {
            if (properties.containsKey(fixed)) {
                throw new TrinoException(NOT_SUPPORTED, "The property %s cannot be changed. Copy the rows with CREATE [OR REPLACE] TABLE ... WITH (...) AS SELECT.".formatted(fixed));
            }
        }
        // The keys come first, so that the statistics are not made to cover the old ones
        TableDefinition changed = properties.containsKey(CLUSTERED_BY) ? table.withClusteringKeys(names(properties.get(CLUSTERED_BY).orElse(null))) : table;
        for (LogProperty<?> property : IN_CONFIGURATION) {
            if (properties.containsKey(property.name())) {
                changed = withEntry(changed, property.key(), properties.get(property.name()).map(property::encode));
            }
        }
        if (properties.containsKey(STATISTICS_COLUMNS)) {
            changed = withEntry(changed, TableProperties.STATISTICS_COLUMNS, properties.get(STATISTICS_COLUMNS).map(value -> StatisticsColumns.toProperty(table, names(value))));
        }
        return changed;
    }

    static Map<String, Object> describe(Snapshot snapshot)
    {
        TableDefinition table = snapshot.definition();
        ImmutableMap.Builder<String, Object> properties = ImmutableMap.<String, Object>builder().put(LOCATION, snapshot.location().toString());
        lowerCase(table.clusteringKeys().stream().map(FieldNames::format)).ifPresent(names -> properties.put(CLUSTERED_BY, names));
        lowerCase(table.partitionColumns().stream().map(DeltaField::name)).ifPresent(names -> properties.put(PARTITIONED_BY, names));
        lowerCase(StatisticsColumns.listed(table).stream().flatMap(List::stream).map(FieldNames::format)).ifPresent(names -> properties.put(STATISTICS_COLUMNS, names));
        IN_CONFIGURATION.forEach(property -> property.read(table).ifPresent(value -> properties.put(property.name(), value)));
        return properties.buildOrThrow();
    }

    public static PropertyMetadata<?> namesProperty(String name, String description)
    {
        return new PropertyMetadata<>(name, description, new ArrayType(VARCHAR), List.class, null, false, value -> {
            if (((List<?>) value).stream().anyMatch(Objects::isNull)) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must list column names, not NULL".formatted(name));
            }
            return names(value);
        }, value -> value);
    }

    private static TableDefinition withEntry(TableDefinition table, String key, Optional<String> text)
    {
        return text.map(value -> table.withConfiguration(ImmutableMap.of(key, value))).orElseGet(() -> table.withoutProperty(key));
    }

    private static Optional<List<String>> lowerCase(Stream<String> names)
    {
        return Optional.of(names.map(name -> name.toLowerCase(ENGLISH)).toList()).filter(list -> !list.isEmpty());
    }
}
