package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.statistics.LooseStatistics;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * @param path a URI, exactly as the log spells it
 * @param partitionValues by physical name; a value can be null
 */
public record AddFile(
        String path,
        @JsonInclude(content = ALWAYS) Map<String, String> partitionValues,
        @JsonSetter(nulls = FAIL) long size,
        long modificationTime,
        @JsonSetter(nulls = FAIL) boolean dataChange,
        Optional<String> stats,
        @JsonInclude(value = NON_EMPTY, content = ALWAYS) Map<String, String> tags,
        Optional<DeletionVectorDescriptor> deletionVector,
        OptionalLong baseRowId,
        OptionalLong defaultRowCommitVersion,
        Optional<String> clusteringProvider)
        implements Action
{
    public AddFile
    {
        requireNonNull(path, "path is null");
        checkArgument(Limits.isFileSize(size), "the size of %s is %s", path, size);
        partitionValues = StringMaps.copyOf(partitionValues);
        tags = StringMaps.copyOf(tags);
    }

    /**
     * A new file.
     *
     * @param relativePath the path below the table's location, not encoded
     */
    public static AddFile of(String relativePath, Map<String, String> partitionValues, long size, long modificationTime, String stats)
    {
        return new AddFile(LogPaths.encode(relativePath), partitionValues, size, modificationTime, true, Optional.of(stats), ImmutableMap.of(), Optional.empty(), OptionalLong.empty(), OptionalLong.empty(), Optional.empty());
    }

    /**
     * With all that the log knows about the file, so that no request has to ask.
     */
    public TrinoInputFile open(TrinoFileSystem fileSystem, Location table)
    {
        return fileSystem.newInputFile(location(table), size, Instant.ofEpochMilli(modificationTime));
    }

    public Location location(Location table)
    {
        return LogPaths.resolve(table, path);
    }

    public static List<Location> locations(Location table, List<AddFile> files)
    {
        return files.stream().map(file -> file.location(table)).toList();
    }

    /**
     * All rows of the data file, deleted ones included. Each call parses the statistics.
     */
    public OptionalLong recordCount()
    {
        return stats.map(StatisticsLayout::recordCount).orElse(OptionalLong.empty());
    }

    /**
     * As {@link PartitionValues#parse} gives it.
     */
    public Object partitionValue(DeltaField column, Location table)
    {
        try {
            return PartitionValues.parse(column, PartitionValues.text(column, partitionValues));
        }
        catch (TrinoException e) {
            throw new TrinoException(e::getErrorCode, "%s: %s".formatted(location(table), e.getRawMessage()), e);
        }
    }

    public long deletedRows()
    {
        return deletionVector.map(DeletionVectorDescriptor::cardinality).orElse(0L);
    }

    public AddFile withClustering(Optional<String> provider, Map<String, String> newTags)
    {
        return new AddFile(path, partitionValues, size, modificationTime, dataChange, stats, newTags, deletionVector, baseRowId, defaultRowCommitVersion, provider);
    }

    public AddFile withStats(Optional<String> newStats)
    {
        return new AddFile(path, partitionValues, size, modificationTime, dataChange, newStats, tags, deletionVector, baseRowId, defaultRowCommitVersion, clusteringProvider);
    }

    public AddFile withDataChange(boolean newDataChange)
    {
        return new AddFile(path, partitionValues, size, modificationTime, newDataChange, stats, tags, deletionVector, baseRowId, defaultRowCommitVersion, clusteringProvider);
    }

    public AddFile withRowIds(long firstRowId, long commitVersion)
    {
        return new AddFile(path, partitionValues, size, modificationTime, dataChange, stats, tags, deletionVector, OptionalLong.of(firstRowId), OptionalLong.of(commitVersion), clusteringProvider);
    }

    /**
     * The same file with more rows deleted. Commit it together with the removal of this one.
     *
     * @param rowCount all rows of the data file, deleted ones included
     */
    public AddFile withDeletionVector(DeletionVectorDescriptor vector, long rowCount)
    {
        Optional<String> loose = Optional.of(LooseStatistics.loosen(stats, rowCount, deletedRows()));
        return new AddFile(path, partitionValues, size, modificationTime, dataChange, loose, tags, Optional.of(vector), baseRowId, defaultRowCommitVersion, clusteringProvider);
    }

    public RemoveFile toRemove(long deletionTimestamp, boolean changesData)
    {
        return new RemoveFile(path, OptionalLong.of(deletionTimestamp), changesData, true, partitionValues, OptionalLong.of(size), tags, deletionVector, baseRowId, defaultRowCommitVersion);
    }
}
