package io.trino.plugin.deltaforge.statistics;

/**
 * What a file's bounds prove about a predicate. When they prove nothing, the answer is {@link #SOME_ROWS}.
 */
public enum FileMatch
{
    NO_ROWS,
    SOME_ROWS,
    ALL_ROWS,
}
