package io.trino.plugin.deltaforge.product.local;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.collect.Iterables.limit;

/**
 * A result, with each value as the text that {@link Values} gives it in every engine.
 */
public record Rows(List<String> columns, List<List<String>> values)
{
    public String onlyValue()
    {
        return getOnlyElement(getOnlyElement(values));
    }

    public long onlyLong()
    {
        return Long.parseLong(onlyValue());
    }

    public List<String> column(String name)
    {
        int index = columns.indexOf(name);
        checkArgument(index >= 0, "No column %s in %s", name, columns);
        return values.stream().map(row -> row.get(index)).toList();
    }

    /**
     * A value from the result of {@code EXECUTE optimize}.
     */
    public long metric(String name)
    {
        int row = column("metric_name").indexOf(name);
        checkArgument(row >= 0, "No metric %s in %s", name, values);
        return Long.parseLong(column("metric_value").get(row));
    }

    /**
     * Fails unless both have the same rows, in any order.
     */
    public void assertSameAs(Rows expected, String description)
    {
        Multiset<List<String>> actualRows = ImmutableMultiset.copyOf(values);
        Multiset<List<String>> expectedRows = ImmutableMultiset.copyOf(expected.values);
        if (!actualRows.equals(expectedRows)) {
            throw new AssertionError("%s: got %s rows, expected %s%n  missing, at most 5: %s%n  unexpected, at most 5: %s".formatted(
                    description,
                    actualRows.size(),
                    expectedRows.size(),
                    limit(Multisets.difference(expectedRows, actualRows), 5),
                    limit(Multisets.difference(actualRows, expectedRows), 5)));
        }
    }
}
