package io.trino.plugin.deltaforge.write;

import com.google.common.primitives.Ints;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.plugin.deltaforge.write.CellWriter.Cell;
import io.trino.spi.Page;
import io.trino.spi.PageIndexer;
import io.trino.spi.PageIndexerFactory;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static java.util.UUID.randomUUID;

/**
 * Writes new rows of a clustered or partitioned table. It collects them by partition, and lays them out when it has all or very many.
 */
final class CollectingWriter
        implements RowWriter
{
    // Bounds the spill of a huge insert, and still leaves layouts of a dozen files or more
    private static final long FLUSH_SIZE = 8L << 30;

    private final RowFormat format;
    private final WriterPool pool;
    private final DataFiles files;
    private final PageIndexerFactory indexers;
    private final TableRegions regions;
    private final List<Destination> partitions = new ArrayList<>();
    private RowStore store;
    private PageIndexer indexer;
    private long size;

    CollectingWriter(RowFormat format, WriterPool pool, DataFiles files, PageIndexerFactory indexers, TableRegions regions)
    {
        this.format = format;
        this.pool = pool;
        this.files = files;
        this.indexers = indexers;
        this.regions = regions;
        reset();
    }

    @Override
    public void append(List<Page> pages)
    {
        int[] cells = Ints.concat(pages.stream().map(this::partitionsOf).toArray(int[][]::new));
        List<Piece> pieces = pages.stream().map(Piece::of).toList();
        store.append(pieces, _ -> cells);
        size += Piece.size(pieces);
        if (size / 64 > Math.max(FLUSH_SIZE / 64, format.target().options().targetFileSize())) {
            flush();
            reset();
        }
    }

    @Override
    public List<AddFile> finish()
    {
        flush();
        return files.finish();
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

    private int[] partitionsOf(Page page)
    {
        int[] cells = indexer.indexPage(format.partitionColumns(page));
        for (int position = 0; position < cells.length && partitions.size() <= indexer.getMaxIndex(); position++) {
            if (cells[position] == partitions.size()) {
                partitions.add(Destination.of(format, page, position, format.keyTypes().isEmpty() ? Optional.empty() : Optional.of(randomUUID().toString())));
            }
        }
        return cells;
    }

    private void flush()
    {
        CellWriter writer = new CellWriter(format, pool, files);
        for (int partition = 0; partition < partitions.size(); partition++) {
            long rows = Piece.rowCount(store.pieces(partition));
            writer.writeFiles(new Cell(store, partition, keys -> regions.find(keys, rows)), partitions.get(partition));
        }
        files.drain();
        store.close();
    }

    private void reset()
    {
        store = new RowStore(format.types(), pool);
        indexer = indexers.createPageIndexer(format.target().definition().partitionColumns().stream().map(column -> TrinoTypes.storedType(column.type())).toList());
        partitions.clear();
        size = 0;
    }
}
