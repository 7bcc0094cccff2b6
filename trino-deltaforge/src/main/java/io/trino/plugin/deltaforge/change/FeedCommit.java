package io.trino.plugin.deltaforge.change;

import com.google.common.collect.Sets;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.HistoryEntry;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.log.action.RemoveFile;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;

/**
 * Finds the changed rows of one commit. Its change files hold them all, if it has any. Otherwise they follow from its adds and removes.
 */
final class FeedCommit
{
    private static final List<String> MERGE_ROW_COUNTS = List.of("numTargetRowsInserted", "numTargetRowsUpdated", "numTargetRowsDeleted");

    private final Snapshot table;
    private final HistoryEntry entry;
    private final TrinoFileSystem fileSystem;
    private final long maxSplitSize;
    private final boolean changesNoRow;
    private final List<ChangeFile> changeFiles = new ArrayList<>();
    private final Map<String, AddFile> added = new LinkedHashMap<>();
    private final Map<String, RemoveFile> removed = new LinkedHashMap<>();
    private boolean redefinesTable;

    /**
     * @param table the version whose columns are read
     */
    FeedCommit(Snapshot table, HistoryEntry entry, TrinoFileSystem fileSystem, long maxSplitSize)
    {
        this.table = table;
        this.entry = entry;
        this.fileSystem = fileSystem;
        this.maxSplitSize = maxSplitSize;
        // Spark's MERGE can rewrite files and change nothing, which leaves it no change file to write
        changesNoRow = entry.commitInfo()
                .filter(info -> info.operation().equals(Optional.of("MERGE")))
                .map(CommitInfo::operationMetrics)
                .filter(metrics -> MERGE_ROW_COUNTS.stream().map(metrics::get).allMatch("0"::equals))
                .isPresent();
    }

    void add(Action action)
    {
        switch (action) {
            case ChangeFile file -> changeFiles.add(file);
            case AddFile file when file.dataChange() && !changesNoRow -> added.put(LogPaths.canonical(file.path()), file.withStats(Optional.empty()));
            case RemoveFile file when file.dataChange() && !changesNoRow -> removed.put(LogPaths.canonical(file.path()), file);
            default -> redefinesTable |= action instanceof Metadata || action instanceof Protocol;
        }
    }

    boolean redefinesTable()
    {
        return redefinesTable;
    }

    boolean removesUnrecordedRows()
    {
        return changeFiles.isEmpty() && !removed.isEmpty();
    }

    List<FeedSplit> splits()
    {
        if (!changeFiles.isEmpty()) {
            return changeFiles.stream()
                    .flatMap(file -> splits(readable(file.path(), file.partitionValues(), file.size(), Optional.empty()), Optional.empty(), Optional.empty()))
                    .toList();
        }
        return Sets.union(removed.keySet(), added.keySet()).stream().flatMap(path -> difference(removed.get(path), added.get(path))).toList();
    }

    /**
     * One of the two can be null.
     */
    private Stream<FeedSplit> difference(RemoveFile before, AddFile after)
    {
        if (before == null) {
            return splits(after, Optional.of(ChangeType.INSERT), Optional.empty());
        }
        if (after == null) {
            return splits(readable(before), Optional.of(ChangeType.DELETE), Optional.empty());
        }
        // Rows come back when a table is restored
        AddFile earlier = readable(after.path(), after.partitionValues(), after.size(), before.deletionVector());
        return Stream.concat(
                after.deletionVector().stream().flatMap(vector -> splits(earlier, Optional.of(ChangeType.DELETE), Optional.of(vector))),
                before.deletionVector().stream().flatMap(vector -> splits(after, Optional.of(ChangeType.INSERT), Optional.of(vector))));
    }

    private Stream<FeedSplit> splits(AddFile file, Optional<ChangeType> type, Optional<DeletionVectorDescriptor> among)
    {
        return FileRange.of(table, file).divide(maxSplitSize).stream().map(range -> new FeedSplit(range, type, among, entry.version(), entry.timestamp().toEpochMilli()));
    }

    private AddFile readable(RemoveFile file)
    {
        Location location = file.location(table.location());
        // Spark leaves out the values that are null
        if (!file.extendedFileMetadata() && file.partitionValues().isEmpty() && !table.definition().partitionColumns().isEmpty()) {
            throw new TrinoException(DELTAFORGE_INVALID_LOG, "Cannot read the changes of version %s: the log gives no partition values for the removed file %s".formatted(entry.version(), location));
        }
        try {
            return readable(file.path(), file.partitionValues(), file.size().isPresent() ? file.size().getAsLong() : fileSystem.newInputFile(location).length(), file.deletionVector());
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read the file %s, which version %s removed: %s".formatted(location, entry.version(), e.getMessage()), e);
        }
    }

    private static AddFile readable(String path, Map<String, String> partitionValues, long size, Optional<DeletionVectorDescriptor> vector)
    {
        return new AddFile(path, partitionValues, size, 0, false, Optional.empty(), Map.of(), vector, OptionalLong.empty(), OptionalLong.empty(), Optional.empty());
    }
}
