package io.trino.plugin.deltaforge.vacuum;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.base.util.Closables;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.plugin.deltaforge.vacuum.VacuumRetention.Window;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * One run of vacuum. If it has anything to delete, it says so in the table's history before and after, under Spark's names.
 */
final class Vacuum
{
    private final TrinoFileSystem fileSystem;
    private final TableLog log;
    private final Window window;
    private final CallCancellation cancellation;
    private Snapshot snapshot;
    private long deletedFiles;
    private long deletedBytes;

    Vacuum(TrinoFileSystem fileSystem, TableLog log, Snapshot snapshot, Window window, CallCancellation cancellation)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
        this.log = requireNonNull(log, "log is null");
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        this.window = requireNonNull(window, "window is null");
        this.cancellation = requireNonNull(cancellation, "cancellation is null");
    }

    void run(Supplier<List<Location>> borrowedFiles)
    {
        VacuumPlan plan = cancellation.interruptibly(() -> new VacuumPlan(fileSystem, snapshot, window, borrowedFiles.get()));
        Iterator<List<FileEntry>> batches = Iterators.partition(plan.files().iterator(), FileTree.FILES_PER_DELETE);
        if (cancellation.interruptibly(batches::hasNext)) {
            deleteAll(plan, batches);
        }
        plan.deleteEmptyDirectories();
    }

    private void deleteAll(VacuumPlan plan, Iterator<List<FileEntry>> batches)
    {
        commit(plan, new Operation(
                "VACUUM START",
                ImmutableMap.of(
                        "retentionCheckEnabled", "true",
                        "defaultRetentionMillis", Long.toString(snapshot.definition().properties().deletedFileRetention().toMillis()),
                        "specifiedRetentionMillis", Long.toString(window.retention())),
                ImmutableMap.of()));
        try {
            boolean more = true;
            while (more) {
                more = cancellation.interruptibly(() -> {
                    delete(plan, batches.next());
                    return batches.hasNext();
                });
            }
        }
        catch (RuntimeException e) {
            Closables.closeAllSuppress(e, () -> commit(plan, end("FAILED")));
            throw e;
        }
        commit(plan, end("COMPLETED"));
    }

    private void delete(VacuumPlan plan, List<FileEntry> batch)
    {
        catchUp(plan);
        List<FileEntry> garbage = batch.stream().filter(plan::isGarbage).toList();
        try {
            fileSystem.deleteFiles(garbage.stream().map(FileEntry::location).toList());
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot delete old files in %s: %s. The table is intact; run vacuum again.".formatted(snapshot.location(), e), e);
        }
        deletedFiles += garbage.size();
        deletedBytes += garbage.stream().mapToLong(FileEntry::length).sum();
    }

    private void catchUp(VacuumPlan plan)
    {
        Snapshot latest = log.latest();
        if (latest.version() < snapshot.version() || !latest.definition().metadata().id().equals(snapshot.definition().metadata().id())) {
            throw new TrinoException(TRANSACTION_CONFLICT, "Vacuum stopped: another table has taken the place of the one at %s. Run it again.".formatted(snapshot.location()));
        }
        latest.definition().checkWritable(WriteKind.METADATA);
        for (long version = snapshot.version() + 1; version <= latest.version(); version++) {
            plan.keepFilesOf(log, version);
        }
        snapshot = latest;
    }

    private void commit(VacuumPlan plan, Operation operation)
    {
        catchUp(plan);
        snapshot.newTransaction(WriteKind.METADATA).commit(operation).versionOrThrow();
    }

    private Operation end(String status)
    {
        return new Operation("VACUUM END", ImmutableMap.of("status", status), ImmutableMap.of("numDeletedFiles", deletedFiles, "numDeletedBytes", deletedBytes));
    }
}
