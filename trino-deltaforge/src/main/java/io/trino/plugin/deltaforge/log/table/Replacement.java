package io.trino.plugin.deltaforge.log.table;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * What a table keeps when CREATE OR REPLACE gives it a new definition.
 */
public final class Replacement
{
    // These describe the versions before, which stay in the log
    private static final List<String> KEPT_PROPERTIES = List.of(
            TableProperties.IN_COMMIT_TIMESTAMPS,
            TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_TIME,
            TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_VERSION,
            TableProperties.CHECKPOINT_PROTECTION_VERSION,
            TableProperties.MAX_COLUMN_ID);

    private Replacement() {}

    /**
     * As {@link TableDefinition#create}, but with the identity and the protocol of the old table.
     */
    public static TableDefinition of(TableDefinition old, DeltaStruct schema, List<String> partitionColumns, Map<String, String> configuration, Optional<String> comment)
    {
        old.checkWritable(WriteKind.DELETE);
        if (!partitionColumns.isEmpty() && old.supports(TableFeature.CLUSTERING)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot replace a table that has been clustered with a partitioned one: Delta cannot take clustering out of its protocol. Create the table under another name.");
        }
        Map<String, String> complete = new LinkedHashMap<>(Maps.filterKeys(old.metadata().configuration(), KEPT_PROPERTIES::contains));
        complete.putAll(configuration);
        Metadata metadata = old.metadata().withConfiguration(complete).withDescription(comment);
        TableDefinition table = TableDefinition.define(old.protocol(), metadata, schema, partitionColumns, old.clusteringDomain().map(_ -> ClusteringKeys.toDomain(List.of())));
        if (table.properties().isTrue(TableProperties.APPEND_ONLY)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot replace a table with an append-only one: the commit removes the old rows. Set append_only afterwards.");
        }
        if (table.properties().changeDataFeedEnabled() && !storage(table).equals(storage(old))) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot replace the table with the change data feed on: the feed could not show the old rows under the new columns. Set change_data_feed_enabled afterwards.");
        }
        return table;
    }

    private static Storage storage(TableDefinition table)
    {
        return new Storage(
                storedType(table.schema()),
                Fields.all(table.schema()).map(DeltaField::physicalName).toList(),
                table.partitionColumns().stream().map(DeltaField::name).toList());
    }

    /**
     * All that decides how a file is read.
     */
    private record Storage(Type type, List<String> physicalNames, List<String> partitionColumns) {}
}
