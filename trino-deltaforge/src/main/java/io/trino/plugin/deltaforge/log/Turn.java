package io.trino.plugin.deltaforge.log;

/**
 * Keeps others from doing something with a table until it is closed. Closing it again does nothing.
 */
public interface Turn
        extends AutoCloseable
{
    Turn NONE = () -> {};

    @Override
    void close();
}
