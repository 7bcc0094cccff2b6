package io.trino.plugin.deltaforge.log;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.action.RemoveFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.spi.TrinoException;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * Decides whether a transaction still holds after the commits that others made since it started.
 *
 * @param defines whether the transaction changes the table's definition
 */
record Conflicts(LogStorage storage, ReadSet reads, boolean defines, WriteKind kind)
{
    // Files written under other values of these are still right, and a commit is built under the latest ones
    private static final Set<String> HARMLESS_PROPERTIES = Set.of(
            TableProperties.APPEND_ONLY,
            TableProperties.CHECKPOINT_INTERVAL,
            TableProperties.CHECKPOINT_STATS_AS_JSON,
            TableProperties.CHECKPOINT_STATS_AS_STRUCT,
            TableProperties.DELETED_FILE_RETENTION,
            TableProperties.EXPIRED_LOG_CLEANUP,
            TableProperties.IN_COMMIT_TIMESTAMPS,
            TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_TIME,
            TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_VERSION,
            TableProperties.INDEXED_COLUMN_COUNT,
            TableProperties.LOG_RETENTION,
            TableProperties.STATISTICS_COLUMNS,
            TableProperties.TYPE_WIDENING);

    void check(Snapshot checked, Snapshot latest)
    {
        if (latest.version() < checked.version() || !latest.definition().metadata().id().equals(checked.definition().metadata().id())) {
            throw conflict("the table was replaced");
        }
        checkDefinition(checked.definition(), latest.definition());
        if (reads.isEmpty()) {
            return;
        }
        for (long version = checked.version() + 1; version <= latest.version(); version++) {
            checkFiles(version, checked.definition());
        }
    }

    private void checkDefinition(TableDefinition before, TableDefinition after)
    {
        if (before.equals(after)) {
            return;
        }
        if (defines) {
            boolean numberedRows = !before.schema().equals(after.schema()) && before.rules().withoutIdentityMarks().equals(after.rules().withoutIdentityMarks());
            throw conflict(numberedRows ? "another statement took values of an identity column" : "another statement changed the table's definition");
        }
        if (!before.rules().withoutIdentityMarks().equals(after.rules().withoutIdentityMarks()) || !before.partitionColumns().equals(after.partitionColumns())) {
            throw conflict("another statement changed the table's columns");
        }
        if (!bindingProperties(before).equals(bindingProperties(after))) {
            throw conflict("another statement changed the table's properties");
        }
        if (Arrays.stream(TableFeature.values()).anyMatch(feature -> before.supports(feature) && !after.supports(feature))) {
            throw conflict("another statement dropped a table feature");
        }
        after.checkWritable(kind);
    }

    private void checkFiles(long version, TableDefinition definition)
    {
        LogFile commit = storage.findCommit(version).orElseThrow(() -> conflict("version %s was committed and has already been cleaned up".formatted(version)));
        List<Action> actions = storage.actions(commit, EnumSet.of(ActionKind.COMMIT_INFO, ActionKind.ADD, ActionKind.REMOVE));
        Optional<CommitInfo> info = actions.stream().filter(CommitInfo.class::isInstance).map(CommitInfo.class::cast).findFirst();
        String winner = "version %s (%s)".formatted(version, info.flatMap(CommitInfo::operation).orElse("unknown operation"));

        // An add that changes no data holds rows from files that were read, which is caught here, or from files that did not match
        BitSet movedRows = new BitSet();
        int addCount = 0;
        for (Action action : actions) {
            if (action instanceof RemoveFile remove && (reads.hasFile(remove.path()) || (reads.isWholeTable() && remove.dataChange()))) {
                throw conflict("%s removed or changed the file %s, which this statement read".formatted(winner, remove.path()));
            }
            if (action instanceof AddFile add) {
                if (reads.hasFile(add.path())) {
                    throw conflict("%s changed the file %s, which this statement read".formatted(winner, add.path()));
                }
                movedRows.set(addCount++, !add.dataChange());
            }
        }
        boolean exempt = !defines && definition.properties().isWriteSerializable() && info.flatMap(CommitInfo::isBlindAppend).orElse(false);
        if (reads.hasPredicate() && !exempt && movedRows.cardinality() < addCount && reads.mayMatch(new FileBatch(storage, definition, new JsonSegment(commit), movedRows))) {
            throw conflict("%s added rows that this statement would have read".formatted(winner));
        }
    }

    private static Map<String, String> bindingProperties(TableDefinition definition)
    {
        return Maps.filterKeys(definition.properties().values(), key -> key.startsWith("delta.") && !HARMLESS_PROPERTIES.contains(key));
    }

    private TrinoException conflict(String cause)
    {
        return new TrinoException(TRANSACTION_CONFLICT, "Cannot commit to table %s: %s while this statement ran. Nothing was changed; retry the statement.".formatted(storage.table(), cause));
    }
}
