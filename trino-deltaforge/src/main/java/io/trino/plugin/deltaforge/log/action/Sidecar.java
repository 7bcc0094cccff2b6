package io.trino.plugin.deltaforge.log.action;

import static java.util.Objects.requireNonNull;

/**
 * A Parquet file that holds some of the file actions of a V2 checkpoint.
 */
public record Sidecar(String path, long sizeInBytes, long modificationTime)
        implements Action
{
    public Sidecar
    {
        requireNonNull(path, "path is null");
    }
}
