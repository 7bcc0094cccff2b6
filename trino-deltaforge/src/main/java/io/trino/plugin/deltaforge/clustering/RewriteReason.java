package io.trino.plugin.deltaforge.clustering;

public enum RewriteReason
{
    UNCLUSTERED,
    OTHER_KEYS,
    OTHER_PROVIDER,
    DELETED_ROWS,
    SMALL,
    /**
     * Clustered, but merging it with others makes reads enough cheaper.
     */
    OVERLAP,
    /**
     * Taken only because the run is a full one.
     */
    FULL,
}
