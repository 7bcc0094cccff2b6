package io.trino.plugin.deltaforge.clustering;

import java.util.Arrays;

/**
 * Where a set of rows lies in its table: how the curve runs through it, and how wide it is on each key, in table-wide
 * rank. That is all it takes to go on cutting the rows elsewhere, and it fits in the 64 bits that travel with them.
 */
public record Region(long bits)
{
    private static final int WIDTH_BITS = 4;
    private static final int NARROWEST = (1 << WIDTH_BITS) - 1;
    private static final double STEP = Math.log(2) / 2;

    /**
     * @param widths for each key, the share of the table that has values in the range of these rows
     */
    public static Region of(double[] widths)
    {
        return of(Curve.start(widths.length), widths);
    }

    public static Region wholeTable()
    {
        return new Region(0);
    }

    // Only the ratios between the widths matter, so each is kept as a number of half-octaves below the widest
    static Region of(Curve curve, double[] widths)
    {
        double widest = Arrays.stream(widths).max().orElseThrow();
        long bits = curve.pack();
        for (int key = 0; key < widths.length; key++) {
            long steps = widths[key] > 0 ? Math.min(NARROWEST, Math.round(Math.log(widest / widths[key]) / STEP)) : NARROWEST;
            bits |= steps << shift(key);
        }
        return new Region(bits);
    }

    Curve curve(int keys)
    {
        return Curve.unpack(keys, (int) bits);
    }

    double width(int key)
    {
        return Math.exp(-STEP * ((bits >>> shift(key)) & NARROWEST));
    }

    private static int shift(int key)
    {
        return Curve.PACKED_BITS + WIDTH_BITS * key;
    }
}
