package io.trino.plugin.deltaforge.product.local;

public final class QueryException
        extends RuntimeException
{
    QueryException(String message, String sql, Throwable cause)
    {
        super(message, cause);
        // Apart from the message, so that a test of the message cannot match the statement's own text
        addSuppressed(new Exception("SQL: " + sql));
    }
}
