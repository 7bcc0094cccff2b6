package io.trino.plugin.deltaforge.parquet;

import com.google.errorprone.annotations.FormatMethod;

/**
 * Bytes that contradict the format or each other. {@link FileSource#failure} adds the file's name.
 */
final class DamagedFileException
        extends RuntimeException
{
    @FormatMethod
    DamagedFileException(String problem, Object... arguments)
    {
        super("The file is damaged: " + problem.formatted(arguments));
    }

    @FormatMethod
    static void checkIntact(boolean condition, String problem, Object... arguments)
    {
        if (!condition) {
            throw new DamagedFileException(problem, arguments);
        }
    }
}
