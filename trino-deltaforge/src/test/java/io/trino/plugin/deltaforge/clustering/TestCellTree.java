package io.trino.plugin.deltaforge.clustering;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.clustering.TestingKeys.block;
import static io.trino.plugin.deltaforge.clustering.TestingKeys.longKeys;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

final class TestCellTree
{
    @Test
    void testCellsAreEqualAndDisjoint()
    {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            int rows = 4000;
            int cells = 1 + random.nextInt(40);
            long[][] columns = IntStream.range(0, 1 + random.nextInt(9))
                    .mapToObj(_ -> LongStream.generate(() -> (long) Math.exp(25 + 4 * random.nextGaussian())).limit(rows).toArray())
                    .toArray(long[][]::new);
            Grouping grouping = lay(longKeys(columns), Region.wholeTable(), cells);

            assertThat(grouping.cellCount()).isEqualTo(cells);
            for (int cell = 0; cell < cells; cell++) {
                assertThat(grouping.rowCount(cell)).isCloseTo(rows / cells, within(2));
                for (int other = 0; other < cell; other++) {
                    assertThat(areDisjoint(columns, grouping, cell, other)).as("seed %s", seed).isTrue();
                }
            }
        }
    }

    @Test
    void testGridIsWalkedAlongTheCurve()
    {
        long[] x = LongStream.range(0, 256).map(i -> i % 16).toArray();
        long[] y = LongStream.range(0, 256).map(i -> i / 16).toArray();
        int[] order = lay(longKeys(x, y), Region.wholeTable(), 256).positions();
        for (int step = 1; step < order.length; step++) {
            assertThat(Math.abs(x[order[step]] - x[order[step - 1]]) + Math.abs(y[order[step]] - y[order[step - 1]])).isEqualTo(1);
        }
    }

    @Test
    void testKeyThatIsNarrowInTheTableIsNotCut()
    {
        Random random = new Random(1);
        long[] day = random.longs(8000, 0, 1000).toArray();
        long[] customer = random.longs(8000, 0, 1000).toArray();
        Grouping grouping = lay(longKeys(day, customer), Region.of(new double[] {0.01, 1}), 16);
        for (int cell = 0; cell < grouping.cellCount(); cell++) {
            LongSummaryStatistics customers = range(customer, grouping, cell);
            assertThat(customers.getMax() - customers.getMin()).isLessThan(80);
        }
    }

    @Test
    void testEqualValuesStayTogether()
    {
        Random random = new Random(2);
        long[] status = random.longs(9000, 0, 3).toArray();
        long[] id = random.longs(9000).toArray();
        Grouping grouping = lay(longKeys(status, id), Region.wholeTable(), 20);
        for (int cell = 0; cell < grouping.cellCount(); cell++) {
            assertThat(range(status, grouping, cell).getMin()).isEqualTo(range(status, grouping, cell).getMax());
        }
    }

    @Test
    void testHeavyValueIsCutByPosition()
    {
        Keys keys = new Keys(List.of(BIGINT), new Page(block(BIGINT, 100_000, row -> row % 50 == 0 ? (Long) (long) row : null)));
        Grouping grouping = lay(keys, Region.wholeTable(), 8);

        assertThat(grouping.cellCount()).isEqualTo(8);
        for (int cell = 0; cell < 8; cell++) {
            assertThat(grouping.rowCount(cell)).isCloseTo(12_500, within(1500));
        }
        int[] cells = CellTree.cut(keys, Region.wholeTable(), 8, 1).locate(keys, 0);
        assertThat(IntStream.range(0, 2000).map(i -> cells[50 * i]).distinct()).containsExactly(7);
    }

    @Test
    void testEveryTypeSortsWhole()
    {
        assertSorts(VARCHAR, row -> utf8Slice("https://example.com/" + "x".repeat(200) + (row < 50 ? "\uFFFD" : "\uD83D\uDE00") + "%03d".formatted(row)));
        assertSorts(createDecimalType(38, 0), row -> Int128.valueOf(BigInteger.TEN.pow(35).multiply(BigInteger.valueOf(row / 25 - 2)).add(BigInteger.valueOf(row))));
        assertSorts(TIMESTAMP_TZ_MICROS, row -> LongTimestampWithTimeZone.fromEpochMillisAndFraction(row / 50 - 1, row * 1_000_000, UTC_KEY));
        assertSorts(DOUBLE, row -> row == 99 ? Double.NaN : (row - 50) * 0.25);
        assertSorts(REAL, row -> (long) Float.floatToIntBits(row == 1 ? Float.NEGATIVE_INFINITY : row - 50));
        assertSorts(INTEGER, row -> row - 50L);
        assertSorts(SMALLINT, row -> row - 50L);
    }

    @Test
    void testGroupsHoldAdjacentCells()
    {
        Random random = new Random(3);
        CellTree tree = CellTree.cut(longKeys(random.longs(6000).toArray(), random.longs(6000).toArray()), Region.wholeTable(), 3, 5);
        assertThat(tree.cells().stream().map(CellTree.Cell::group)).containsExactly(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2);
    }

    // The values ascend with the row, after a null; they are handed over backwards
    private static void assertSorts(Type type, IntFunction<Object> ascending)
    {
        Block block = block(type, 100, row -> row == 99 ? null : ascending.apply(99 - row));
        int[] order = lay(new Keys(List.of(type), new Page(block)), Region.wholeTable(), 100).positions();
        assertThat(order).as(type.toString()).containsExactly(IntStream.range(0, 100).map(i -> 99 - i).toArray());
    }

    private static Grouping lay(Keys keys, Region region, int cells)
    {
        CellTree tree = CellTree.cut(keys, region, cells, 1);
        return Grouping.byCell(tree.locate(keys, 0), tree.cells().size());
    }

    private static boolean areDisjoint(long[][] columns, Grouping grouping, int first, int second)
    {
        return Arrays.stream(columns).anyMatch(column -> range(column, grouping, first).getMax() < range(column, grouping, second).getMin()
                || range(column, grouping, second).getMax() < range(column, grouping, first).getMin());
    }

    private static LongSummaryStatistics range(long[] column, Grouping grouping, int cell)
    {
        return Arrays.stream(grouping.positions(), grouping.offsets()[cell], grouping.offsets()[cell + 1]).mapToLong(row -> column[row]).summaryStatistics();
    }
}
