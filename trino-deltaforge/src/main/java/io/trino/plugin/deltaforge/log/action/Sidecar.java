package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonSetter;
import io.trino.plugin.deltaforge.schema.Limits;

import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * A Parquet file that holds some of the file actions of a V2 checkpoint.
 */
public record Sidecar(String path, @JsonSetter(nulls = FAIL) long sizeInBytes, long modificationTime)
        implements Action
{
    public Sidecar
    {
        requireNonNull(path, "path is null");
        checkArgument(Limits.isFileSize(sizeInBytes), "the size of %s is %s", path, sizeInBytes);
    }
}
