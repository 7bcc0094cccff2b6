package io.trino.plugin.deltaforge.storage;

import java.io.IOException;

/**
 * A write that was never sent to the store, so it cannot take effect later.
 */
public final class WriteRefusedException
        extends IOException
{
    WriteRefusedException(String message, Throwable cause)
    {
        super(message, cause);
    }
}
