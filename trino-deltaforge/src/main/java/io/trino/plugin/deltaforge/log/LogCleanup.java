package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.time.temporal.ChronoUnit.DAYS;

/**
 * Deletes the part of a log that no version within the table's retention is built from.
 */
record LogCleanup(LogStorage storage, TableDefinition definition)
{
    void run(Instant now)
    {
        TableProperties properties = definition.properties();
        if (!properties.expiredLogCleanupEnabled()) {
            return;
        }
        LogListing listing = LogListing.list(storage, 0);
        long cutoff = now.minus(properties.logRetention()).truncatedTo(DAYS).toEpochMilli();
        long lastExpired = listing.commits().entrySet().stream().takeWhile(commit -> commit.getValue() <= cutoff).mapToLong(Map.Entry::getKey).max().orElse(-1);
        Optional<Checkpoint> base = listing.checkpointsUpTo(lastExpired).stream().findFirst();
        if (base.isEmpty() || base.get().version() < properties.checkpointProtectionVersion()) {
            return;
        }
        long firstKept = base.get().version();
        List<Location> commits = listing.commits().headMap(firstKept).keySet().stream().map(storage::commitLocation).toList();
        List<Location> companions = listing.companions().entries().stream()
                .filter(file -> file.getKey() < firstKept)
                .sorted(Map.Entry.comparingByKey())
                .map(file -> file.getValue().location())
                .toList();
        if (commits.isEmpty() && companions.isEmpty()) {
            return;
        }
        // From now on the checkpoint is the only record of the versions before it, so it must be readable
        Checkpoint.Content content = base.get().read(storage);
        content.table().toDefinition(storage);
        content.segments().forEach(segment -> segment.readWithStatistics(storage, CheckpointRows.COPIED_FIELDS, _ -> {}));
        content.files().forEach(file -> storage.readActions(file, EnumSet.of(ActionKind.REMOVE), _ -> {}));

        try {
            storage.fileSystem().deleteFiles(commits);
            storage.fileSystem().deleteFiles(companions);
            storage.fileSystem().deleteFiles(unusedSidecars(listing, firstKept, now));
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot delete expired files in %s: %s".formatted(storage.directory(), e.getMessage()), e);
        }
    }

    private List<Location> unusedSidecars(LogListing listing, long firstKept, Instant now)
    {
        // A newer sidecar may belong to a checkpoint that is still being written
        long cutoff = now.minus(1, DAYS).truncatedTo(DAYS).toEpochMilli();
        List<Location> old = listing.sidecars().stream().filter(file -> file.stamp() < cutoff).map(LogFile::location).toList();
        if (old.isEmpty()) {
            return old;
        }
        Set<String> used = listing.checkpoints().stream()
                .filter(checkpoint -> checkpoint.version() >= firstKept)
                .flatMap(checkpoint -> checkpoint.read(storage).files().stream())
                .map(file -> file.location().fileName())
                .collect(toImmutableSet());
        return old.stream().filter(location -> !used.contains(location.fileName())).toList();
    }
}
