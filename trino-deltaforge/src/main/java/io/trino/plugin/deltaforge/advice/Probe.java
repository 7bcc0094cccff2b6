package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.advice.Recent.Weighted;
import io.trino.plugin.deltaforge.advice.Workloads.Workload;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

/**
 * A recorded filter with values from the sample filled in.
 */
record Probe(List<List<Condition>> alternatives)
{
    private static final int COUNT = 512;

    /**
     * Probes of equal weight. Like ones are neighbours, so every n-th of them is a fair part.
     */
    static List<Probe> replay(Workload workload)
    {
        List<Weighted<FilterShape>> filters = workload.filters().stream()
                .sorted(comparing((Weighted<FilterShape> filter) -> filter.value().columns().map(List::toString).sorted().collect(joining()))
                        .thenComparingDouble(filter -> filter.value().terms().mapToDouble(Term::share).sum()))
                .toList();
        // The same evidence gives the same advice
        RandomGenerator random = new SplittableRandom(0);
        double step = workload.scans() / COUNT;
        double weight = 0;
        List<Probe> probes = new ArrayList<>();
        for (Weighted<FilterShape> filter : filters) {
            weight += filter.weight();
            while ((probes.size() + 0.5) * step < weight) {
                probes.add(new Probe(filter.value().alternatives().stream().map(terms -> Condition.draw(terms, workload.sample(), random)).toList()));
            }
        }
        return probes;
    }

    Stream<Condition> conditions()
    {
        return alternatives.stream().flatMap(List::stream);
    }

    /**
     * Of the rows that pass, if the columns are independent.
     */
    double share()
    {
        return Math.min(1, alternatives.stream().mapToDouble(conditions -> conditions.stream().mapToDouble(Condition::share).reduce(1, (left, right) -> left * right)).sum());
    }

    RowFilter toFilter(TableDefinition table)
    {
        return RowFilter.anyOf(alternatives.stream()
                .map(conditions -> conditions.stream().collect(toImmutableMap(condition -> ScanColumn.of(table, condition.column().path()), Condition::toDomain, Domain::intersect)))
                .map(domains -> RowFilter.of(TupleDomain.withColumnDomains(domains)))
                .toList());
    }
}
