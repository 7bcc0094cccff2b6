package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.stream.LongStream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.max;

/**
 * Reads the selected rows of a file with Trino's column decoders. A batch never spans a gap in the selection,
 * so its rows have consecutive positions. Trino's ParquetReader is not used: it miscounts positions when it skips pages,
 * and checks no CRC.
 */
final class ParquetPageSource
        implements ConnectorPageSource
{
    private static final int MAX_ROW_GROUPS_AHEAD = 8;

    private final FileSource source;
    private final ParquetReaderOptions options;
    private final boolean rowPositions;
    private final List<FieldReader> readers;
    private final List<LeafReader> leaves;
    private final RowSelector selector;
    private final Iterator<FileRowGroup> rowGroups;
    private final Queue<Selection> upcoming = new ArrayDeque<>();
    private final AggregatedMemoryContext memory;
    private final LocalMemoryContext readAheadMemory;

    private AggregatedMemoryContext rowGroupMemory;
    private long rowGroupStart;
    private BitSet selectedRows = new BitSet();
    private int nextRow;
    private int batchRows;
    private long decodedBytes;
    private double bytesPerRow;
    private boolean finished;

    private long completedRows;
    private long rowGroupsRead;
    private long rowGroupsSkipped;
    private long rowsSkippedInRowGroups;

    private record Selection(FileRowGroup rowGroup, BitSet rows, ReadAhead pages) {}

    ParquetPageSource(FileSource source, ReadRequest request, ParquetReaderOptions options)
            throws IOException
    {
        this.source = source;
        this.options = options;
        rowPositions = request.rowPositions();

        Footer footer = source.readFooter();
        FieldReaders fields = new FieldReaders(footer.root(), request.mappingMode(), footer.calendar());
        readers = request.fields().stream().map(fields::reader).collect(toImmutableList());
        leaves = fields.leaves();
        List<TupleDomain<FieldPath>> anyOf = options.isIgnoreStatistics() ? ImmutableList.of(TupleDomain.all()) : request.anyOf();
        selector = new RowSelector(source, footer.createdBy(), fields, footer.calendar(), anyOf, options.isUseColumnIndex());
        rowGroups = footer.rowGroups(request.start(), request.length()).iterator();
        memory = AggregatedMemoryContext.newAggregatedMemoryContext(request.memoryContext());
        readAheadMemory = memory.newLocalMemoryContext(ReadAhead.class.getSimpleName());
        rowGroupMemory = memory.newAggregatedMemoryContext();
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        try {
            while (!finished && selectedRows.nextSetBit(nextRow) < 0) {
                finished = !advanceRowGroup();
            }
        }
        catch (IOException | RuntimeException e) {
            throw source.failure(e);
        }
        if (finished) {
            return null;
        }

        // Dictionaries can hide how wide rows are, so the last batch counts beside the footer
        bytesPerRow = max(bytesPerRow, (double) decodedBytes / max(1, batchRows));
        decodedBytes = 0;
        int first = selectedRows.nextSetBit(nextRow);
        int limit = Math.clamp((long) (options.getMaxReadBlockSize().toBytes() / bytesPerRow), 1, options.getMaxReadBlockRowCount());
        int count = selectedRows.get(first, first + limit).nextClearBit(0);
        batchRows = count;
        nextRow = first + count;
        completedRows += count;
        long batch = completedRows;
        return new LazyPage(count, readers.size() + (rowPositions ? 1 : 0), channel -> {
            checkState(batch == completedRows && !finished, "The reader has moved past this page");
            return read(channel, first, count);
        });
    }

    private Block read(int channel, int first, int count)
    {
        if (channel == readers.size()) {
            return new LongArrayBlock(count, Optional.empty(), LongStream.range(rowGroupStart + first, rowGroupStart + first + count).toArray());
        }
        try {
            Block block = readers.get(channel).read(first, count).getBlock();
            if (block.getPositionCount() != count) {
                throw new DamagedFileException("a column has %s rows where %s are expected", block.getPositionCount(), count);
            }
            decodedBytes += block instanceof RunLengthEncodedBlock ? 0 : block.getSizeInBytes();
            return block;
        }
        catch (RuntimeException e) {
            throw source.failure(e);
        }
    }

    private boolean advanceRowGroup()
            throws IOException
    {
        rowGroupMemory.close();
        while (rowGroups.hasNext() && (upcoming.isEmpty() || hasRoomAhead())) {
            select(rowGroups.next());
        }
        // The engine itself holds the driver back while the pool is full
        var _ = readAheadMemory.setBytes(bytesAhead());
        if (upcoming.isEmpty()) {
            return false;
        }
        Selection selection = upcoming.remove();
        FileRowGroup rowGroup = selection.rowGroup();
        source.readFrom(selection.pages());
        rowGroupStart = rowGroup.firstRow();
        selectedRows = selection.rows();
        nextRow = 0;
        rowGroupsRead++;
        rowsSkippedInRowGroups += rowGroup.rowCount() - selectedRows.cardinality();

        ListMultimap<LeafReader, DiskRange> ranges = ArrayListMultimap.create();
        long size = 1;
        for (LeafReader leaf : leaves) {
            ranges.putAll(leaf, leaf.select(rowGroup, selectedRows));
            size += rowGroup.chunk(leaf.leaf()).getTotal_uncompressed_size();
        }
        bytesPerRow = (double) size / rowGroup.rowCount();
        rowGroupMemory = memory.newAggregatedMemoryContext();
        source.planRead(ranges, rowGroupMemory).forEach((leaf, bytes) -> leaf.open(source.getId(), rowGroup, bytes, options, rowGroupMemory));
        return true;
    }

    private void select(FileRowGroup rowGroup)
            throws IOException
    {
        BitSet rows = selector.select(rowGroup);
        if (rows.isEmpty()) {
            rowGroupsSkipped++;
            return;
        }
        if (rows.cardinality() < rowGroup.rowCount()) {
            rowGroup.loadPages(leaves.stream().map(LeafReader::leaf).toList());
        }
        List<DiskRange> ranges = new ArrayList<>();
        if (source.isRemote()) {
            for (LeafReader leaf : leaves) {
                ranges.addAll(leaf.ranges(rowGroup, rows));
            }
        }
        upcoming.add(new Selection(rowGroup, rows, source.readAhead(ranges)));
    }

    private boolean hasRoomAhead()
    {
        return source.isRemote() && upcoming.size() < MAX_ROW_GROUPS_AHEAD && bytesAhead() < options.getMaxBufferSize().toBytes();
    }

    private long bytesAhead()
    {
        return upcoming.stream().mapToLong(selection -> selection.pages().size()).sum();
    }

    @Override
    public long getCompletedBytes()
    {
        return source.storageBytes();
    }

    @Override
    public OptionalLong getCompletedPositions()
    {
        return OptionalLong.of(completedRows);
    }

    @Override
    public long getReadTimeNanos()
    {
        return source.getReadTimeNanos();
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public Metrics getMetrics()
    {
        return source.getMetrics().mergeWith(new Metrics(ImmutableMap.of(
                "rowGroupsRead", new LongCount(rowGroupsRead),
                "rowGroupsSkipped", new LongCount(rowGroupsSkipped),
                "rowsDecoded", new LongCount(completedRows),
                "ParquetColumnIndexRowsFiltered", new LongCount(rowsSkippedInRowGroups))));
    }

    @Override
    public void close()
    {
        finished = true;
        try (source) {
            rowGroupMemory.close();
            memory.close();
        }
    }
}
