package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.advice.Term.Kind;
import io.trino.plugin.deltaforge.clustering.KeyValues;
import io.trino.plugin.deltaforge.clustering.Ranks;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrays;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * The sampled values of one column, numbered in ascending order. It turns values into shares of the rows, and shares back into values.
 */
final class ColumnSample
{
    static final int NULL = -1;

    private static final MathContext SHARE_DIGITS = new MathContext(3);

    private final FieldPath path;
    private final Type type;
    private final Block values;
    private final int[] ranks;
    private final int[] examples;
    // For each rank, the rows with a smaller value; last, all that are not null
    private final int[] below;

    ColumnSample(FieldPath path, Type type, Block values)
    {
        this.path = requireNonNull(path, "path is null");
        this.type = requireNonNull(type, "type is null");
        this.values = requireNonNull(values, "values is null");
        Ranks all = Ranks.of(KeyValues.of(type, values));
        // No filter on a range takes in NaN, so it is as good as null
        int first = values.isNull(all.examples()[0]) ? 1 : 0;
        int end = isFloatingPointNaN(type, readNativeValue(type, values, all.examples()[all.examples().length - 1])) ? all.examples().length - 1 : all.examples().length;
        ranks = Arrays.stream(all.ofPosition()).map(rank -> rank < first || rank >= end ? NULL : rank - first).toArray();
        examples = Arrays.copyOfRange(all.examples(), first, end);
        below = new int[examples.length + 1];
        for (int rank : ranks) {
            below[rank + 1]++;
        }
        below[0] = 0;
        Arrays.parallelPrefix(below, Integer::sum);
    }

    FieldPath path()
    {
        return path;
    }

    Type type()
    {
        return type;
    }

    /**
     * For each row.
     */
    int[] ranks()
    {
        return ranks;
    }

    int distinctValues()
    {
        return examples.length;
    }

    int rowsBelow(int rank)
    {
        return below[rank];
    }

    /**
     * The rank whose first row is nearest to this place among the ordered rows.
     */
    int rankNear(double place)
    {
        int next = Math.min(distinctValues(), firstRank(rank -> below[rank] >= place));
        return next > 0 && place - below[next - 1] < below[next] - place ? next - 1 : next;
    }

    Object value(int rank)
    {
        return readNativeValue(type, values, examples[rank]);
    }

    Term measure(Domain domain)
    {
        List<Range> ranges = domain.getValues().getRanges().getOrderedRanges();
        long rows = ranges.stream().mapToLong(range -> below[end(range)] - below[start(range)]).sum();
        double share = BigDecimal.valueOf((double) rows / ranks.length).round(SHARE_DIGITS).doubleValue();
        return new Term(path.physicalNames(), kind(ranges), ranges.size(), share, domain.isNullAllowed());
    }

    private Kind kind(List<Range> ranges)
    {
        if (ranges.stream().allMatch(Range::isSingleValue)) {
            return Kind.VALUES;
        }
        if (ranges.size() == 1 && start(ranges.getFirst()) == 0) {
            return Kind.LOWEST;
        }
        return ranges.size() == 1 && end(ranges.getFirst()) == distinctValues() ? Kind.HIGHEST : Kind.RANGES;
    }

    private int start(Range range)
    {
        return range.getLowValue().map(low -> firstRankIn(range.isLowInclusive() ? Range.greaterThanOrEqual(type, low) : Range.greaterThan(type, low))).orElse(0);
    }

    private int end(Range range)
    {
        return range.getHighValue().map(high -> firstRankIn(range.isHighInclusive() ? Range.greaterThan(type, high) : Range.greaterThanOrEqual(type, high))).orElse(distinctValues());
    }

    private int firstRankIn(Range openAbove)
    {
        ValueSet wanted = ValueSet.ofRanges(openAbove);
        return firstRank(rank -> wanted.containsValue(value(rank)));
    }

    private int firstRank(IntPredicate fromThereOn)
    {
        return -IntArrays.binarySearch(examples, 0, examples.length, 0, (example, _) -> fromThereOn.test(ranks[example]) ? 1 : -1) - 1;
    }
}
