package io.trino.plugin.deltaforge.clustering;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The orientation of a Hilbert curve inside one cell, taken one binary cut at a time: which key the curve
 * crosses next, and which half it visits first. After a cut on every key, the cell is one of the 2^n sub-cubes of
 * the usual construction, and the curve is reflected and rotated to enter it next to where it left the one before.
 *
 * @param entry the corner at which the curve enters the current cube, one bit for each key
 * @param direction the key on which its entry and exit differ
 * @param cuts how many cuts have been made in the current cube
 * @param path the halves taken at those cuts, the latest in the lowest bit
 */
record Curve(int keys, int entry, int direction, int cuts, int path)
{
    static final int MAX_KEYS = 9;
    static final int PACKED_BITS = 2 * MAX_KEYS + 8;

    static Curve start(int keys)
    {
        checkArgument(keys >= 1 && keys <= MAX_KEYS, "A curve has 1 to %s keys", MAX_KEYS);
        return new Curve(keys, 0, 0, 0, 0);
    }

    static Curve unpack(int keys, int bits)
    {
        int mask = (1 << MAX_KEYS) - 1;
        return new Curve(keys, (bits >>> 8) & mask, (bits >>> 4) & 15, bits & 15, (bits >>> (8 + MAX_KEYS)) & mask);
    }

    int pack()
    {
        return (path << (8 + MAX_KEYS)) | (entry << 8) | (direction << 4) | cuts;
    }

    int nextKey()
    {
        return Math.floorMod(direction - cuts, keys);
    }

    boolean visitsLowHalfFirst()
    {
        return ((path ^ (entry >>> nextKey())) & 1) == 0;
    }

    Curve firstHalf()
    {
        return descend(path << 1);
    }

    Curve secondHalf()
    {
        return descend((path << 1) | 1);
    }

    private Curve descend(int index)
    {
        if (cuts + 1 < keys) {
            return new Curve(keys, entry, direction, cuts + 1, index);
        }
        int corner = 0;
        int turn = 0;
        if (index > 0) {
            int even = (index - 1) & ~1;
            corner = even ^ (even >>> 1);
            turn = Integer.numberOfTrailingZeros(~((index - 1) | 1)) % keys;
        }
        int shift = (direction + 1) % keys;
        int rotated = ((corner << shift) | (corner >>> (keys - shift))) & ((1 << keys) - 1);
        return new Curve(keys, entry ^ rotated, (direction + turn + 1) % keys, 0, 0);
    }
}
