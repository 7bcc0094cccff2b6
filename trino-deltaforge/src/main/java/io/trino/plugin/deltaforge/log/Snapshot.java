package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.action.RemoveFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One version of a table, as one caller sees it. Its files are read only when asked for.
 */
public final class Snapshot
{
    private final LogStorage storage;
    private final TableState state;

    Snapshot(LogStorage storage, TableState state)
    {
        this.storage = storage;
        this.state = state;
    }

    public Location location()
    {
        return storage.table();
    }

    public long version()
    {
        return state.version();
    }

    public TableDefinition definition()
    {
        return state.definition();
    }

    /**
     * What the writer of this version said about it, if the log still has that commit.
     */
    public Optional<CommitInfo> commitInfo()
    {
        return state.lastCommit().flatMap(commit -> History.commitInfo(storage, commit));
    }

    /**
     * A lazy stream of batches, each with at least one live file. It reads a few batches ahead, on other threads.
     *
     * @param boundsToPreload the columns whose bounds the caller will use; decoding them together is faster
     */
    public Stream<FileBatch> files(Collection<FieldPath> boundsToPreload)
    {
        List<FieldPath> columns = boundsToPreload.stream().distinct().toList();
        return storage.workers()
                .map(state.files(storage).parts(), part -> {
                    FileBatch batch = new FileBatch(storage, definition(), part.segment(), part.superseded());
                    if (batch.liveCount() > 0) {
                        batch.loadBounds(columns);
                    }
                    return batch;
                })
                .filter(batch -> batch.liveCount() > 0);
    }

    /**
     * A lazy stream of the table's files, without their statistics.
     */
    public Stream<AddFile> liveFiles()
    {
        return files(List.of()).flatMap(batch -> Arrays.stream(batch.livePositions()).mapToObj(batch::file));
    }

    public boolean hasFiles()
    {
        return files(List.of()).findAny().isPresent();
    }

    /**
     * Gives each removed file that the log still remembers, once. Expired ones may be among them.
     */
    public void forEachTombstone(Consumer<RemoveFile> consumer)
    {
        Set<FileKey> later = new HashSet<>();
        for (LogFile commit : state.commits().reversed()) {
            Map<FileKey, Optional<RemoveFile>> lastActions = new HashMap<>();
            storage.readActions(commit, EnumSet.of(ActionKind.ADD, ActionKind.REMOVE), action -> lastActions.put(FileKey.of(action), asRemove(action)));
            lastActions.forEach((key, remove) -> remove.filter(_ -> !later.contains(key)).ifPresent(consumer));
            later.addAll(lastActions.keySet());
        }
        for (LogFile file : state.checkpointFiles()) {
            storage.readActions(file, EnumSet.of(ActionKind.REMOVE), action -> asRemove(action).filter(remove -> !later.contains(FileKey.of(remove))).ifPresent(consumer));
        }
    }

    /**
     * The commits up to this version that the log still has between two versions, both included. The stream is lazy, newest first.
     */
    public Stream<HistoryEntry> history(long firstVersion, long lastVersion)
    {
        return new History(storage, this).entries(firstVersion, lastVersion);
    }

    /**
     * Gives some kinds of actions of the commits from a time up to this version, each with the time of its commit.
     */
    public void forEachActionSince(Instant start, Set<ActionKind> kinds, BiConsumer<Instant, Action> consumer)
    {
        new History(storage, this).forEachActionSince(start, kinds, consumer);
    }

    /**
     * Fails at once if the table has a feature that such a write could not honour.
     */
    public Transaction newTransaction(WriteKind kind)
    {
        definition().checkWritable(kind);
        return new Transaction(storage, Optional.of(this), definition(), kind);
    }

    /**
     * Commits do this by themselves, at the table's interval.
     */
    public void writeCheckpoint()
    {
        definition().checkWritable(WriteKind.METADATA);
        new CheckpointWriter(storage, this).write();
    }

    TableActions actions()
    {
        return state.actions();
    }

    private static Optional<RemoveFile> asRemove(Action action)
    {
        return action instanceof RemoveFile remove ? Optional.of(remove) : Optional.empty();
    }
}
