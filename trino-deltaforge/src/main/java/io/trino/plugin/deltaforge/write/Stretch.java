package io.trino.plugin.deltaforge.write;

import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;

import java.util.ArrayList;
import java.util.List;

/**
 * Rows of a {@link RowStore} that arrived one after another, by cell.
 */
sealed interface Stretch
{
    List<Piece> pieces(int cell);

    boolean holdsOnly(int cell);

    long retainedSize();

    record Batch(Page rows, int[] offsets, long retainedSize)
            implements Stretch
    {
        @Override
        public List<Piece> pieces(int cell)
        {
            return rowCount(cell) == 0 ? List.of() : List.of(Piece.of(rows.getRegion(offsets[cell], rowCount(cell))));
        }

        @Override
        public boolean holdsOnly(int cell)
        {
            return rowCount(cell) == rows.getPositionCount();
        }

        int cellCount()
        {
            return offsets.length - 1;
        }

        private int rowCount(int cell)
        {
            return cell < cellCount() ? offsets[cell + 1] - offsets[cell] : 0;
        }
    }

    record Spilled(Int2ObjectMap<List<Piece>> cells)
            implements Stretch
    {
        @Override
        public List<Piece> pieces(int cell)
        {
            return cells.getOrDefault(cell, List.of());
        }

        @Override
        public boolean holdsOnly(int cell)
        {
            return cells.size() == 1 && cells.containsKey(cell);
        }

        @Override
        public long retainedSize()
        {
            return 0;
        }

        void add(int cell, List<Piece> pieces)
        {
            cells.computeIfAbsent(cell, _ -> new ArrayList<>()).addAll(pieces);
        }
    }
}
