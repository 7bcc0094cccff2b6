package io.trino.plugin.deltaforge.schema;

import static java.util.Locale.ENGLISH;

public enum DeltaPrimitive
        implements DeltaType
{
    BOOLEAN,
    BYTE,
    SHORT,
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    VARIANT,
    /**
     * Never stored; every value is null.
     */
    VOID;

    public String logName()
    {
        return name().toLowerCase(ENGLISH);
    }
}
