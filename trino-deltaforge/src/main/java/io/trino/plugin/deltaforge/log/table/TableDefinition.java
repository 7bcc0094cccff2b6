package io.trino.plugin.deltaforge.log.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.plugin.deltaforge.statistics.StatisticsEncoder;
import io.trino.spi.TrinoException;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.deltaforge.log.table.TableProperties.COLUMN_MAPPING_MODE;
import static io.trino.plugin.deltaforge.log.table.TableProperties.STATISTICS_COLUMNS;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * A table without its files. A definition exists only for a table that this connector can read.
 * The {@code with} methods check the change and raise the protocol as far as it needs.
 */
public final class TableDefinition
{
    private final Protocol protocol;
    private final Metadata metadata;
    private final Optional<String> clusteringDomain;
    private final TableProperties properties;
    private final ColumnMappingMode mappingMode;
    private final DeltaStruct schema;
    private final List<DeltaField> partitionColumns;
    private final List<FieldPath> clusteringKeys;

    /**
     * @throws IllegalArgumentException if the actions are malformed
     */
    @JsonCreator
    public TableDefinition(
            @JsonProperty("protocol") Protocol protocol,
            @JsonProperty("metadata") Metadata metadata,
            @JsonProperty("clusteringDomain") Optional<String> clusteringDomain)
    {
        Protocols.checkReadable(protocol);
        this.protocol = protocol;
        this.metadata = requireNonNull(metadata, "metadata is null");
        this.clusteringDomain = requireNonNull(clusteringDomain, "clusteringDomain is null");
        properties = new TableProperties(metadata.configuration());
        mappingMode = supports(TableFeature.COLUMN_MAPPING) ? properties.mappingMode() : ColumnMappingMode.NONE;
        schema = metadata.schemaString().isEmpty() ? new DeltaStruct(List.of()) : SchemaJson.parse(metadata.schemaString(), mappingMode);
        partitionColumns = metadata.partitionColumns().stream()
                .map(name -> schema.field(name).orElseThrow(() -> new IllegalArgumentException("partition column %s is not in the schema".formatted(name))))
                .collect(toImmutableList());
        checkArgument(Set.copyOf(partitionColumns).size() == partitionColumns.size(), "a partition column is listed twice");
        if (supports(TableFeature.TYPE_WIDENING)) {
            Fields.all(schema).forEach(TypeChange::checkReadable);
        }
        clusteringKeys = clusteringDomain.map(domain -> ClusteringKeys.fromDomain(schema, domain)).orElse(List.of());
    }

    public static TableDefinition create(DeltaStruct schema, List<String> partitionColumns, Map<String, String> configuration, Optional<String> comment)
    {
        Metadata blank = new Metadata(randomUUID().toString(), Optional.empty(), comment, Metadata.Format.PARQUET, "", List.of(), configuration, OptionalLong.of(System.currentTimeMillis()));
        return define(Protocols.INITIAL, blank, schema, partitionColumns, Optional.empty());
    }

    /**
     * A definition that owes nothing to existing files.
     */
    static TableDefinition define(Protocol leastProtocol, Metadata metadata, DeltaStruct schema, List<String> partitionColumns, Optional<String> clusteringDomain)
    {
        TableProperties properties = new TableProperties(metadata.configuration());
        properties.validate();
        Map<String, String> complete = new LinkedHashMap<>(metadata.configuration());
        if (properties.isTrue(TableProperties.ROW_TRACKING)) {
            complete.putIfAbsent(TableProperties.ROW_ID_COLUMN, "_row-id-col-" + randomUUID());
            complete.putIfAbsent(TableProperties.ROW_COMMIT_VERSION_COLUMN, "_row-commit-version-col-" + randomUUID());
        }
        return raised(leastProtocol, SchemaRules.store(metadata.withConfiguration(complete), schema, partitionColumns, _ -> newPhysicalName()), clusteringDomain, _ -> false);
    }

    @JsonProperty("protocol")
    public Protocol protocol()
    {
        return protocol;
    }

    @JsonProperty("metadata")
    public Metadata metadata()
    {
        return metadata;
    }

