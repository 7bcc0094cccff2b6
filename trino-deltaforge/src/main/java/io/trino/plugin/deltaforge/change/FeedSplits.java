package io.trino.plugin.deltaforge.change;

import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.HistoryEntry;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.FixedSplitSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.maxSplitBytes;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static java.util.Objects.requireNonNull;

/**
 * Plans a read of the change data feed. It checks every commit first, so that a consumer gets all changes or none.
 */
public final class FeedSplits
{
    private static final Set<ActionKind> KINDS = Sets.immutableEnumSet(ActionKind.PROTOCOL, ActionKind.METADATA, ActionKind.ADD, ActionKind.REMOVE, ActionKind.CHANGE);

    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;

    @Inject
    FeedSplits(TrinoFileSystemFactory fileSystems, TableLogs logs)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
    }

    public ConnectorSplitSource create(ConnectorSession session, FeedHandle feed)
    {
        TrinoFileSystem fileSystem = fileSystems.create(session);
        TableLog log = logs.open(fileSystem, Location.of(feed.location()));
        List<HistoryEntry> entries = log.history(feed.firstVersion(), feed.lastVersion()).toList().reversed();
        if (entries.size() <= feed.lastVersion() - feed.firstVersion()) {
            throw unreadable(feed, feed.lastVersion() - entries.size(), "the log no longer has it");
        }
        Snapshot last = log.snapshotAt(feed.lastVersion());
        List<FeedSplit> splits = new ArrayList<>();
        Optional<TableDefinition> before = Optional.empty();
        for (HistoryEntry entry : entries) {
            FeedCommit commit = new FeedCommit(last, entry, fileSystem, maxSplitBytes(session));
            log.forEachAction(entry.version(), KINDS, commit::add);
            TableDefinition table = before.filter(_ -> !commit.redefinesTable()).orElseGet(() -> log.snapshotAt(entry.version()).definition());
            if (commit.removesUnrecordedRows() && !table.uses(TableFeature.CHANGE_DATA_FEED)) {
                throw unreadable(feed, entry.version(), "it changed or deleted rows while change_data_feed_enabled was off");
            }
            if (commit.removesUnrecordedRows() && commit.redefinesTable() && !fits(before.orElseGet(() -> log.snapshotAt(entry.version() - 1).definition()), table)) {
                throw unreadable(feed, entry.version(), "it replaced the table with one of other columns");
            }
            List<FeedSplit> changes = commit.splits();
            if (!changes.isEmpty() && !partitioning(table).equals(partitioning(last.definition()))) {
                throw unreadable(feed, entry.version(), "the table was partitioned differently then");
            }
            // A table that was empty when it was replaced lost no row by that
            if (!changes.isEmpty() && table.schema().fields().stream().allMatch(column -> last.definition().schema().resolvePhysical(List.of(column.physicalName())).isEmpty())) {
                throw unreadable(feed, entry.version(), "the table had none of its present columns then");
            }
            splits.addAll(changes);
            before = Optional.of(table);
        }
        return new FixedSplitSource(splits);
    }

    /**
     * Whether the rows of one table lose nothing in the columns of another.
     */
    private static boolean fits(TableDefinition earlier, TableDefinition later)
    {
        return partitioning(earlier).equals(partitioning(later)) && earlier.schema().leaves().stream().allMatch(leaf -> later.schema().resolvePhysical(leaf.physicalNames())
                .filter(other -> storedType(other.type()).equals(storedType(leaf.type())))
                .isPresent());
    }

    private static Set<String> partitioning(TableDefinition table)
    {
        return table.partitionColumns().stream().map(DeltaField::physicalName).collect(toImmutableSet());
    }

    private static TrinoException unreadable(FeedHandle feed, long version, String reason)
    {
        return new TrinoException(INVALID_FUNCTION_ARGUMENT, "Cannot read the changes of version %s of table %s: %s. Use a since_version of at least %s.".formatted(version, feed.location(), reason, version));
    }
}
