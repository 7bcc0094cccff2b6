package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.advice.Term.Kind;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

final class TestColumnSample
{
    private static final FieldPath PATH = FieldPath.of(DeltaField.of("x", DeltaPrimitive.DOUBLE));

    @Test
    void testSharesAreThoseOfTheMatchingRows()
    {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            List<Double> values = Stream.generate(() -> switch (random.nextInt(10)) {
                case 0 -> (Double) null;
                case 1 -> Double.valueOf(Double.NaN);
                default -> Double.valueOf(random.nextInt(12));
            }).limit(1 + random.nextInt(40)).toList();
            double low = random.nextInt(14) - 1;
            Range range = switch (random.nextInt(4)) {
                case 0 -> Range.equal(DOUBLE, low);
                case 1 -> Range.lessThan(DOUBLE, low);
                case 2 -> Range.greaterThanOrEqual(DOUBLE, low);
                default -> Range.range(DOUBLE, low, random.nextBoolean(), low + 1 + random.nextInt(5), random.nextBoolean());
            };
            Domain domain = Domain.create(ValueSet.ofRanges(range), false);
            double expected = (double) values.stream().filter(domain::includesNullableValue).count() / values.size();
            assertThat(sample(values).measure(domain).share()).as("%s of %s", domain, values).isCloseTo(expected, within(0.001));
        }
    }

    @Test
    void testReplayKeepsKindAndShare()
    {
        // Zero is in half the rows, and each other value in one of a thousand
        ColumnSample column = sample(IntStream.range(0, 10_000).mapToObj(row -> row % 2 == 0 ? 0.0 : row / 20 + 1.0).toList());
        assertReplay(column, Range.equal(DOUBLE, 0.0), Kind.VALUES, 0.5);
        assertReplay(column, Range.equal(DOUBLE, 77.0), Kind.VALUES, 0.001);
        assertReplay(column, Range.greaterThan(DOUBLE, 450.0), Kind.HIGHEST, 0.05);
        assertReplay(column, Range.lessThanOrEqual(DOUBLE, 100.0), Kind.LOWEST, 0.6);
        assertReplay(column, Range.range(DOUBLE, 200.0, true, 230.0, false), Kind.RANGES, 0.03);
    }

    private static void assertReplay(ColumnSample column, Range range, Kind kind, double share)
    {
        Term term = column.measure(Domain.create(ValueSet.ofRanges(range), false));
        assertThat(term).isEqualTo(new Term(List.of("x"), kind, 1, share, false));
        Random random = new Random(0);
        for (int draw = 0; draw < 50; draw++) {
            Condition condition = Condition.draw(List.of(term), new TableSample(null, List.of(), 0, 0, List.of(column)), random).getFirst();
            assertThat(condition.share()).isCloseTo(share, within(1e-9));
        }
    }

    private static ColumnSample sample(List<Double> values)
    {
        BlockBuilder block = DOUBLE.createFixedSizeBlockBuilder(values.size());
        values.forEach(value -> writeNativeValue(DOUBLE, block, value));
        return new ColumnSample(PATH, DOUBLE, block.build());
    }
}
