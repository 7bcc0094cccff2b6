package io.trino.plugin.deltaforge.clustering;

import java.util.Arrays;
import java.util.List;

/**
 * The extent of some rows on each key, in rank. Its width on a key is the chance that a filter on one value of that key hits it.
 *
 * @param grains the width on each key that cutting cannot get below, because one value takes that much
 */
public record Box(double[] lows, double[] highs, double[] grains)
{
    // Keeps the logarithm of a width finite
    private static final double NARROWEST = 1e-12;

    static Box of(List<KeyScale> scales, int file)
    {
        Box box = empty(scales.size());
        for (int key = 0; key < scales.size(); key++) {
            box.lows[key] = scales.get(key).low(file);
            box.highs[key] = scales.get(key).high(file);
            box.grains[key] = scales.get(key).grain(file);
        }
        return box;
    }

    static Box empty(int keys)
    {
        double[] lows = new double[keys];
        Arrays.fill(lows, 1);
        return new Box(lows, new double[keys], new double[keys]);
    }

    /**
     * Grows this box in place to hold another, which has the given share of the bytes of both.
     */
    void include(Box other, double share)
    {
        for (int key = 0; key < lows.length; key++) {
            lows[key] = Math.min(lows[key], other.lows[key]);
            highs[key] = Math.max(highs[key], other.highs[key]);
            grains[key] += share * (other.grains[key] - grains[key]);
        }
    }

    int keyCount()
    {
        return lows.length;
    }

    double center(int key)
    {
        return (lows[key] + highs[key]) / 2;
    }

    double width(int key)
    {
        return Math.max(0, highs[key] - lows[key]);
    }

    double meanWidth()
    {
        return meanWidth(1);
    }

    /**
     * The mean width over the keys of each of {@code cells} equal cells that fill this box as cubes.
     */
    double meanWidth(long cells)
    {
        double side = side(cells);
        double sum = 0;
        for (int key = 0; key < lows.length; key++) {
            sum += cellWidth(key, side);
        }
        return Math.max(NARROWEST, sum / Math.max(1, lows.length));
    }

    double width(int key, long cells)
    {
        return cellWidth(key, side(cells));
    }

    private double cellWidth(int key, double side)
    {
        return Math.min(width(key), Math.max(side, grains[key]));
    }

    private double side(long cells)
    {
        double tooSmall = NARROWEST;
        double tooLarge = 1;
        for (int step = 0; cells > 1 && step < 16; step++) {
            double side = Math.sqrt(tooSmall * tooLarge);
            double fitting = 1;
            for (int key = 0; key < lows.length; key++) {
                fitting *= width(key) > 0 ? width(key) / cellWidth(key, side) : 1;
            }
            if (fitting > cells) {
                tooSmall = side;
            }
            else {
                tooLarge = side;
            }
        }
        return tooLarge;
    }
}
