package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;

import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.Maps.filterEntries;
import static java.util.stream.Collectors.joining;

/**
 * ALTER TABLE ... SET PROPERTIES: one commit that changes no data.
 */
public final class SetProperties
{
    private SetProperties() {}

    public static void run(Snapshot snapshot, Map<String, Optional<Object>> properties)
    {
        TableDefinition before = snapshot.definition();
        TableDefinition after = before;
        for (Map.Entry<String, Optional<Object>> property : properties.entrySet()) {
            after = SqlProperties.change(after, property.getKey(), property.getValue());
        }
        if (after.equals(before)) {
            return;
        }
        Transaction transaction = snapshot.newTransaction(WriteKind.METADATA);
        transaction.setDefinition(after);
        transaction.commit(operation(before, after)).versionOrThrow();
    }

    // Named as Spark names them, for tools that read the history
    private static Operation operation(TableDefinition before, TableDefinition after)
    {
        if (!before.clusteringKeys().equals(after.clusteringKeys())) {
            return new Operation("CLUSTER BY", ImmutableMap.of("oldClusteringColumns", keys(before), "newClusteringColumns", keys(after)), ImmutableMap.of());
        }
        Map<String, String> changed = filterEntries(after.metadata().configuration(), entry -> !before.metadata().configuration().entrySet().contains(entry));
        return new Operation("SET TBLPROPERTIES", ImmutableMap.of("properties", HistoryJson.of(changed)), ImmutableMap.of());
    }

    private static String keys(TableDefinition table)
    {
        return table.clusteringKeys().stream().map(FieldNames::sparkName).collect(joining(","));
    }
}
