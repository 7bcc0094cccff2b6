package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.clustering.Grouping;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.write.Spill.Extent;
import io.trino.plugin.deltaforge.write.Stretch.Batch;
import io.trino.plugin.deltaforge.write.Stretch.Spilled;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.naturalOrder;

/**
 * Collects rows by cell, and gives each cell's rows back in the order of arrival. Batches are sorted by cell on the pool's
 * threads and kept whole, so memory does not grow with the number of cells. They spill when the node is over its budget.
 * One thread at a time may call it.
 */
final class RowStore
        implements AutoCloseable
{
    static final long BATCH_SIZE = 8 << 20;
    private static final long SPILLED_PIECE_SIZE = 2 << 20;
    private static final int SHORT_PAGE_ROWS = 100;

    private final List<Type> types;
    private final WriterPool pool;
    private final Comparator<Integer> readOrder;
    private final OrderedTasks<Batch> sorting;
    // In the order of arrival
    private final List<Stretch> stretches = new ArrayList<>();
    private List<Arrival> waiting = new ArrayList<>();
    private long waitingSize;
    private Spill spill;

    private record Arrival(List<Piece> pieces, Function<List<Page>, int[]> locator) {}

    RowStore(List<Type> types, WriterPool pool)
    {
        this(types, pool, naturalOrder());
    }

    /**
     * @param readOrder of the cells, which a spill follows so that the disk can read ahead
     */
    RowStore(List<Type> types, WriterPool pool, Comparator<Integer> readOrder)
    {
        this.readOrder = readOrder;
        this.types = types;
        this.pool = pool;
        sorting = pool.tasks(this::keep);
    }

    /**
     * @param locator gives the cell of each row of the pages; it runs on another thread
     */
    void append(List<Piece> pieces, Function<List<Page>, int[]> locator)
    {
        waiting.add(new Arrival(pieces, locator));
        waitingSize += Piece.size(pieces);
        // A store that spills tends to have many cells, and a short batch leaves each only a few rows to copy at a time
        if (spill == null || waitingSize >= pool.longBatchSize()) {
            sortWaiting();
        }
    }

    List<Piece> pieces(int cell)
    {
        settle();
        return pieces(stretches, cell);
    }

    /**
     * Hands over the rows of a cell in batches. Those that hold no other cell's rows leave the store, which frees memory for the receiver.
     */
    void move(int cell, Consumer<List<Piece>> receiver)
    {
        settle();
        while (!stretches.isEmpty() && stretches.getFirst().holdsOnly(cell)) {
            Stretch stretch = stretches.removeFirst();
            pool.release(stretch.retainedSize());
            Piece.batches(stretch.pieces(cell), BATCH_SIZE).forEach(receiver);
        }
        Piece.batches(pieces(stretches, cell), BATCH_SIZE).forEach(receiver);
    }

    @Override
    public void close()
    {
        sorting.close();
        waiting.clear();
        stretches.forEach(stretch -> pool.release(stretch.retainedSize()));
        stretches.clear();
        if (spill != null) {
            spill.close();
        }
    }

    private void settle()
    {
        if (!waiting.isEmpty()) {
            sortWaiting();
        }
        sorting.drain();
    }

    private void sortWaiting()
    {
        List<Arrival> arrivals = waiting;
        waiting = new ArrayList<>();
        waitingSize = 0;
        sorting.submit(() -> sort(arrivals));
    }

    private Batch sort(List<Arrival> arrivals)
    {
        List<Page> pages = new ArrayList<>();
        IntArrayList located = new IntArrayList();
        for (Arrival arrival : arrivals) {
            List<Page> loaded = Piece.load(arrival.pieces());
            pages.addAll(loaded);
            located.addElements(located.size(), arrival.locator().apply(loaded));
        }
        int[] cells = located.toIntArray();
        Grouping grouping = Grouping.byCell(cells, Arrays.stream(cells).max().orElseThrow() + 1);
        Page rows = grouping.rowCount(cells[0]) == cells.length ? Pages.concat(types, pages) : Pages.concat(types, pages, grouping.positions());
        return new Batch(rows, grouping.offsets(), rows.getRetainedSizeInBytes() + sizeOf(grouping.offsets()));
    }

    private void keep(Batch batch)
    {
        stretches.add(batch);
        pool.reserve(batch.retainedSize());
        if (!pool.isOverBudget()) {
            return;
        }
        // The newest go first, so that a batch either stays to the end or dies young, which suits the garbage collector
        int end = stretches.size();
        while (end > 0 && !pool.hasRoom()) {
            end = stretches.get(end - 1) instanceof Batch ? spillBefore(end) : end - 1;
        }
    }

    /**
     * Spills neighbouring batches, and returns where they began. Taking a good part of the budget keeps the pieces of each cell long.
     */
    private int spillBefore(int end)
    {
        List<Batch> batches = new ArrayList<>();
        long size = 0;
        int start = end;
        while (start > 0 && size <= pool.maxMemory() / 8 && stretches.get(start - 1) instanceof Batch batch) {
            size += batch.retainedSize();
            batches.addFirst(batch);
            start--;
        }
        stretches.subList(start, end).clear();
        Spilled spilled = spilledAt(start);
        try (OrderedTasks<List<CellRows>> writing = pool.tasks(done -> done.forEach(rows -> spilled.add(rows.cell(), rows.pieces())))) {
            if (spill == null) {
                spill = pool.newSpill();
            }
            List<CellRows> all = IntStream.range(0, batches.stream().mapToInt(Batch::cellCount).max().orElseThrow()).boxed()
                    .sorted(readOrder)
                    .flatMap(cell -> Piece.batches(pieces(batches, cell), SPILLED_PIECE_SIZE).stream().map(pieces -> new CellRows(cell, pieces)))
                    .toList();
            for (List<CellRows> task : Batches.of(all, rows -> Piece.size(rows.pieces()), SPILLED_PIECE_SIZE)) {
                writing.submit(() -> task.stream().map(this::write).toList());
            }
            writing.drain();
        }
        finally {
            pool.release(size);
        }
        return start;
    }

    private Spilled spilledAt(int index)
    {
        if (index > 0 && stretches.get(index - 1) instanceof Spilled previous) {
            return previous;
        }
        Spilled spilled = new Spilled(new Int2ObjectOpenHashMap<>());
        stretches.add(index, spilled);
        return spilled;
    }

    private CellRows write(CellRows rows)
    {
        List<Page> pages = Piece.load(rows.pieces());
        int rowCount = toIntExact(Piece.rowCount(rows.pieces()));
        // Joining copies every row, which pays only where the pages are so short that their headers cost more
        Extent extent = spill.write(rowCount < pages.size() * SHORT_PAGE_ROWS ? List.of(Pages.concat(types, pages)) : pages);
        return new CellRows(rows.cell(), List.of(new Piece(rowCount, Piece.size(rows.pieces()), () -> spill.read(extent))));
    }

    private static List<Piece> pieces(List<? extends Stretch> stretches, int cell)
    {
        return stretches.stream().flatMap(stretch -> stretch.pieces(cell).stream()).toList();
    }

    private record CellRows(int cell, List<Piece> pieces) {}
}
