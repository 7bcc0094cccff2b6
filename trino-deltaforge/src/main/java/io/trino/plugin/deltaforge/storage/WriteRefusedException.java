package io.trino.plugin.deltaforge.storage;

import java.io.IOException;

/**
 * A write that was never sent to the store, or that was sent once and turned down, so it cannot take effect later.
 */
public final class WriteRefusedException
        extends IOException
{
    WriteRefusedException(String message, Throwable cause)
    {
        super(message, cause);
    }
}
