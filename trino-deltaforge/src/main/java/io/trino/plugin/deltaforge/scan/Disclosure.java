package io.trino.plugin.deltaforge.scan;

/**
 * What a query may show of a column. Each level allows all that those before it do.
 */
public enum Disclosure
{
    /**
     * The column cannot be read.
     */
    NOTHING,
    /**
     * The values of the rows, to which the engine applies its filters and masks.
     */
    ROWS,
    /**
     * Which files and pages a filter rules out. Estimates and metrics show that.
     */
    SKIPPING,
    /**
     * The least and the greatest value, as SHOW STATS and a query's JSON give them.
     */
    RANGE;

    public boolean allows(Disclosure level)
    {
        return compareTo(level) >= 0;
    }
}
