package io.trino.plugin.deltaforge.write;

import java.util.concurrent.Callable;

/**
 * Runs one short piece of computing, and may wait before or after it to leave the cores to others.
 */
public interface Pace
{
    Pace FULL_SPEED = Callable::call;

    <T> T run(Callable<T> work)
            throws Exception;
}
