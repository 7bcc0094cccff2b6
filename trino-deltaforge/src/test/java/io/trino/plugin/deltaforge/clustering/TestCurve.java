package io.trino.plugin.deltaforge.clustering;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

final class TestCurve
{
    @ParameterizedTest
    @CsvSource({"1,6", "2,5", "3,4", "4,3", "5,3", "7,2", "9,2"})
    void testEveryStepGoesToANeighbour(int keys, int levels)
    {
        List<int[]> path = new ArrayList<>();
        walk(Curve.start(keys), new int[keys], keys * levels, path);

        assertThat(path.stream().map(Arrays::toString).distinct().count()).isEqualTo(1L << (keys * levels));
        for (int step = 1; step < path.size(); step++) {
            int[] from = path.get(step - 1);
            int[] to = path.get(step);
            assertThat(IntStream.range(0, keys).map(key -> Math.abs(from[key] - to[key])).sum()).isEqualTo(1);
        }
    }

    private static void walk(Curve original, int[] point, int cuts, List<int[]> path)
    {
        if (cuts == 0) {
            path.add(point);
            return;
        }
        // The curve has to survive the trip to a worker at any point
        Curve curve = Region.of(original, new double[point.length]).curve(point.length);
        int firstSide = curve.visitsLowHalfFirst() ? 0 : 1;
        walk(curve.firstHalf(), half(point, curve.nextKey(), firstSide), cuts - 1, path);
        walk(curve.secondHalf(), half(point, curve.nextKey(), 1 - firstSide), cuts - 1, path);
    }

    private static int[] half(int[] point, int key, int side)
    {
        int[] half = point.clone();
        half[key] = 2 * half[key] + side;
        return half;
    }
}
