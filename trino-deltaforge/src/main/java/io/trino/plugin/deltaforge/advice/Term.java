package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * What a filter asked of one column.
 *
 * @param column physical names, which a rename keeps
 * @param parts how many values or ranges
 * @param share of the table's rows that have one of them
 * @param nulls whether nulls pass too
 */
public record Term(List<String> column, Kind kind, int parts, double share, boolean nulls)
{
    public enum Kind
    {
        VALUES,
        RANGES,
        LOWEST,
        HIGHEST,
    }

    public Term
    {
        column = ImmutableList.copyOf(column);
        requireNonNull(kind, "kind is null");
        checkArgument(parts >= 0 && parts <= SeenFilter.MAX_RANGES && share >= 0 && share <= 1, "A count or a share is out of range");
    }
}
