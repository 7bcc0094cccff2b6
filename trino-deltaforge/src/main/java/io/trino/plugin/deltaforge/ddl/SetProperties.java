package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;

import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.Maps.filterEntries;
import static java.util.stream.Collectors.joining;

/**
 * ALTER TABLE ... SET PROPERTIES: one commit that changes no data.
 */
public final class SetProperties
{
    public static final String CLUSTER_BY = "CLUSTER BY";

    private SetProperties() {}

    public static void run(Snapshot snapshot, Map<String, Optional<Object>> properties)
    {
        TableDefinition before = snapshot.definition();
        TableDefinition after = SqlProperties.change(before, properties);
        AlterTable alter = new AlterTable(snapshot);
        if (before.clusteringKeys().equals(after.clusteringKeys())) {
            Map<String, String> changed = filterEntries(after.metadata().configuration(), entry -> !before.metadata().configuration().entrySet().contains(entry));
            alter.commit(after, "SET TBLPROPERTIES", ImmutableMap.of("properties", HistoryJson.of(changed)));
        }
        else {
            alter.commit(after, CLUSTER_BY, keyChange(before, after));
        }
    }

    /**
     * For the table's history.
     */
    public static Map<String, String> keyChange(TableDefinition before, TableDefinition after)
    {
        return ImmutableMap.of("oldClusteringColumns", keys(before), "newClusteringColumns", keys(after));
    }

    private static String keys(TableDefinition table)
    {
        return table.clusteringKeys().stream().map(FieldNames::sparkName).collect(joining(","));
    }
}
