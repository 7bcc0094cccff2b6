package io.trino.plugin.deltaforge.parquet;

import static com.google.common.base.Strings.lenientFormat;

/**
 * Bytes that contradict the format or each other. {@link FileSource#failure} adds the file's name.
 */
final class DamagedFileException
        extends RuntimeException
{
    DamagedFileException(String problem, Object... arguments)
    {
        super("The file is damaged: " + lenientFormat(problem, arguments));
    }

    static void checkIntact(boolean condition, String problem, Object... arguments)
    {
        if (!condition) {
            throw new DamagedFileException(problem, arguments);
        }
    }
}
