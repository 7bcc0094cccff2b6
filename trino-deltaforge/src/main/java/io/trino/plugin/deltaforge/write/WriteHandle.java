package io.trino.plugin.deltaforge.write;

/**
 * A handle from which a sink can be made.
 */
public interface WriteHandle
{
    WriteTarget target();
}
