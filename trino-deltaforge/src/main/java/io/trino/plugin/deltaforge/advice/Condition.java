package io.trino.plugin.deltaforge.advice;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A {@link Term} with values from the sample filled in.
 */
record Condition(ColumnSample column, List<Span> spans, boolean nulls)
{
    private static final int TRIES = 256;
    private static final double GOOD_FIT = 0.1;
    private static final double NO_FIT = 100;

    /**
     * Ranks, both included.
     */
    record Span(int low, int high) {}

    /**
     * Conditions of these shapes that one row of the sample meets if it can, so that filters on related columns go together.
     */
    static List<Condition> draw(List<Term> terms, TableSample sample, RandomGenerator random)
    {
        List<Pattern> patterns = terms.stream().flatMap(term -> sample.column(term.column()).map(column -> new Pattern(term, column)).stream()).toList();
        int row = fittingRow(patterns, sample.rowCount(), random);
        return patterns.stream().map(pattern -> pattern.fill(row, random)).toList();
    }

    boolean overlaps(int low, int high, boolean hasNulls)
    {
        for (Span span : spans) {
            if (span.low() <= high && low <= span.high()) {
                return true;
            }
        }
        return nulls && hasNulls;
    }

    /**
     * Of the rows that pass.
     */
    double share()
    {
        long rows = spans.stream().mapToLong(span -> column.rowsBelow(span.high() + 1) - column.rowsBelow(span.low())).sum();
        int nullRows = nulls ? column.ranks().length - column.rowsBelow(column.distinctValues()) : 0;
        return Math.min(1, (double) (rows + nullRows) / column.ranks().length);
    }

    Domain toDomain()
    {
        List<Range> ranges = spans.stream().map(span -> Range.range(column.type(), column.value(span.low()), true, column.value(span.high()), true)).toList();
        return Domain.create(ValueSet.copyOfRanges(column.type(), ranges), nulls);
    }

    private static int fittingRow(List<Pattern> patterns, int rowCount, RandomGenerator random)
    {
        int best = 0;
        double leastMisfit = Double.POSITIVE_INFINITY;
        for (int attempt = 0; attempt < TRIES && leastMisfit > GOOD_FIT; attempt++) {
            int row = random.nextInt(rowCount);
            double misfit = 0;
            for (Pattern pattern : patterns) {
                misfit += pattern.misfit(row);
            }
            if (misfit < leastMisfit) {
                best = row;
                leastMisfit = misfit;
            }
        }
        return best;
    }

    private record Pattern(Term term, ColumnSample column)
    {
        double misfit(int row)
        {
            int rank = column.ranks()[row];
            if (rank == ColumnSample.NULL || term.parts() == 0) {
                return (rank == ColumnSample.NULL) == (term.parts() == 0) ? 0 : NO_FIT;
            }
            // On skewed data it matters whether users ask for common values or for rare ones
            double tooCommon = Math.log((column.rowsBelow(rank + 1) - column.rowsBelow(rank)) / rowsPerPart());
            return switch (term.kind()) {
                case VALUES -> Math.abs(tooCommon);
                case RANGES -> Math.max(0, tooCommon);
                case LOWEST -> column.rowsBelow(rank) < rowsPerPart() ? 0 : 1;
                case HIGHEST -> column.rowsBelow(rank + 1) > presentRows() - rowsPerPart() ? 0 : 1;
            };
        }

        Condition fill(int firstRow, RandomGenerator random)
        {
            List<Span> spans = IntStream.range(0, column.distinctValues() == 0 ? 0 : term.parts())
                    .map(part -> column.ranks()[part == 0 ? firstRow : fittingRow(List.of(this), column.ranks().length, random)])
                    .mapToObj(rank -> around(rank == ColumnSample.NULL ? random.nextInt(column.distinctValues()) : rank, random))
                    .toList();
            return new Condition(column, spans, term.nulls());
        }

        private Span around(int rank, RandomGenerator random)
        {
            double lastStart = Math.max(0, presentRows() - rowsPerPart());
            return switch (term.kind()) {
                case VALUES -> new Span(rank, rank);
                case RANGES -> from(Math.clamp(column.rowsBelow(rank) - random.nextDouble() * rowsPerPart(), 0, lastStart));
                case LOWEST -> from(0);
                case HIGHEST -> from(lastStart);
            };
        }

        private Span from(double place)
        {
            int low = Math.min(column.rankNear(place), column.distinctValues() - 1);
            return new Span(low, Math.max(low, column.rankNear(column.rowsBelow(low) + rowsPerPart()) - 1));
        }

        private double rowsPerPart()
        {
            return Math.max(1, term.share() * column.ranks().length / term.parts());
        }

        private int presentRows()
        {
            return column.rowsBelow(column.distinctValues());
        }
    }
}
