package io.trino.plugin.deltaforge.clustering;

/**
 * A file as the planner sees it.
 *
 * @param id the caller's number for the file
 * @param partition equal for the files that may be merged
 * @param run equal for files that were laid out together, which merging among themselves cannot improve
 * @param madeForTargetSize whether that run aimed at today's file size
 */
public record Candidate(int id, int partition, long size, double deletedShare, Origin origin, int run, boolean madeForTargetSize, Box box)
{
    public enum Origin
    {
        UNCLUSTERED,
        CURRENT_KEYS,
        OTHER_KEYS,
        OTHER_PROVIDER,
    }

    double liveSize()
    {
        return Math.max(1, size * (1 - deletedShare));
    }
}
