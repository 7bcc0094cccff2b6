package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.schema.Limits;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * @param extendedFileMetadata whether the partition values and the size are given
 */
public record RemoveFile(
        String path,
        OptionalLong deletionTimestamp,
        @JsonSetter(nulls = FAIL) boolean dataChange,
        boolean extendedFileMetadata,
        @JsonInclude(content = ALWAYS) Map<String, String> partitionValues,
        OptionalLong size,
        @JsonInclude(value = NON_EMPTY, content = ALWAYS) Map<String, String> tags,
        Optional<DeletionVectorDescriptor> deletionVector,
        OptionalLong baseRowId,
        OptionalLong defaultRowCommitVersion)
        implements Action
{
    public RemoveFile
    {
        requireNonNull(path, "path is null");
        checkArgument(Limits.isFileSize(size.orElse(0)), "the size of %s is %s", path, size.orElse(0));
        partitionValues = StringMaps.copyOf(partitionValues);
        tags = StringMaps.copyOf(tags);
    }

    public RemoveFile withoutDataChange()
    {
        return new RemoveFile(path, deletionTimestamp, false, extendedFileMetadata, partitionValues, size, tags, deletionVector, baseRowId, defaultRowCommitVersion);
    }

    public Location location(Location table)
    {
        return LogPaths.resolve(table, path);
    }
}
