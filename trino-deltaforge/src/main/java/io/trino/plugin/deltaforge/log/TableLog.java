package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;

/**
 * The log of one table, as one caller sees it. Each call sees all commits made before it, by any engine.
 */
public final class TableLog
{
    private final LogStorage storage;

    TableLog(LogStorage storage)
    {
        this.storage = storage;
    }

    public Location location()
    {
        return storage.table();
    }

    /**
     * Empty if the location has no commit.
     */
    public Optional<Snapshot> findLatest()
    {
        return new Replay(storage).latest().map(state -> new Snapshot(storage, state));
    }

    public Snapshot latest()
    {
        return findLatest().orElseThrow(this::notFound);
    }

    public Snapshot snapshotAt(long version)
    {
        return snapshotAt(latest(), version);
    }

    /**
     * The newest version that was committed at or before the time.
     */
    public Snapshot snapshotAt(Instant time)
    {
        Snapshot latest = latest();
        return snapshotAt(latest, new History(storage, latest).versionAt(time));
    }

    /**
     * The commits that the log still has between two versions, both included. The stream is lazy, newest first.
     */
    public Stream<HistoryEntry> history(long firstVersion, long lastVersion)
    {
        return latest().history(firstVersion, lastVersion);
    }

    /**
     * Gives some kinds of actions of one commit, in the order of its lines.
     */
    public void forEachAction(long version, Set<ActionKind> kinds, Consumer<Action> consumer)
    {
        storage.readActions(storage.commit(version), kinds, consumer);
    }

    /**
     * The transaction that makes version 0. It is rejected if the location has a table by then.
     */
    public Transaction create(TableDefinition definition)
    {
        return new Transaction(storage, Optional.empty(), definition, WriteKind.APPEND);
    }

    private Snapshot snapshotAt(Snapshot latest, long version)
    {
        if (version == latest.version()) {
            return latest;
        }
        if (version < 0 || version > latest.version()) {
            throw new TrinoException(INVALID_ARGUMENTS, "Version %s of table %s does not exist. The latest version is %s.".formatted(version, storage.table(), latest.version()));
        }
        return new Snapshot(storage, new Replay(storage).at(version).orElseThrow(this::notFound));
    }

    private TrinoException notFound()
    {
        return new TrinoException(TABLE_NOT_FOUND, "There is no Delta table at %s: its %s holds no commit".formatted(storage.table(), LogStorage.LOG_DIRECTORY));
    }
}
