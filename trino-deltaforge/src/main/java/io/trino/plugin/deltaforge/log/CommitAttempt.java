package io.trino.plugin.deltaforge.log;

import com.google.common.base.Throwables;
import io.trino.plugin.deltaforge.log.CommitResult.Committed;
import io.trino.plugin.deltaforge.log.CommitResult.Rejected;
import io.trino.plugin.deltaforge.log.CommitResult.Unknown;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.storage.WriteRefusedException;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Optional;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_COMMIT_OUTCOME_UNKNOWN;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Tries to create one version. No error from storage is taken at its word: even "already exists" can be
 * the answer to a client's own retry. What the version holds decides.
 */
record CommitAttempt(LogStorage storage, long version, String transactionId)
{
    private static final int MAX_WRITES = 3;
    private static final long PAUSE_MILLIS = 100;

    /**
     * Empty if another commit has taken the version.
     */
    Optional<CommitResult> write(byte[] content)
    {
        Exception failure = null;
        for (int write = 0; write < MAX_WRITES; write++) {
            sleepUninterruptibly(write * PAUSE_MILLIS, MILLISECONDS);
            try {
                storage.fileSystem().newOutputFile(storage.commitLocation(version)).createExclusive(content);
                return Optional.of(new Committed(version));
            }
            catch (IOException | RuntimeException e) {
                failure = e;
            }
            // Such a write cannot have taken effect, and the read that would show it may be refused too
            if (write == 0 && failure instanceof WriteRefusedException) {
                return Optional.of(refused(failure));
            }
            try {
                Optional<LogFile> commit = storage.findCommit(version);
                if (commit.isPresent()) {
                    return isOurs(commit.get()) ? Optional.of(new Committed(version)) : Optional.empty();
                }
                if (write == 0 && isRefusal(failure)) {
                    return Optional.of(refused(failure));
                }
            }
            catch (RuntimeException e) {
                failure = e;
            }
        }
        // A request that timed out can still arrive, so a missing file proves nothing
        return Optional.of(new Unknown(new TrinoException(
                DELTAFORGE_COMMIT_OUTCOME_UNKNOWN,
                "Storage failed while version %s of table %s was committed, and the commit may or may not have taken effect (%s). Check the table's history before you retry.".formatted(version, storage.table(), Throwables.getRootCause(failure).getMessage()),
                failure)));
    }

    private Rejected refused(Exception failure)
    {
        return new Rejected(new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot commit to table %s: storage refused to create %s (%s). Nothing was changed.".formatted(storage.table(), storage.commitLocation(version).fileName(), failure), failure));
    }

    private boolean isOurs(LogFile commit)
    {
        return History.commitInfo(storage, commit).flatMap(CommitInfo::transactionId).equals(Optional.of(transactionId));
    }

    private static boolean isRefusal(Exception failure)
    {
        return Throwables.getCausalChain(failure).stream().anyMatch(cause -> cause instanceof AccessDeniedException || cause instanceof UnsupportedOperationException);
    }
}
