package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * A condition on rows that statistics can judge: all the domains hold, and one branch of each choice does.
 * The choices keep an OR across columns, which a {@link TupleDomain} cannot express.
 */
public record RowFilter(TupleDomain<ScanColumn> domains, Set<List<RowFilter>> choices)
{
    public static final RowFilter ALL = of(TupleDomain.all());

    private static final int MAX_ALTERNATIVES = 16;
    private static final int RANGES_SHOWN = 10;

    public RowFilter
    {
        requireNonNull(domains, "domains is null");
        choices = ImmutableSet.copyOf(choices);
    }

    public static RowFilter of(TupleDomain<ScanColumn> domains)
    {
        return new RowFilter(domains, ImmutableSet.of());
    }

    public static RowFilter anyOf(List<RowFilter> branches)
    {
        if (branches.contains(ALL)) {
            return ALL;
        }
        Optional<TupleDomain<ScanColumn>> union = branches.stream().allMatch(branch -> branch.choices.isEmpty())
                ? TupleDomain.strictUnion(branches.stream().map(RowFilter::domains).toList())
                : Optional.empty();
        return union.map(RowFilter::of).orElseGet(() -> new RowFilter(TupleDomain.all(), ImmutableSet.of(ImmutableList.copyOf(branches))));
    }

    public RowFilter and(RowFilter other)
    {
        return new RowFilter(domains.intersect(other.domains), Sets.union(choices, other.choices));
    }

    public Set<ScanColumn> columns()
    {
        return Stream.concat(
                        domains.getDomains().stream().flatMap(byColumn -> byColumn.keySet().stream()),
                        choices.stream().flatMap(List::stream).flatMap(branch -> branch.columns().stream()))
                .collect(toImmutableSet());
    }

    /**
     * A short list of domains, one of which holds for every matching row.
     */
    public List<TupleDomain<ScanColumn>> alternatives()
    {
        List<TupleDomain<ScanColumn>> alternatives = ImmutableList.of(domains);
        for (List<RowFilter> choice : choices) {
            List<TupleDomain<ScanColumn>> branches = choice.stream().flatMap(branch -> branch.alternatives().stream()).toList();
            List<TupleDomain<ScanColumn>> factors = alternatives.size() * branches.size() <= MAX_ALTERNATIVES ? branches : ImmutableList.of(TupleDomain.columnWiseUnion(branches));
            alternatives = alternatives.stream()
                    .flatMap(alternative -> factors.stream().map(alternative::intersect))
                    .collect(toImmutableList());
        }
        return alternatives.stream().filter(alternative -> !alternative.isNone()).collect(toImmutableList());
    }

    @Override
    public String toString()
    {
        if (domains.isNone()) {
            return "false";
        }
        return Stream.concat(
                        domains.getDomains().orElse(Map.of()).entrySet().stream().map(entry -> entry.getKey() + " in " + entry.getValue().toString(RANGES_SHOWN)),
                        choices.stream().map(choice -> choice.stream().map(RowFilter::toString).collect(joining(" or ", "(", ")"))))
                .collect(joining(" and "));
    }
}
