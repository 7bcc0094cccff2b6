package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import io.trino.plugin.deltaforge.schema.Limits;

import java.util.Map;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static com.fasterxml.jackson.annotation.Nulls.FAIL;
import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * A file of the change data feed.
 *
 * @param dataChange always false
 */
public record ChangeFile(String path, @JsonInclude(content = ALWAYS) Map<String, String> partitionValues, @JsonSetter(nulls = FAIL) long size, boolean dataChange)
        implements Action
{
    public ChangeFile
    {
        requireNonNull(path, "path is null");
        checkArgument(Limits.isFileSize(size), "the size of %s is %s", path, size);
        partitionValues = StringMaps.copyOf(partitionValues);
    }
}
