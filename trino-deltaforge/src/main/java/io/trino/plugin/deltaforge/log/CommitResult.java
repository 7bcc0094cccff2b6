package io.trino.plugin.deltaforge.log;

import io.trino.spi.TrinoException;

/**
 * How a commit ended. The files that it names may be deleted only after {@link Rejected}.
 */
public sealed interface CommitResult
{
    default long versionOrThrow()
    {
        return switch (this) {
            case Committed(long version) -> version;
            case Rejected(TrinoException cause) -> throw cause;
            case Unknown(TrinoException cause) -> throw cause;
        };
    }

    record Committed(long version)
            implements CommitResult {}

    /**
     * The commit is not in the log, and never will be.
     */
    record Rejected(TrinoException cause)
            implements CommitResult {}

    /**
     * Storage failed in a way that leaves open whether the commit is in the log, or will yet appear there.
     */
    record Unknown(TrinoException cause)
            implements CommitResult {}
}
