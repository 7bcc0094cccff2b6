package io.trino.plugin.deltaforge.vacuum;

import io.trino.filesystem.FileEntry;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.action.RemoveFile;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.vacuum.VacuumRetention.Window;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files that no version within the retention needs. It holds a few bytes for each file that is needed, and nothing for the others.
 */
public final class VacuumPlan
{
    private static final Set<ActionKind> FILE_ACTIONS = EnumSet.of(ActionKind.ADD, ActionKind.REMOVE, ActionKind.CHANGE);

    private final Location table;
    private final Window window;
    private final NeededFiles needed = new NeededFiles();
    // Young files that are known not to belong to a running write, because a commit names them
    private final LongSet committed = new LongOpenHashSet();
    private final TableDirectory directory;

    /**
     * @param borrowed the files that other tables use
     */
    public VacuumPlan(TrinoFileSystem fileSystem, Snapshot snapshot, Window window, List<Location> borrowed)
    {
        table = snapshot.location();
        this.window = window;
        borrowed.forEach(needed::add);
        snapshot.liveFiles().forEach(this::keep);
        snapshot.forEachTombstone(removed -> {
            if (removed.deletionTimestamp().orElse(0) >= window.start().toEpochMilli()) {
                keep(removed);
            }
        });
        // Checkpoints hold no change files, and forget tombstones after the table's retention, which may be shorter than this one
        snapshot.forEachActionSince(window.uncommittedStart(), EnumSet.of(ActionKind.REMOVE, ActionKind.CHANGE), (committedAt, action) -> {
            if (committedAt.isBefore(window.start())) {
                locations(action).forEach(file -> committed.add(NeededFiles.hash(file.path())));
            }
            else {
                keep(action);
            }
        });
        directory = new TableDirectory(fileSystem, table, snapshot.definition().partitionColumns(), needed::found);
    }

    /**
     * Lists storage as the stream is read.
     */
    public Stream<FileEntry> files()
    {
        return directory.ownFiles().filter(this::isGarbage);
    }

    /**
     * Spares the files of a later commit, which can bring old ones back.
     */
    void keepFilesOf(TableLog log, long version)
    {
        log.forEachAction(version, FILE_ACTIONS, this::keep);
    }

    boolean isGarbage(FileEntry file)
    {
        Location subject = TableDirectory.subject(file.location());
        Instant oldestKept = committed.contains(NeededFiles.hash(subject.path())) ? window.start() : window.uncommittedStart();
        return file.lastModified().isBefore(oldestKept) && !needed.contains(subject) && !needed.contains(file.location());
    }

    void deleteEmptyDirectories()
    {
        directory.deleteEmptyDirectories(needed::contains);
    }

    private void keep(Action action)
    {
        locations(action).forEach(needed::add);
    }

    private Stream<Location> locations(Action action)
    {
        return switch (action) {
            case AddFile added -> locations(added.path(), added.deletionVector());
            case RemoveFile removed -> locations(removed.path(), removed.deletionVector());
            case ChangeFile changes -> locations(changes.path(), Optional.empty());
            default -> throw new IllegalArgumentException("Not a file: " + action);
        };
    }

    private Stream<Location> locations(String path, Optional<DeletionVectorDescriptor> deletionVector)
    {
        return Stream.concat(Stream.of(LogPaths.resolve(table, path)), deletionVector.flatMap(vector -> DeletionVectors.location(table, vector)).stream());
    }
}
