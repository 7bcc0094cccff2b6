package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Longs;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.LogStorage.LOG_DIRECTORY;
import static io.trino.plugin.deltaforge.log.LogStorage.SIDECAR_DIRECTORY;

/**
 * The files in a log's directory, from some version on.
 *
 * @param commits the modification time of each commit, by version
 * @param checkpoints the complete ones, newest first
 * @param companions every file other than a commit that belongs to a version: checkpoints, checksums, compacted commits
 */
record LogListing(NavigableMap<Long, Long> commits, List<Checkpoint> checkpoints, ListMultimap<Long, LogFile> companions, List<LogFile> sidecars)
{
    private static final Pattern NAME = Pattern.compile("(\\d{20})\\.(?:(json)|(checkpoint)\\.(?:parquet|\\d{10}\\.(\\d{10})\\.parquet|[^.]+\\.(?:json|parquet))|crc|\\d{20}\\.compacted\\.json)");

    static LogListing list(LogStorage storage, long firstVersion)
    {
        NavigableMap<Long, Long> commits = new TreeMap<>();
        ListMultimap<PartSet, LogFile> parts = ArrayListMultimap.create();
        ListMultimap<Long, LogFile> companions = ArrayListMultimap.create();
        List<LogFile> sidecars = new ArrayList<>();
        String directory = "/" + LOG_DIRECTORY + "/";
        try {
            FileIterator entries = storage.fileSystem().listFilesStartingFrom(storage.directory(), LogStorage.versionName(firstVersion));
            while (entries.hasNext()) {
                FileEntry entry = entries.next();
                LogFile file = LogFile.of(entry);
                String path = entry.location().toString();
                String name = path.substring(path.lastIndexOf(directory) + directory.length());
                Matcher matcher = NAME.matcher(name);
                Long version = matcher.matches() ? Longs.tryParse(matcher.group(1)) : null;
                if (version == null) {
                    if (name.startsWith(SIDECAR_DIRECTORY + "/")) {
                        sidecars.add(file);
                    }
                }
                else if (matcher.group(2) != null) {
                    commits.put(version, file.stamp());
                }
                else {
                    companions.put(version, file);
                    if (matcher.group(3) != null && file.length() > 0) {
                        parts.put(matcher.group(4) == null ? new PartSet(version, 1, name) : new PartSet(version, Long.parseLong(matcher.group(4)), ""), file);
                    }
                }
            }
        }
        catch (IOException e) {
            throw LogStorage.readFailure(storage.directory(), e);
        }
        List<Checkpoint> checkpoints = Multimaps.asMap(parts).entrySet().stream()
                .filter(set -> set.getValue().size() == set.getKey().size())
                .map(set -> new Checkpoint(set.getKey().version(), set.getValue().stream().sorted(Comparator.comparing(part -> part.location().path())).toList()))
                .sorted(Comparator.comparingLong(Checkpoint::version).thenComparing(checkpoint -> checkpoint.parts().getFirst().location().path()).reversed())
                .toList();
        return new LogListing(commits, checkpoints, companions, sidecars);
    }

    OptionalLong latestVersion()
    {
        return Stream.concat(commits.descendingKeySet().stream().limit(1), checkpoints.stream().map(Checkpoint::version)).mapToLong(Long::longValue).max();
    }

    boolean holds(long version, LogFile file)
    {
        return file.location().fileName().equals(LogStorage.versionName(version) + ".json") ? commits.containsKey(version) : companions.containsEntry(version, file);
    }

    List<Checkpoint> checkpointsUpTo(long version)
    {
        return checkpoints.stream().filter(checkpoint -> checkpoint.version() <= version).toList();
    }

    /**
     * The oldest version that can still be rebuilt, given a listing of the whole log.
     */
    long earliestVersion()
    {
        return commits.containsKey(0L) || checkpoints.isEmpty() ? 0 : checkpoints.getLast().version();
    }

    private record PartSet(long version, long size, String name) {}
}
