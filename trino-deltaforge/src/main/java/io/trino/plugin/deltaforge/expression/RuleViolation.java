package io.trino.plugin.deltaforge.expression;

import io.trino.spi.TrinoException;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;

/**
 * A row that a rule refuses.
 */
final class RuleViolation
        extends TrinoException
{
    private final String summary;

    /**
     * @param detail the rest of the message, and the only part that quotes the row
     */
    RuleViolation(String summary, String detail, Throwable cause)
    {
        super(CONSTRAINT_VIOLATION, summary + detail, cause);
        this.summary = summary;
    }

    /**
     * An updated row carries old values along, which the user may have no right to read.
     */
    TrinoException ofUpdate()
    {
        return new TrinoException(CONSTRAINT_VIOLATION, summary + " for an updated row");
    }
}
