package io.trino.plugin.deltaforge.log.action;

import com.fasterxml.jackson.annotation.JsonInclude;

import java.util.Map;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static java.util.Objects.requireNonNull;

/**
 * A file of the change data feed.
 *
 * @param dataChange always false
 */
public record ChangeFile(String path, @JsonInclude(content = ALWAYS) Map<String, String> partitionValues, long size, boolean dataChange)
        implements Action
{
    public ChangeFile
    {
        requireNonNull(path, "path is null");
        partitionValues = StringMaps.copyOf(partitionValues);
    }
}
