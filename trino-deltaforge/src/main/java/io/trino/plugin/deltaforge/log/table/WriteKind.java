package io.trino.plugin.deltaforge.log.table;

/**
 * What a commit does to a table's rows, which decides the features that it must honour.
 */
public enum WriteKind
{
    /**
     * Adds rows and removes none.
     */
    APPEND,
    /**
     * Removes rows and makes no new values.
     */
    DELETE,
    /**
     * Removes rows and adds others, as UPDATE, MERGE and overwriting do.
     */
    UPDATE,
    /**
     * Moves rows to other files without changing them.
     */
    REWRITE,
    /**
     * Writes no rows, as ALTER TABLE, checkpoints and vacuum do.
     */
    METADATA,
}
