package io.trino.plugin.deltaforge.write;

import com.google.common.primitives.Ints;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.write.CellWriter.Cell;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

/**
 * Writes rows whose cells are already known. A page has two channels: a {@link CellAddress}, and a row of the {@link RowFormat}.
 */
final class RewriteWriter
        implements RowWriter
{
    private final RowFormat format;
    private final WriterPool pool;
    private final DataFiles files;
    private final String runPrefix;
    private final RowStore store;
    private final Long2IntMap indexOfCell = new Long2IntOpenHashMap();
    private final List<SeenCell> cells = new ArrayList<>();

    private record SeenCell(CellAddress address, int index, Destination destination) {}

    RewriteWriter(RowFormat format, WriterPool pool, DataFiles files, String runPrefix)
    {
        this.format = format;
        this.pool = pool;
        this.files = files;
        this.runPrefix = runPrefix;
        store = new RowStore(format.types(), pool, comparingLong(index -> cells.get(index).address().id()));
        indexOfCell.defaultReturnValue(-1);
    }

    @Override
    public void append(List<Page> pages)
    {
        List<Piece> pieces = new ArrayList<>();
        List<int[]> indexes = new ArrayList<>();
        for (Page page : pages) {
            Page rows = new Page(page.getPositionCount(), RowBlock.getRowFieldsFromBlock(page.getBlock(1)).toArray(Block[]::new));
            pieces.add(Piece.of(rows));
            indexes.add(indexes(page.getBlock(0), rows));
        }
        store.append(pieces, _ -> Ints.concat(indexes.toArray(int[][]::new)));
    }

    @Override
    public List<AddFile> finish()
    {
        CellWriter writer = new CellWriter(format, pool, files);
        for (List<SeenCell> file : cells.stream().sorted(comparingLong(cell -> cell.address().id())).collect(groupingBy(cell -> cell.address().fileId(), TreeMap::new, toList())).values()) {
            List<Cell> parts = file.stream().map(cell -> new Cell(store, cell.index(), _ -> cell.address().region())).toList();
            Destination destination = file.getFirst().destination();
            if (file.getFirst().address().oneFile()) {
                writer.writeFile(parts, destination);
            }
            else {
                parts.forEach(part -> writer.writeFiles(part, destination));
            }
        }
        List<AddFile> written = files.finish();
        store.close();
        return written;
    }

    @Override
    public void abort()
    {
        files.abort();
        store.close();
    }

    @Override
    public long writtenBytes()
    {
        return files.writtenBytes();
    }

    private int[] indexes(Block addresses, Page rows)
    {
        // Addresses mostly come as a dictionary, whose entries are looked up once
        int[] indexOfEntry = new int[addresses.getUnderlyingValueBlock().getPositionCount()];
        Arrays.fill(indexOfEntry, -1);
        int[] indexes = new int[addresses.getPositionCount()];
        for (int position = 0; position < indexes.length; position++) {
            int entry = addresses.getUnderlyingValuePosition(position);
            if (indexOfEntry[entry] < 0) {
                indexOfEntry[entry] = index(addresses, rows, position);
            }
            indexes[position] = indexOfEntry[entry];
        }
        return indexes;
    }

    private int index(Block addresses, Page rows, int position)
    {
        int index = indexOfCell.get(CellAddress.id(addresses, position));
        if (index < 0) {
            index = cells.size();
            CellAddress address = CellAddress.read(addresses, position);
            cells.add(new SeenCell(address, index, Destination.of(format, rows, position, Optional.of(runPrefix + "-" + address.group()))));
            indexOfCell.put(address.id(), index);
        }
        return index;
    }
}
