package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;

import java.util.List;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * All that a worker needs to read the row groups of a data file that start in a range of bytes.
 *
 * @param liveRows of the whole file, if the log's count may stand in for reading it
 */
public record FileRange(String tableLocation, ColumnMappingMode mappingMode, AddFile file, long start, long length, OptionalLong liveRows)
{
    private static final int INSTANCE_SIZE = instanceSize(FileRange.class) + instanceSize(AddFile.class);

    public FileRange
    {
        requireNonNull(tableLocation, "tableLocation is null");
        requireNonNull(mappingMode, "mappingMode is null");
        requireNonNull(file, "file is null");
        checkArgument(start >= 0 && length >= 0, "The range is negative");
    }

    public FileRange(String tableLocation, ColumnMappingMode mappingMode, AddFile file, long start, long length)
    {
        this(tableLocation, mappingMode, file, start, length, OptionalLong.empty());
    }

    /**
     * The whole file.
     */
    public static FileRange of(Snapshot snapshot, AddFile file)
    {
        return new FileRange(snapshot.location().toString(), snapshot.definition().mappingMode(), file, 0, file.size());
    }

    FileRange withLiveRows(long count)
    {
        return new FileRange(tableLocation, mappingMode, file, start, length, OptionalLong.of(count));
    }

    /**
     * Cuts this range into the fewest equal parts that are no longer than the given size.
     */
    public List<FileRange> divide(long maxLength)
    {
        if (length <= maxLength) {
            return ImmutableList.of(this);
        }
        long partLength = ceilDiv(length, ceilDiv(length, maxLength));
        ImmutableList.Builder<FileRange> parts = ImmutableList.builder();
        for (long offset = 0; offset < length; offset += partLength) {
            parts.add(new FileRange(tableLocation, mappingMode, file, start + offset, min(partLength, length - offset), liveRows));
        }
        return parts.build();
    }

    public Location table()
    {
        return Location.of(tableLocation);
    }

    public long retainedSizeInBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(file.path());
    }
}