    /**
     * The configuration of the domain {@value ClusteringKeys#DOMAIN}. It stays, with an empty list, when the keys are removed.
     */
    @JsonProperty("clusteringDomain")
    public Optional<String> clusteringDomain()
    {
        return clusteringDomain;
    }

    public TableProperties properties()
    {
        return properties;
    }

    public ColumnMappingMode mappingMode()
    {
        return mappingMode;
    }

    public DeltaStruct schema()
    {
        return schema;
    }

    public List<DeltaField> partitionColumns()
    {
        return partitionColumns;
    }

    /**
     * The columns that data files hold.
     */
    public DeltaStruct dataColumns()
    {
        return partitionColumns.isEmpty() ? schema : new DeltaStruct(schema.fields().stream().filter(column -> !partitionColumns.contains(column)).toList());
    }

    public List<FieldPath> clusteringKeys()
    {
        return clusteringKeys;
    }

    /**
     * The leaves that get statistics in the log. The clustering keys are always among them.
     */
    public List<FieldPath> statisticsColumns()
    {
        return ImmutableSet.<FieldPath>builder().addAll(StatisticsColumns.configured(this)).addAll(clusteringKeys).build().asList();
    }

    public StatisticsEncoder statisticsEncoder()
    {
        return new StatisticsEncoder(statisticsColumns(), clusteringKeys, properties.stringPrefixLength());
    }

    /**
     * Whether the protocol lists or implies the feature.
     */
    public boolean supports(TableFeature feature)
    {
        return Protocols.supports(protocol, feature);
    }

    /**
     * Whether the feature is supported, and also turned on by the properties or the schema.
     */
    public boolean uses(TableFeature feature)
    {
        return supports(feature) && feature.isUsedBy(this);
    }

    /**
     * Refuses, by name, a feature that such a write could not honour. Call it before writing any file.
     */
    public void checkWritable(WriteKind kind)
    {
        Protocols.checkWritable(this, kind);
        if (kind == WriteKind.APPEND || kind == WriteKind.UPDATE) {
            rules().checkEvaluable();
        }
    }

    public TableRules rules()
    {
        return new TableRules(schema, metadata.configuration());
    }

    /**
     * @param count as for {@link TableRules#withIdentityValuesUsed}
     */
    public TableDefinition withIdentityValuesUsed(long count)
    {
        return count == 0 ? this : new TableDefinition(protocol, metadata.withSchema(SchemaJson.format(rules().withIdentityValuesUsed(count)), metadata.partitionColumns()), clusteringDomain);
    }

    public TableDefinition withComment(Optional<String> comment)
    {
        return changed(metadata.withDescription(comment), clusteringDomain);
    }

    /**
     * Sets some properties and keeps the others.
     */
    public TableDefinition withConfiguration(Map<String, String> changes)
    {
        Map<String, String> configuration = new LinkedHashMap<>(metadata.configuration());
        configuration.putAll(changes);
        return reconfigured(configuration).coveringKeys();
    }

    public TableDefinition withoutProperty(String key)
    {
        Map<String, String> configuration = new LinkedHashMap<>(metadata.configuration());
        configuration.remove(key);
        return reconfigured(configuration).coveringKeys();
    }

    /**
     * A field is the same as before if it has the same physical name. Keys, partition columns and statistics follow a rename.
     */
    public TableDefinition withSchema(DeltaStruct requested)
    {
        // A new field must not pass for an old one whose physical name it happens to have as its name
        DeltaStruct newSchema = mappingMode == ColumnMappingMode.NONE
                ? requested
                : Fields.transform(requested, field -> field.id().isPresent() ? field : new DeltaField(field.name(), field.type(), field.nullable(), newPhysicalName(), field.id(), field.metadata()));
        rules().checkSurvives(newSchema);
        clusteringKeys.forEach(key -> find(newSchema, key, "a clustering key. Take it out of clustered_by first."));
        List<String> partitionNames = partitionColumns.stream()
                .map(column -> find(newSchema, FieldPath.of(column), "a partition column. Create the table anew without it.").column().name())
                .toList();
        Map<String, String> configuration = new LinkedHashMap<>(metadata.configuration());
        StatisticsColumns.following(this, newSchema).ifPresent(columns -> configuration.put(STATISTICS_COLUMNS, columns));
        if (mappingMode == ColumnMappingMode.NONE && properties.requestsColumnMapping()) {
            configuration.remove(COLUMN_MAPPING_MODE);
        }
        return changed(SchemaRules.store(metadata.withConfiguration(configuration), newSchema, partitionNames, DeltaField::physicalName), clusteringDomain).coveringKeys();
    }

