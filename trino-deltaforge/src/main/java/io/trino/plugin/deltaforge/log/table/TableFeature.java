package io.trino.plugin.deltaforge.log.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static io.trino.plugin.deltaforge.log.table.TableFeature.Scope.READERS;
import static io.trino.plugin.deltaforge.log.table.TableFeature.Scope.WRITERS;
import static io.trino.plugin.deltaforge.log.table.WriteKind.APPEND;
import static io.trino.plugin.deltaforge.log.table.WriteKind.DELETE;
import static io.trino.plugin.deltaforge.log.table.WriteKind.METADATA;
import static io.trino.plugin.deltaforge.log.table.WriteKind.REWRITE;
import static io.trino.plugin.deltaforge.log.table.WriteKind.UPDATE;

/**
 * Every protocol feature that this connector knows. One that is not here is refused by name.
 * <p>
 * A row gives the names in the log, who must understand the feature, the first writer version that implies
 * it, when a table uses it, and the writes that are refused while it does.
 */
public enum TableFeature
{
    APPEND_ONLY("appendOnly", WRITERS, 2, enabled(TableProperties.APPEND_ONLY), DELETE, UPDATE),
    INVARIANTS("invariants", WRITERS, 2, fieldMetadata(TableRules.INVARIANT).or(table -> !Fields.all(table.schema()).allMatch(DeltaField::nullable))),
    CHECK_CONSTRAINTS("checkConstraints", WRITERS, 3, property(TableRules.CONSTRAINT_PREFIX)),
    CHANGE_DATA_FEED("changeDataFeed", WRITERS, 4, table -> table.properties().changeDataFeedEnabled()),
    GENERATED_COLUMNS("generatedColumns", WRITERS, 4, fieldMetadata(TableRules.GENERATION_EXPRESSION)),
    COLUMN_MAPPING("columnMapping", READERS, 5, table -> table.properties().requestsColumnMapping()),
    IDENTITY_COLUMNS("identityColumns", WRITERS, 6, fieldMetadata("delta.identity.")),
    COLUMN_DEFAULTS("allowColumnDefaults", WRITERS, 7, fieldMetadata(ColumnDefaults.KEY)),
    DELETION_VECTORS("deletionVectors", READERS, 7, enabled(TableProperties.DELETION_VECTORS)),
    DOMAIN_METADATA("domainMetadata", WRITERS, 7, table -> table.clusteringDomain().isPresent() || table.properties().isTrue(TableProperties.ROW_TRACKING)),
    CLUSTERING("clustering", WRITERS, 7, table -> table.clusteringDomain().isPresent()),
    ROW_TRACKING("rowTracking", WRITERS, 7, enabled(TableProperties.ROW_TRACKING)),
    IN_COMMIT_TIMESTAMP("inCommitTimestamp", WRITERS, 7, enabled(TableProperties.IN_COMMIT_TIMESTAMPS)),
    TIMESTAMP_NTZ("timestampNtz", READERS, 7, table -> table.schema().contains(DeltaPrimitive.TIMESTAMP_NTZ)),
    VARIANT_TYPE("variantType variantType-preview", READERS, 7, table -> table.schema().contains(DeltaPrimitive.VARIANT)),
    VARIANT_SHREDDING("variantShredding variantShredding-preview", READERS, 7, enabled("delta.enableVariantShredding")),
    TYPE_WIDENING("typeWidening typeWidening-preview", READERS, 7, enabled(TableProperties.TYPE_WIDENING)),
    V2_CHECKPOINT("v2Checkpoint", READERS, 7, table -> "v2".equalsIgnoreCase(table.properties().values().get("delta.checkpointPolicy"))),
    VACUUM_PROTOCOL_CHECK("vacuumProtocolCheck", READERS, 7, _ -> true),
    CHECKPOINT_PROTECTION("checkpointProtection", WRITERS, 7, _ -> true),
    COLLATIONS("collations collations-preview", WRITERS, 7, fieldMetadata(TableRules.COLLATIONS)),
    MATERIALIZE_PARTITION_COLUMNS("materializePartitionColumns", WRITERS, 7, table -> !table.partitionColumns().isEmpty(), APPEND, DELETE, UPDATE, REWRITE),
    ICEBERG_COMPAT_V1("icebergCompatV1", WRITERS, 7, enabled("delta.enableIcebergCompatV1"), APPEND, DELETE, UPDATE, REWRITE, METADATA),
    ICEBERG_COMPAT_V2("icebergCompatV2", WRITERS, 7, enabled("delta.enableIcebergCompatV2"), APPEND, DELETE, UPDATE, REWRITE, METADATA),
    ICEBERG_COMPAT_V3("icebergCompatV3", WRITERS, 7, enabled("delta.enableIcebergCompatV3"), APPEND, DELETE, UPDATE, REWRITE, METADATA),
    COORDINATED_COMMITS("coordinatedCommits-preview", WRITERS, 7, property("delta.coordinatedCommits.commitCoordinator-preview"), APPEND, DELETE, UPDATE, REWRITE, METADATA);

    enum Scope
    {
        READERS,
        WRITERS,
    }

    private final List<String> logNames;
    private final Scope scope;
    private final int writerVersion;
    private final Predicate<TableDefinition> used;
    private final Set<WriteKind> refused;

    TableFeature(String logNames, Scope scope, int writerVersion, Predicate<TableDefinition> used, WriteKind... refused)
    {
        this.logNames = ImmutableList.copyOf(logNames.split(" "));
        this.scope = scope;
        this.writerVersion = writerVersion;
        this.used = used;
        this.refused = ImmutableSet.copyOf(refused);
    }

    static Optional<TableFeature> named(String logName)
    {
        return Arrays.stream(values()).filter(feature -> feature.logNames.contains(logName)).findFirst();
    }

    public String logName()
    {
        return logNames.getFirst();
    }

    boolean concernsReaders()
    {
        return scope == READERS;
    }

    int writerVersion()
    {
        return writerVersion;
    }

    boolean isUsedBy(TableDefinition table)
    {
        return used.test(table);
    }

    /**
     * Whether a table that starts to use the feature must add it. The others apply only once a protocol lists them.
     */
    boolean followsUse()
    {
        return this != VACUUM_PROTOCOL_CHECK && this != CHECKPOINT_PROTECTION && this != MATERIALIZE_PARTITION_COLUMNS;
    }

    /**
     * Whether the feature only names what the columns and constraints are anyway, so that listing it changes nothing.
     */
    boolean describesColumns()
    {
        return switch (this) {
            case INVARIANTS, CHECK_CONSTRAINTS, GENERATED_COLUMNS, IDENTITY_COLUMNS, COLUMN_DEFAULTS, TIMESTAMP_NTZ, VARIANT_TYPE, COLLATIONS -> true;
            default -> false;
        };
    }

    boolean refuses(WriteKind kind)
    {
        return refused.contains(kind);
    }

    private static Predicate<TableDefinition> enabled(String key)
    {
        return table -> table.properties().isTrue(key);
    }

    private static Predicate<TableDefinition> property(String prefix)
    {
        return table -> table.properties().values().keySet().stream().anyMatch(key -> key.regionMatches(true, 0, prefix, 0, prefix.length()));
    }

    private static Predicate<TableDefinition> fieldMetadata(String prefix)
    {
        return table -> Fields.all(table.schema()).flatMap(field -> field.metadata().keySet().stream()).anyMatch(key -> key.startsWith(prefix));
    }
}
