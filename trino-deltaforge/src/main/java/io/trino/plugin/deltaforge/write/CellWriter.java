package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.clustering.Grouping;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.plugin.deltaforge.parquet.EncodedRowGroup;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.write.DataFiles.Series;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

/**
 * The clustering writer. It cuts stored cells until each is one row group, and orders that into pages, so that files,
 * row groups and pages all end on cell boundaries. Only a row group at a time has to fit in memory.
 */
final class CellWriter
{
    private final RowFormat format;
    private final WriteOptions options;
    private final WriterPool pool;
    private final DataFiles files;

    /**
     * @param region where rows lie in the table, given some of their keys
     */
    record Cell(RowStore store, int index, Function<Keys, Region> region)
    {
        List<Piece> pieces()
        {
            return store.pieces(index);
        }
    }

    CellWriter(RowFormat format, WriterPool pool, DataFiles files)
    {
        this.format = format;
        this.options = format.target().options();
        this.pool = pool;
        this.files = files;
    }

    /**
     * Writes a cell of any size into as many files as it needs.
     */
    void writeFiles(Cell cell, Destination destination)
    {
        if (format.keyTypes().isEmpty()) {
            writeInOrder(cell, files.filesOfTargetSize(destination));
            return;
        }
        long rows = Piece.rowCount(cell.pieces());
        LayoutSize size = Piece.size(cell.pieces()) > options.targetFileSize() ? LayoutSize.measure(format, rows, trialRows(cell.pieces())) : LayoutSize.oneFile(1);
        if (size.groups() == 1) {
            writeFile(ImmutableList.of(cell), destination);
            return;
        }
        cut(cell, size, group -> {
            if (size.oneFilePerGroup() || Piece.rowCount(group.getFirst().pieces()) == rows) {
                writeFile(group, destination);
            }
            else {
                group.forEach(part -> writeFiles(part, destination));
            }
        });
    }

    void writeFile(List<Cell> cells, Destination destination)
    {
        Series file = files.oneFile(destination);
        cells.forEach(cell -> writeRowGroups(cell, file, Long.MAX_VALUE));
    }

    private void writeRowGroups(Cell cell, Series file, long rowsBeforeCut)
    {
        long rows = Piece.rowCount(cell.pieces());
        double rowGroups = options.rowGroupsFor(rows, (double) Piece.size(cell.pieces()));
        if (rows == rowsBeforeCut) {
            // A few rows with equal keys may resist cutting
            writeInOrder(cell, file);
        }
        else if (rowGroups > 1) {
            cut(cell, LayoutSize.oneFile(rowGroups), group -> group.forEach(part -> writeRowGroups(part, file, rows)));
        }
        else if (rows > 0) {
            List<Piece> pieces = cell.pieces();
            file.add(() -> encodeInCells(Pages.concat(format.types(), Piece.load(pieces)), cell.region()));
        }
    }

    private EncodedRowGroup encodeInCells(Page rows, Function<Keys, Region> region)
    {
        int pageRows = options.pageRowsFor(rows.getPositionCount());
        if (rows.getPositionCount() <= pageRows) {
            return format.encode(rows);
        }
        Keys keys = format.keys(rows);
        Grouping pages = CellTree.order(keys, region.apply(keys), pageRows);
        int[] pageRowCounts = IntStream.range(0, pages.cellCount()).map(pages::rowCount).filter(count -> count > 0).toArray();
        return format.encode(rows.getPositions(pages.positions(), 0, rows.getPositionCount()), pageRowCounts);
    }

    private void writeInOrder(Cell cell, Series output)
    {
        RowGroupPacker packer = new RowGroupPacker(format, output);
        cell.store().move(cell.index(), pieces -> Piece.load(pieces).forEach(packer::add));
        packer.flush();
    }

    private void cut(Cell cell, LayoutSize size, Consumer<List<Cell>> groupWriter)
    {
        Keys sample = sample(cell.pieces(), size.sampleRows());
        CellTree tree = size.cut(sample, cell.region().apply(sample));
        try (RowStore parts = new RowStore(format.types(), pool)) {
            AtomicLong movedRows = new AtomicLong();
            cell.store().move(cell.index(), pieces -> {
                long firstRow = movedRows.getAndAdd(Piece.rowCount(pieces));
                parts.append(pieces, pages -> tree.locate(concat(pages.stream().map(format::keys).toList()), firstRow));
            });
            IntStream.range(0, tree.cells().size()).boxed()
                    .collect(groupingBy(index -> tree.cells().get(index).group(), TreeMap::new, mapping(index -> new Cell(parts, index, _ -> tree.cells().get(index).region()), toList())))
                    .values()
                    .forEach(groupWriter);
            files.drain();
        }
    }

    private Keys sample(List<Piece> pieces, int sampleRows)
    {
        double share = (double) sampleRows / Piece.rowCount(pieces);
        List<Keys> samples = new ArrayList<>();
        try (OrderedTasks<Keys> sampling = pool.tasks(samples::add)) {
            for (List<Piece> batch : Piece.batches(pieces, RowStore.BATCH_SIZE)) {
                sampling.submit(() -> concat(Piece.load(batch).stream().map(format::keys).toList()).sample((int) Math.ceil(share * Piece.rowCount(batch))));
            }
            sampling.drain();
        }
        return concat(samples);
    }

    // A stretch from each of several places, since rows may grow or shrink along the way
    private static List<Page> trialRows(List<Piece> pieces)
    {
        double share = Math.min((double) LayoutSize.TRIAL_ROWS / Piece.rowCount(pieces), (double) LayoutSize.TRIAL_BYTES / Piece.size(pieces));
        int stride = Math.max(1, Math.min(pieces.size() / 8, (int) (1 / share)));
        return IntStream.iterate(0, index -> index < pieces.size(), index -> index + stride)
                .mapToObj(pieces::get)
                .flatMap(piece -> piece.rows().get().stream())
                .map(page -> page.getRegion(0, (int) Math.min(page.getPositionCount(), Math.ceil(page.getPositionCount() * share * stride))))
                .toList();
    }

    private Keys concat(List<Keys> keys)
    {
        return format.concatKeys(keys);
    }
}
