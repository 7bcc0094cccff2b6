package io.trino.plugin.deltaforge.product.local;

/**
 * Something that runs SQL in its own dialect.
 */
public interface Engine
        extends AutoCloseable
{
    /**
     * Runs any statement to its end.
     *
     * @throws QueryException if the engine reports an error
     */
    Rows query(String sql);

    @Override
    void close();
}
