package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.clustering.Grouping;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.write.SpillFile.Extent;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Collects rows by cell, and gives each cell's rows back in the order of arrival. Batches are sorted by cell on the pool's
 * threads and kept whole, so memory does not grow with the number of cells. The oldest spill when the node is over its budget.
 * One thread at a time may call it.
 */
final class RowStore
        implements AutoCloseable
{
    static final long BATCH_SIZE = 8 << 20;
    private static final long SPILLED_PIECE_SIZE = 2 << 20;

    private final List<Type> types;
    private final WriterPool pool;
    private final OrderedTasks<Batch> sorting;
    private final Queue<Batch> inMemory = new ArrayDeque<>();
    private final Int2ObjectMap<List<Piece>> spilled = new Int2ObjectOpenHashMap<>();
    private SpillFile spillFile;

    RowStore(List<Type> types, WriterPool pool)
    {
        this.types = types;
        this.pool = pool;
        sorting = pool.tasks(this::keep);
    }

    /**
     * @param locator gives the cell of each row of the pages; it runs on another thread
     */
    void append(List<Piece> pieces, Function<List<Page>, int[]> locator)
    {
        sorting.submit(() -> {
            List<Page> pages = Piece.load(pieces);
            return sort(pages, locator.apply(pages));
        });
    }

    List<Piece> pieces(int cell)
    {
        sorting.drain();
        List<Piece> pieces = new ArrayList<>(spilled.getOrDefault(cell, List.of()));
        pieces.addAll(pieces(inMemory, cell));
        return pieces;
    }

    /**
     * Hands over the rows of a cell in batches. Those that hold no other cell's rows leave the store, which frees memory for the receiver.
     */
    void move(int cell, Consumer<List<Piece>> receiver)
    {
        sorting.drain();
        Piece.batches(spilled.getOrDefault(cell, List.of()), BATCH_SIZE).forEach(receiver);
        while (!inMemory.isEmpty() && inMemory.element().rowCount(cell) == inMemory.element().rows().getPositionCount()) {
            Batch batch = inMemory.remove();
            pool.release(batch.retainedSize());
            receiver.accept(pieces(List.of(batch), cell));
        }
        Piece.batches(pieces(inMemory, cell), BATCH_SIZE).forEach(receiver);
    }

    @Override
    public void close()
    {
        sorting.close();
        inMemory.forEach(batch -> pool.release(batch.retainedSize()));
        inMemory.clear();
        spilled.clear();
        if (spillFile != null) {
            spillFile.close();
        }
    }

    private Batch sort(List<Page> pages, int[] cells)
    {
        Grouping grouping = Grouping.byCell(cells, Arrays.stream(cells).max().orElseThrow() + 1);
        Page rows = grouping.rowCount(cells[0]) == cells.length ? Pages.concat(types, pages) : Pages.concat(types, pages, grouping.positions());
        return new Batch(rows, grouping.offsets(), rows.getRetainedSizeInBytes() + sizeOf(grouping.offsets()));
    }

    private void keep(Batch batch)
    {
        inMemory.add(batch);
        pool.reserve(batch.retainedSize());
        if (pool.isOverBudget()) {
            spillOldest();
        }
    }

    // Spilling a good part of the budget at once keeps the pieces of each cell long
    private void spillOldest()
    {
        List<Batch> batches = new ArrayList<>();
        long size = 0;
        while (!inMemory.isEmpty() && size <= pool.maxMemory() / 8) {
            size += inMemory.element().retainedSize();
            batches.add(inMemory.remove());
        }

        record Spilled(int cell, Piece piece) {}

        try (OrderedTasks<Spilled> writing = pool.tasks(done -> spilled.computeIfAbsent(done.cell(), _ -> new ArrayList<>()).add(done.piece()))) {
            if (spillFile == null) {
                spillFile = pool.newSpillFile();
            }
            int cells = batches.stream().mapToInt(Batch::cellCount).max().orElseThrow();
            for (int next = 0; next < cells; next++) {
                int cell = next;
                for (List<Piece> pieces : Piece.batches(pieces(batches, cell), SPILLED_PIECE_SIZE)) {
                    writing.submit(() -> new Spilled(cell, spill(pieces)));
                }
            }
            writing.drain();
        }
        finally {
            pool.release(size);
        }
    }

    private Piece spill(List<Piece> pieces)
    {
        Page page = Pages.concat(types, Piece.load(pieces));
        Extent extent = spillFile.write(page);
        return new Piece(page.getPositionCount(), Piece.size(pieces), () -> spillFile.read(extent));
    }

    private static List<Piece> pieces(Collection<Batch> batches, int cell)
    {
        return batches.stream()
                .filter(batch -> batch.rowCount(cell) > 0)
                .map(batch -> Piece.of(batch.rows().getRegion(batch.offsets()[cell], batch.rowCount(cell))))
                .toList();
    }

    private record Batch(Page rows, int[] offsets, long retainedSize)
    {
        int cellCount()
        {
            return offsets.length - 1;
        }

        int rowCount(int cell)
        {
            return cell < cellCount() ? offsets[cell + 1] - offsets[cell] : 0;
        }
    }
}
