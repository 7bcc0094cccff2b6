package io.trino.plugin.deltaforge.log;

import io.airlift.log.Logger;
import io.trino.plugin.deltaforge.log.CommitResult.Committed;
import io.trino.plugin.deltaforge.log.CommitResult.Rejected;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.UUID.randomUUID;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * The one way to change a table. A transaction says what it changes and what it read. It then commits after
 * any commits that others made meanwhile, unless those touched the same things. Not thread-safe.
 */
public final class Transaction
{
    private static final Logger log = Logger.get(Transaction.class);

    // Each lost race is another writer's success, so the limit only ends starvation
    private static final int MAX_ATTEMPTS = 1000;
    private static final int MAX_BACKOFF_EXPONENT = 8;

    private final LogStorage storage;
    private final Optional<Snapshot> base;
    private final WriteKind kind;
    private final String id = randomUUID().toString();
    private final List<AddFile> added = new ArrayList<>();
    private final List<AddFile> removed = new ArrayList<>();
    private final List<ChangeFile> changeFiles = new ArrayList<>();
    private final ReadSet reads = new ReadSet();

    private TableDefinition definition;
    private boolean rowIdsPreserved;
    private boolean movesIdentityMarks;
    private Supplier<Turn> turns = () -> Turn.NONE;
    private boolean finished;

    Transaction(LogStorage storage, Optional<Snapshot> base, TableDefinition definition, WriteKind kind)
    {
        this.storage = storage;
        this.base = base;
        this.definition = definition;
        this.kind = kind;
    }

    public Transaction add(Collection<AddFile> files)
    {
        checkArgument(files.isEmpty() || kind != WriteKind.METADATA, "A %s transaction cannot add files", kind);
        added.addAll(files);
        return this;
    }

    /**
     * @param files live files of the snapshot that the transaction started from
     */
    public Transaction remove(Collection<AddFile> files)
    {
        checkArgument(files.isEmpty() || (kind != WriteKind.METADATA && kind != WriteKind.APPEND), "A %s transaction cannot remove files", kind);
        removed.addAll(files);
        reads.addFiles(files);
        return this;
    }

    public Transaction addChangeFiles(Collection<ChangeFile> files)
    {
        changeFiles.addAll(files);
        return this;
    }

    /**
     * @param changed derived from the snapshot's definition
     */
    public Transaction setDefinition(TableDefinition changed)
    {
        checkArgument(changed.metadata().id().equals(definition.metadata().id()), "The definition is of another table");
        definition = changed;
        return this;
    }

    /**
     * Moves the marks of the identity columns. The commit then fails if another one hands out the same values.
     *
     * @param count the largest that any sink of the statement reported
     */
    public Transaction useIdentityValues(long count)
    {
        movesIdentityMarks = count > 0;
        return setDefinition(definition.withIdentityValuesUsed(count));
    }

    /**
     * The commit fails if another one removes one of these files, or deletes rows from it.
     */
    public Transaction readFiles(Collection<AddFile> files)
    {
        reads.addFiles(files);
        return this;
    }

    /**
     * The commit fails if another one adds rows that would have been read.
     *
     * @param mayMatch whether any live file of a batch may hold such a row
     */
    public Transaction readMatching(Predicate<FileBatch> mayMatch)
    {
        reads.addPredicate(mayMatch);
        return this;
    }

    /**
     * The commit fails if another one adds or removes any rows.
     */
    public Transaction readWholeTable()
    {
        reads.addWholeTable();
        return this;
    }

    /**
     * Declares that the rows copied into new files carry their row ids.
     */
    public Transaction preserveRowIds()
    {
        rowIdsPreserved = true;
        return this;
    }

    /**
     * Commits only while it has a turn. If it gets none, the commit is rejected.
     */
    public Transaction inTurn(Supplier<Turn> awaitTurn)
    {
        turns = awaitTurn;
        return this;
    }

    public CommitResult commit(Operation operation)
    {
        checkState(!finished, "The transaction has ended");
        finished = true;
        Turn turn;
        try {
            turn = turns.get();
        }
        catch (RuntimeException e) {
            return storage.counters().count(rejected(e));
        }
        try (turn) {
            return storage.counters().count(commitAfterOthers(operation, turn));
        }
    }

    private Rejected rejected(RuntimeException cause)
    {
        return new Rejected(cause instanceof TrinoException known ? known : new TrinoException(GENERIC_INTERNAL_ERROR, "Cannot commit to table %s: %s".formatted(storage.table(), cause), cause));
    }

    private CommitResult commitAfterOthers(Operation operation, Turn turn)
    {
        boolean defines = base.map(snapshot -> !snapshot.definition().equals(definition)).orElse(true);
        CommitContent content = new CommitContent(
                id,
                kind,
                operation,
                base.map(Snapshot::version),
                defines ? Optional.of(definition) : Optional.empty(),
                added,
                removed,
                changeFiles,
                reads.isEmpty() && changeFiles.isEmpty() && kind != WriteKind.REWRITE,
                rowIdsPreserved,
                movesIdentityMarks);

        Optional<Snapshot> latest = base;
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            byte[] bytes;
            try {
                // Also before the first attempt: the next version may be free only because the table was dropped or its log cleaned up
                latest = catchUp(latest, defines);
                bytes = content.toBytes(storage, latest);
            }
            catch (RuntimeException e) {
                return rejected(e);
            }
            Optional<CommitResult> result = new CommitAttempt(storage, latest.map(snapshot -> snapshot.version() + 1).orElse(0L), id).write(bytes);
            if (result.isPresent()) {
                if (result.get() instanceof Committed(long version)) {
                    // Nobody has to wait for a checkpoint
                    turn.close();
                    maintainLog(version, content.definitionAfter(latest));
                }
                return result.get();
            }
            storage.counters().countLostRace();
            sleepUninterruptibly(ThreadLocalRandom.current().nextLong(1L << Math.min(attempt, MAX_BACKOFF_EXPONENT)), MILLISECONDS);
        }
        return new Rejected(new TrinoException(TRANSACTION_CONFLICT, "Cannot commit to table %s: other writers came first %s times. Nothing was changed; run the statement again.".formatted(storage.table(), MAX_ATTEMPTS)));
    }

    private Optional<Snapshot> catchUp(Optional<Snapshot> checked, boolean defines)
    {
        TableLog tableLog = new TableLog(storage);
        if (checked.isEmpty()) {
            if (tableLog.findLatest().isPresent()) {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "A Delta table already exists at " + storage.table());
            }
            return Optional.empty();
        }
        Snapshot latest = tableLog.latest();
        new Conflicts(storage, reads, defines, kind).check(checked.get(), latest);
        return Optional.of(latest);
    }

    private void maintainLog(long version, TableDefinition committed)
    {
        try {
            if (version > 0 && version % committed.properties().checkpointInterval().orElse(storage.defaultCheckpointInterval()) == 0) {
                Snapshot snapshot = new TableLog(storage).snapshotAt(version);
                snapshot.writeCheckpoint();
                storage.counters().countCheckpoint();
                new LogCleanup(storage, snapshot.definition()).run(Instant.now());
            }
        }
        catch (RuntimeException e) {
            // The commit stands, and the next checkpoint covers it
            storage.counters().countMaintenanceFailure();
            log.warn(e, "Cannot checkpoint version %s of %s", version, storage.table());
        }
    }
}
