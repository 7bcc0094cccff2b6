package io.trino.plugin.deltaforge.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.action.DomainMetadata;
import io.trino.plugin.deltaforge.log.table.ClusteringKeys;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.schema.JsonTrees;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.log.table.TableFeature.DELETION_VECTORS;
import static io.trino.plugin.deltaforge.log.table.TableFeature.IN_COMMIT_TIMESTAMP;
import static io.trino.plugin.deltaforge.log.table.TableFeature.ROW_TRACKING;

/**
 * Turns a transaction into the lines of a commit. Row ids and timestamps depend on the version before, so each attempt does it anew.
 *
 * @param definition present if the transaction creates or changes it
 */
record CommitContent(
        String transactionId,
        WriteKind kind,
        Operation operation,
        Optional<Long> readVersion,
        Optional<TableDefinition> definition,
        List<AddFile> added,
        List<AddFile> removed,
        List<ChangeFile> changeFiles,
        boolean blindAppend,
        boolean rowIdsPreserved,
        boolean movesIdentityMarks)
{
    private static final String ROW_TRACKING_DOMAIN = "delta.rowTracking";
    private static final String HIGH_WATER_MARK = "rowIdHighWaterMark";

    TableDefinition definitionAfter(Optional<Snapshot> previous)
    {
        return definition.orElseGet(() -> previous.orElseThrow().definition());
    }

    byte[] toBytes(LogStorage storage, Optional<Snapshot> previous)
    {
        long version = previous.map(snapshot -> snapshot.version() + 1).orElse(0L);
        Optional<TableDefinition> before = previous.map(Snapshot::definition);
        TableDefinition table = definitionAfter(previous);
        table.checkWritable(added.isEmpty() && removed.isEmpty() ? WriteKind.METADATA : kind);
        checkFiles(table);

        long now = System.currentTimeMillis();
        ObjectNode info = commitInfo(table, now);
        if (table.uses(IN_COMMIT_TIMESTAMP)) {
            long timestamp = previous.map(snapshot -> Math.max(now, commitTime(storage, snapshot) + 1)).orElse(now);
            info.put("inCommitTimestamp", timestamp);
            if (before.isPresent() && !before.get().uses(IN_COMMIT_TIMESTAMP)) {
                table = table.withConfiguration(Map.of(
                        TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_VERSION, Long.toString(version),
                        TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_TIME, Long.toString(timestamp)));
            }
        }

        List<Action> actions = new ArrayList<>();
        actions.add(new CommitInfo(info));
        if (!before.map(TableDefinition::protocol).equals(Optional.of(table.protocol()))) {
            actions.add(table.protocol());
        }
        if (!before.map(TableDefinition::metadata).equals(Optional.of(table.metadata()))) {
            actions.add(table.metadata());
        }
        if (!before.flatMap(TableDefinition::clusteringDomain).equals(table.clusteringDomain())) {
            actions.add(new DomainMetadata(ClusteringKeys.DOMAIN, table.clusteringDomain().orElseThrow(), false));
        }
        boolean dataChange = kind != WriteKind.REWRITE;
        removed.forEach(file -> actions.add(file.toRemove(now, dataChange)));
        List<AddFile> files = added.stream().map(file -> file.withDataChange(dataChange)).toList();
        boolean assignsRowIds = table.supports(ROW_TRACKING) && !table.properties().isTrue("delta.rowTrackingSuspended");
        actions.addAll(assignsRowIds ? withRowIds(files, highWaterMark(storage, previous), version) : files);
        actions.addAll(changeFiles);
        return ActionJson.write(actions);
    }

    /**
     * A mistake here would corrupt the table for every reader.
     */
    private void checkFiles(TableDefinition table)
    {
        Set<FileKey> keys = new HashSet<>();
        Set<String> addedPaths = new HashSet<>();
        removed.forEach(file -> checkArgument(keys.add(FileKey.of(file)), "File is removed twice: %s", file.path()));
        for (AddFile file : added) {
            checkArgument(keys.add(FileKey.of(file)) && addedPaths.add(file.path()), "File is named twice: %s", file.path());
            checkArgument(file.deletionVector().isEmpty() || table.supports(DELETION_VECTORS), "The table does not support deletion vectors");
        }
    }

    private ObjectNode commitInfo(TableDefinition table, long now)
    {
        ObjectNode info = JsonNodeFactory.instance.objectNode()
                .put("timestamp", now)
                .put("operation", operation.name());
        operation.parameters().forEach(info.putObject("operationParameters")::put);
        readVersion.ifPresent(version -> info.put("readVersion", version));
        info.put("isolationLevel", isolationLevel(table)).put("isBlindAppend", blindAppend);
        ObjectNode metrics = info.putObject("operationMetrics");
        operation.metrics().forEach((name, value) -> metrics.put(name, value.toString()));
        if (table.uses(ROW_TRACKING)) {
            boolean copiesRows = !removed.isEmpty() && added.stream().anyMatch(file -> file.baseRowId().isEmpty());
            info.withObjectProperty("tags").put("delta.rowTracking.preserved", Boolean.toString(rowIdsPreserved || !copiesRows));
        }
        if (movesIdentityMarks) {
            // Lets Spark's transactions that need no identity values commit after this one
            info.withObjectProperty("tags").put("delta.identity.schemaUpdate", "true");
        }
        return info.put("engineInfo", "Trino-deltaforge").put("txnId", transactionId);
    }

    private String isolationLevel(TableDefinition table)
    {
        if (kind == WriteKind.REWRITE) {
            return "SnapshotIsolation";
        }
        return table.properties().isWriteSerializable() ? "WriteSerializable" : "Serializable";
    }

    private static long commitTime(LogStorage storage, Snapshot snapshot)
    {
        return snapshot.commitInfo()
                .flatMap(info -> info.inCommitTimestamp().stream().boxed().findFirst())
                .orElseGet(() -> storage.modificationTime(storage.commitLocation(snapshot.version())));
    }

    /**
     * A file that is added again, with another deletion vector, keeps its ids.
     */
    private static List<Action> withRowIds(List<AddFile> files, long highWaterMark, long version)
    {
        List<Action> actions = new ArrayList<>();
        long mark = highWaterMark;
        for (AddFile file : files) {
            if (file.baseRowId().isPresent()) {
                actions.add(file);
                continue;
            }
            actions.add(file.withRowIds(mark + 1, version));
            mark += file.recordCount().orElseThrow(() -> new IllegalArgumentException("Row tracking needs the record count of " + file.path()));
        }
        if (mark != highWaterMark) {
            actions.add(new DomainMetadata(ROW_TRACKING_DOMAIN, JsonNodeFactory.instance.objectNode().put(HIGH_WATER_MARK, mark).toString(), false));
        }
        return actions;
    }

    private static long highWaterMark(LogStorage storage, Optional<Snapshot> previous)
    {
        Optional<String> domain = previous.flatMap(snapshot -> snapshot.actions().domain(ROW_TRACKING_DOMAIN));
        if (domain.isEmpty()) {
            return -1;
        }
        try {
            JsonNode mark = JsonTrees.parse("the domain", domain.get()).required(HIGH_WATER_MARK);
            checkArgument(mark.canConvertToLong(), "not a number");
            return mark.longValue();
        }
        catch (IllegalArgumentException e) {
            throw storage.invalidLog("domain %s holds %s".formatted(ROW_TRACKING_DOMAIN, domain.get()), e);
        }
    }
}
