package io.trino.plugin.deltaforge.log;

import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;

/**
 * When each commit was made: by its in-commit timestamp from the version that turned those on, and else by its file's time.
 */
final class History
{
    private final LogStorage storage;
    private final long earliestVersion;
    private final long firstStampedVersion;
    private final NavigableMap<Long, Long> fileTimes = new TreeMap<>();

    History(LogStorage storage, Snapshot latest)
    {
        this.storage = storage;
        LogListing listing = LogListing.list(storage, 0);
        earliestVersion = listing.earliestVersion();
        TableDefinition definition = latest.definition();
        firstStampedVersion = definition.uses(TableFeature.IN_COMMIT_TIMESTAMP) ? definition.properties().inCommitTimestampsSinceVersion() : Long.MAX_VALUE;
        // Clocks differ between writers, but time must grow with the version
        long time = Long.MIN_VALUE;
        for (Map.Entry<Long, Long> commit : listing.commits().headMap(latest.version(), true).entrySet()) {
            time = Math.max(time + 1, commit.getValue());
            fileTimes.put(commit.getKey(), time);
        }
    }

    static Optional<CommitInfo> commitInfo(LogStorage storage, LogFile commit)
    {
        return storage.actions(commit, EnumSet.of(ActionKind.COMMIT_INFO)).stream().map(CommitInfo.class::cast).findFirst();
    }

    Stream<HistoryEntry> entries(long firstVersion, long lastVersion)
    {
        if (firstVersion > lastVersion) {
            return Stream.empty();
        }
        return storage.workers().map(fileTimes.subMap(firstVersion, true, lastVersion, true).descendingKeySet(), this::entry);
    }

    /**
     * Goes by the times of the files, which needs no commit to be read. They are not earlier than in-commit timestamps.
     */
    void forEachActionSince(Instant start, Set<ActionKind> kinds, BiConsumer<Instant, Action> consumer)
    {
        storage.workers()
                .map(Maps.filterValues(fileTimes, time -> time >= start.toEpochMilli()).keySet(), version -> Map.entry(version, storage.actions(storage.commit(version), kinds)))
                .forEach(commit -> commit.getValue().forEach(action -> consumer.accept(Instant.ofEpochMilli(fileTimes.get(commit.getKey())), action)));
    }

    long versionAt(Instant time)
    {
        // After a table is copied its files are newer than its in-commit timestamps, so the two kinds are searched apart
        NavigableMap<Long, Long> versions = fileTimes.tailMap(earliestVersion, true);
        long boundary = Math.max(earliestVersion, firstStampedVersion);
        return search(List.copyOf(versions.tailMap(boundary, true).keySet()), time)
                .or(() -> search(List.copyOf(versions.headMap(boundary, false).keySet()), time))
                .orElseThrow(() -> new TrinoException(INVALID_ARGUMENTS, "Table %s has no version at or before %s.%s".formatted(
                        storage.table(),
                        time,
                        versions.isEmpty() ? "" : " The earliest is from %s.".formatted(timestamp(versions.firstKey())))));
    }

    private Optional<Long> search(List<Long> versions, Instant time)
    {
        int low = 0;
        int high = versions.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (timestamp(versions.get(middle)).isAfter(time)) {
                high = middle;
            }
            else {
                low = middle + 1;
            }
        }
        return low == 0 ? Optional.empty() : Optional.of(versions.get(low - 1));
    }

    private Instant timestamp(long version)
    {
        return version < firstStampedVersion ? Instant.ofEpochMilli(fileTimes.get(version)) : entry(version).timestamp();
    }

    private HistoryEntry entry(long version)
    {
        Optional<CommitInfo> info = commitInfo(storage, storage.commit(version));
        long fileTime = fileTimes.get(version);
        long time = info.filter(_ -> version >= firstStampedVersion).map(value -> value.inCommitTimestamp().orElse(fileTime)).orElse(fileTime);
        return new HistoryEntry(version, Instant.ofEpochMilli(time), info);
    }
}
