package io.trino.plugin.deltaforge.clustering;

/**
 * Rows ordered by cell. Inside a cell they keep their order, which compresses better and gathers faster than any other.
 *
 * @param offsets where each cell starts in {@code positions}, and last where the final one ends
 */
public record Grouping(int[] positions, int[] offsets)
{
    public static Grouping byCell(int[] cellOfRow, int cellCount)
    {
        int[] offsets = new int[cellCount + 1];
        for (int cell : cellOfRow) {
            offsets[cell + 1]++;
        }
        for (int cell = 0; cell < cellCount; cell++) {
            offsets[cell + 1] += offsets[cell];
        }
        int[] next = offsets.clone();
        int[] positions = new int[cellOfRow.length];
        for (int row = 0; row < cellOfRow.length; row++) {
            positions[next[cellOfRow[row]]++] = row;
        }
        return new Grouping(positions, offsets);
    }

    public int cellCount()
    {
        return offsets.length - 1;
    }

    public int rowCount(int cell)
    {
        return offsets[cell + 1] - offsets[cell];
    }
}
