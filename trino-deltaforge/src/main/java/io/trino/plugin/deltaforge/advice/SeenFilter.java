package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparingDouble;

/**
 * How one scan filtered a table, values included. It never leaves memory.
 *
 * @param alternatives one of them holds for each row that the scan wanted
 */
record SeenFilter(List<Map<FieldPath, Domain>> alternatives, long retainedSize)
{
    static final int MAX_RANGES = 64;

    private static final int MAX_ALTERNATIVES = 4;
    private static final int BYTES_PER_FILTER = 512;

    /**
     * Empty if the scan filtered on nothing that could be a key.
     *
     * @param joinColumns those that a join could have narrowed, whether or not it did
     */
    static Optional<SeenFilter> of(RowFilter filter, Set<ScanColumn> joinColumns)
    {
        Map<ScanColumn, Domain> joins = joinColumns.stream().filter(ScanColumn::filterable).collect(toImmutableMap(column -> column, column -> Domain.all(column.storedType())));
        List<TupleDomain<ScanColumn>> all = filter.alternatives();
        List<Map<FieldPath, Domain>> alternatives = (all.size() <= MAX_ALTERNATIVES ? all : ImmutableList.of(TupleDomain.columnWiseUnion(all))).stream()
                .map(alternative -> byPath(Stream.concat(joins.entrySet().stream(), alternative.simplify(MAX_RANGES).getDomains().orElseThrow().entrySet().stream())))
                .toList();
        if (alternatives.stream().allMatch(Map::isEmpty)) {
            return Optional.empty();
        }
        long size = alternatives.stream().flatMap(alternative -> alternative.values().stream()).mapToLong(Domain::getRetainedSizeInBytes).sum();
        return Optional.of(new SeenFilter(alternatives, BYTES_PER_FILTER + size));
    }

    Stream<List<String>> columns()
    {
        return alternatives.stream().flatMap(alternative -> alternative.keySet().stream()).map(FieldPath::physicalNames).distinct();
    }

    /**
     * Leaves out columns that the sample lacks, or that have since changed their type.
     */
    FilterShape measure(TableSample sample)
    {
        return new FilterShape(alternatives.stream()
                .map(alternative -> alternative.entrySet().stream()
                        .flatMap(entry -> sample.column(entry.getKey().physicalNames())
                                .filter(column -> column.type().equals(entry.getValue().getType()))
                                .map(column -> column.measure(entry.getValue()))
                                .stream())
                        .sorted(comparingDouble(Term::share))
                        .limit(FilterShape.MAX_TERMS)
                        .toList())
                .toList());
    }

    private static Map<FieldPath, Domain> byPath(Stream<Map.Entry<ScanColumn, Domain>> domains)
    {
        return domains.filter(entry -> entry.getKey().inSchema() && entry.getKey().path().type().hasBounds())
                .collect(toImmutableMap(entry -> entry.getKey().path(), Map.Entry::getValue, (_, narrowed) -> narrowed));
    }
}
