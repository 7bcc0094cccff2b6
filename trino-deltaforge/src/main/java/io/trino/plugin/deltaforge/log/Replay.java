package io.trino.plugin.deltaforge.log;

import io.airlift.log.Logger;
import io.trino.plugin.deltaforge.log.LogCache.Key;
import io.trino.plugin.deltaforge.schema.JsonTrees;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Finds the checkpoint and the commits that make up a version.
 */
final class Replay
{
    private static final Logger log = Logger.get(Replay.class);

    // Moving to a newer checkpoint means decoding its columns anew, so it is worth doing only now and then
    private static final int MAX_COMMITS_BETWEEN_LISTINGS = 100;
    private static final int MAX_HINT_BYTES = 16 * 1024 * 1024;
    private static final Checkpoint.Content NO_CHECKPOINT = new Checkpoint.Content(TableActions.NONE, List.of(), List.of());

    private final LogStorage storage;

    Replay(LogStorage storage)
    {
        this.storage = storage;
    }

    /**
     * Always asks storage. A cached table in an object store costs two requests, and one more for each new commit.
     */
    Optional<TableState> latest()
    {
        Key<TableState> key = new Key<>(TableState.class, storage.table());
        return storage.cache().find(key)
                .flatMap(this::refresh)
                .or(() -> load(OptionalLong.empty()))
                .map(state -> storage.cache().put(key, state));
    }

    Optional<TableState> at(long version)
    {
        return load(OptionalLong.of(version));
    }

    private Optional<TableState> refresh(TableState cached)
    {
        // One listing takes the place of two probes. On a disk it would read the whole directory.
        Optional<LogListing> listing = ObjectStore.holds(storage.table()) ? Optional.of(LogListing.list(storage, cached.firstVersion())) : Optional.empty();
        long lastVersion = listing.map(files -> files.latestVersion().orElse(-1)).orElse(Long.MAX_VALUE);
        LogFile oldest = cached.oldestFile();
        List<LogFile> newer = new ArrayList<>();
        for (long version = cached.version() + 1; version <= cached.listedVersion() + MAX_COMMITS_BETWEEN_LISTINGS; version++) {
            Optional<LogFile> commit = version <= lastVersion ? storage.findCommit(version) : Optional.empty();
            if (commit.isEmpty()) {
                // Checked last: while the cached version is there, no later one can have been cleaned up.
                // A bulk delete keeps no order, though, so a listing that goes further has the last word.
                if ((listing.isPresent() && version <= lastVersion)
                        || cached.lastCommit().filter(storage::isUnchanged).isEmpty()
                        || !listing.map(files -> files.holds(cached.firstVersion(), oldest)).orElseGet(() -> isStillThere(cached))) {
                    break;
                }
                return Optional.of(newer.isEmpty() ? cached : cached.advance(storage, newer));
            }
            newer.add(commit.get());
        }
        return Optional.empty();
    }

    private boolean isStillThere(TableState cached)
    {
        return cached.checkpointFiles().isEmpty() ? storage.exists(cached.oldestFile().location()) : storage.isAsListed(cached.oldestFile());
    }

    private Optional<TableState> load(OptionalLong wanted)
    {
        long limit = wanted.orElse(Long.MAX_VALUE);
        long hint = readHint();
        if (hint > 0 && hint <= limit) {
            LogListing listing = LogListing.list(storage, hint);
            Optional<TableState> state = fromCheckpoint(listing, wanted, new ArrayList<>());
            if (state.isPresent()) {
                return state;
            }
        }
        LogListing listing = LogListing.list(storage, 0);
        if (listing.latestVersion().isEmpty()) {
            return Optional.empty();
        }
        if (limit < listing.earliestVersion()) {
            throw new TrinoException(INVALID_ARGUMENTS, "Version %s of table %s has been cleaned up. The earliest version is %s.".formatted(limit, storage.table(), listing.earliestVersion()));
        }
        List<TrinoException> failures = new ArrayList<>();
        return fromCheckpoint(listing, wanted, failures).or(() -> {
            if (!failures.isEmpty() && !listing.commits().containsKey(0L)) {
                throw failures.getFirst();
            }
            return Optional.of(replay(NO_CHECKPOINT, 0, wanted.orElse(listing.latestVersion().orElseThrow())));
        });
    }

    private Optional<TableState> fromCheckpoint(LogListing listing, OptionalLong wanted, List<TrinoException> failures)
    {
        for (Checkpoint checkpoint : listing.checkpointsUpTo(wanted.orElse(Long.MAX_VALUE))) {
            Checkpoint.Content content;
            try {
                content = checkpoint.read(storage);
            }
            catch (TrinoException e) {
                // A checkpoint only repeats the commits before it, so an older one may do
                log.warn("Cannot use checkpoint %s of %s: %s", checkpoint.version(), storage.table(), e.getMessage());
                failures.add(e);
                continue;
            }
            if (!failures.isEmpty() && !listing.commits().containsKey(checkpoint.version() + 1)) {
                throw failures.getFirst();
            }
            return Optional.of(replay(content, checkpoint.version() + 1, wanted.orElse(listing.latestVersion().orElseThrow())));
        }
        return Optional.empty();
    }

    /**
     * Commits are read by name, because a listing can miss one that is written meanwhile and show the next.
     */
    private TableState replay(Checkpoint.Content checkpoint, long firstCommit, long version)
    {
        List<LogFile> commits = storage.workers().map(() -> LongStream.rangeClosed(firstCommit, version).iterator(), storage::commit).toList();
        return TableState.of(storage, version, checkpoint, commits);
    }

    private long readHint()
    {
        try {
            byte[] hint = storage.readStart(storage.hintLocation(), MAX_HINT_BYTES).orElse(new byte[0]);
            return JsonTrees.parse("the hint", new String(hint, UTF_8)).path("version").asLong();
        }
        catch (IllegalArgumentException _) {
            // The hint only shortens the listing
            return 0;
        }
    }
}