    /**
     * Replaces the keys whole. Names are as {@link FieldNames} reads them, and an empty list stops clustering.
     */
    public TableDefinition withClusteringKeys(List<String> names)
    {
        if (!names.isEmpty() && !partitionColumns.isEmpty()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot cluster a partitioned table: clustering replaces partitioning. Rewrite it with CREATE OR REPLACE TABLE ... WITH (clustered_by = ...) AS SELECT, without partitioned_by.");
        }
        List<FieldPath> keys = ClusteringKeys.resolve(schema, names);
        if (keys.isEmpty() && clusteringDomain.isEmpty()) {
            return this;
        }
        return changed(metadata, Optional.of(ClusteringKeys.toDomain(keys))).coveringKeys();
    }

    private TableDefinition reconfigured(Map<String, String> configuration)
    {
        TableProperties newProperties = new TableProperties(configuration);
        newProperties.validate();
        if (newProperties.isTrue(TableProperties.ROW_TRACKING) && !properties.isTrue(TableProperties.ROW_TRACKING)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot turn on row tracking for an existing table: its files have no row ids. Copy the table, or use Delta Spark for this.");
        }
        ColumnMappingMode newMode = newProperties.mappingMode();
        Metadata newMetadata = metadata.withConfiguration(configuration);
        boolean sameMode = newMode == properties.mappingMode();
        if (!sameMode && (mappingMode != ColumnMappingMode.NONE || newMode == ColumnMappingMode.ID)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot change column mapping from %s to %s: existing files could not be read. Only NONE to NAME works in place; otherwise copy the table.".formatted(mappingMode, newMode));
        }
        if (!sameMode || newProperties.changeDataFeedEnabled() != properties.changeDataFeedEnabled()) {
            // Existing files hold the logical names
            newMetadata = SchemaRules.store(newMetadata, schema, metadata.partitionColumns(), DeltaField::name);
        }
        return changed(newMetadata, clusteringDomain);
    }

    /**
     * Other engines refuse keys that get no statistics.
     */
    private TableDefinition coveringKeys()
    {
        return StatisticsColumns.covering(this, clusteringKeys)
                .map(columns -> withConfiguration(Map.of(STATISTICS_COLUMNS, columns)))
                .orElse(this);
    }

    private TableDefinition changed(Metadata newMetadata, Optional<String> newClusteringDomain)
    {
        checkWritable(WriteKind.METADATA);
        return raised(protocol, newMetadata, newClusteringDomain, feature -> feature.isUsedBy(this));
    }

    private static TableDefinition raised(Protocol protocol, Metadata metadata, Optional<String> clusteringDomain, Predicate<TableFeature> usedBefore)
    {
        TableDefinition draft = new TableDefinition(protocol, metadata, clusteringDomain);
        TableDefinition definition = new TableDefinition(Protocols.neededBy(draft, usedBefore), metadata, clusteringDomain);
        definition.checkWritable(WriteKind.METADATA);
        return definition;
    }

    private static FieldPath find(DeltaStruct newSchema, FieldPath path, String role)
    {
        return newSchema.resolvePhysical(path.physicalNames())
                .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot drop %s: it is %s".formatted(FieldNames.format(path), role)));
    }

    private static String newPhysicalName()
    {
        return "col-" + randomUUID();
    }

    @Override
    public boolean equals(Object other)
    {
        return other instanceof TableDefinition that && protocol.equals(that.protocol) && metadata.equals(that.metadata) && clusteringDomain.equals(that.clusteringDomain);
    }

    @Override
    public int hashCode()
    {
        return Objects.hash(protocol, metadata, clusteringDomain);
    }

    @Override
    public String toString()
    {
        return metadata.id();
    }
}
