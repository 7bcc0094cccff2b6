package io.trino.plugin.deltaforge.write;

import io.trino.spi.Page;

import java.util.List;
import java.util.function.Supplier;

/**
 * Some rows of one cell, in memory or spilled. Any thread may load them while their store is open.
 *
 * @param size in memory
 */
record Piece(int rowCount, long size, Supplier<List<Page>> rows)
{
    static Piece of(Page page)
    {
        return new Piece(page.getPositionCount(), page.getSizeInBytes(), () -> List.of(page));
    }

    static List<Page> load(List<Piece> pieces)
    {
        return pieces.stream().flatMap(piece -> piece.rows().get().stream()).toList();
    }

    static long rowCount(List<Piece> pieces)
    {
        return pieces.stream().mapToLong(Piece::rowCount).sum();
    }

    static long size(List<Piece> pieces)
    {
        return pieces.stream().mapToLong(Piece::size).sum();
    }

    static List<List<Piece>> batches(List<Piece> pieces, long batchSize)
    {
        return Batches.of(pieces, Piece::size, batchSize);
    }
}
