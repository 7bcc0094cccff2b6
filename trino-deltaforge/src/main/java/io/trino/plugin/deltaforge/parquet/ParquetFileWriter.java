package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.CountingOutputStream;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnStatistics;
import io.trino.plugin.deltaforge.statistics.FileStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Lays encoded row groups out in a file, and ends it with the page indexes and the footer. Not thread safe.
 */
public final class ParquetFileWriter
        implements Closeable
{
    static final Slice MAGIC = utf8Slice("PAR1");

    // Readers built on parquet-mr ignore string statistics unless this has the form "name version x.y.z (build id)"
    private static final String CREATED_BY = "deltaforge version 1.0.0 (build trino)";

    private final CountingOutputStream output;
    private final RowGroupEncoder encoder;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<ChunkIndexes> indexes = new ArrayList<>();

    private List<ColumnStatistics> statistics;
    private long rowCount;

    public ParquetFileWriter(OutputStream output, RowGroupEncoder encoder)
    {
        this.output = new CountingOutputStream(new BufferedOutputStream(output));
        this.encoder = encoder;
        statistics = Collections.nCopies(encoder.columns().leaves().size(), new ColumnStatistics(0, Optional.empty()));
    }

    public void append(EncodedRowGroup rowGroup)
            throws IOException
    {
        start();
        long start = output.getCount();
        List<ColumnChunk> chunks = new ArrayList<>();
        for (EncodedChunk chunk : rowGroup.chunks()) {
            chunks.add(append(chunk));
        }
        long uncompressedSize = chunks.stream().mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size()).sum();
        rowGroups.add(new RowGroup(chunks, uncompressedSize, rowGroup.rowCount())
                .setFile_offset(start)
                .setTotal_compressed_size(output.getCount() - start));
        statistics = IntStream.range(0, statistics.size())
                .mapToObj(leaf -> merge(statistics.get(leaf), rowCount, rowGroup.statistics().get(leaf), rowGroup.rowCount()))
                .collect(toImmutableList());
        rowCount += rowGroup.rowCount();
    }

    public long writtenBytes()
    {
        return output.getCount();
    }

    /**
     * Completes the file and closes the stream.
     */
    public WrittenFile finish()
            throws IOException
    {
        try (output) {
            start();
            writeIndexes();
            writeFooter();
        }
        List<FieldPath> leaves = encoder.columns().leaves();
        ImmutableMap.Builder<FieldPath, ColumnStatistics> columns = ImmutableMap.builder();
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            columns.put(leaves.get(leaf), statistics.get(leaf));
        }
        return new WrittenFile(output.getCount(), new FileStatistics(rowCount, columns.buildOrThrow()));
    }

    /**
     * Closes the stream. Without {@link #finish}, what it holds is no Parquet file.
     */
    @Override
    public void close()
            throws IOException
    {
        output.close();
    }

    private void start()
            throws IOException
    {
        if (output.getCount() == 0) {
            write(MAGIC);
        }
    }

    private ColumnChunk append(EncodedChunk encoded)
            throws IOException
    {
        long start = output.getCount();
        write(encoded.data());
        ColumnMetaData metadata = encoded.metadata().deepCopy();
        metadata.setData_page_offset(start + metadata.getData_page_offset());
        if (metadata.isSetDictionary_page_offset()) {
            metadata.setDictionary_page_offset(start);
        }
        ColumnChunk chunk = new ColumnChunk(0).setMeta_data(metadata);
        List<PageLocation> pages = encoded.pages().stream()
                .map(page -> page.deepCopy().setOffset(start + page.getOffset()))
                .collect(toImmutableList());
        indexes.add(new ChunkIndexes(chunk, encoded.columnIndex(), new OffsetIndex(pages)));
        return chunk;
    }

    private void writeIndexes()
            throws IOException
    {
        // Thrift flushes its stream after each structure
        ByteSink bytes = new ByteSink();
        for (ChunkIndexes index : indexes) {
            if (index.columnIndex().isPresent()) {
                Slice serialized = index.columnIndex().orElseThrow();
                int start = bytes.size();
                bytes.write(serialized.byteArray(), serialized.byteArrayOffset(), serialized.length());
                index.chunk().setColumn_index_offset(output.getCount() + start).setColumn_index_length(serialized.length());
                Checksums.append(bytes, start);
            }
        }
        for (ChunkIndexes index : indexes) {
            int start = bytes.size();
            Util.writeOffsetIndex(index.offsetIndex(), bytes);
            index.chunk().setOffset_index_offset(output.getCount() + start).setOffset_index_length(bytes.size() - start);
            Checksums.append(bytes, start);
        }
        write(bytes.asSlice());
    }

    private void writeFooter()
            throws IOException
    {
        FileMetaData footer = new FileMetaData(1, WriteSchema.toElements(encoder.schema()), rowCount, rowGroups)
                .setCreated_by(CREATED_BY)
                .setColumn_orders(Collections.nCopies(encoder.schema().getPaths().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ByteSink bytes = new ByteSink();
        Util.writeFileMetaData(footer, bytes);
        write(Checksums.seal(bytes.asSlice()));
        bytes.writeFixed(bytes.size(), Integer.BYTES);
        write(bytes.asSlice());
        write(MAGIC);
    }

    private void write(Slice bytes)
            throws IOException
    {
        output.write(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
    }

    private static ColumnStatistics merge(ColumnStatistics left, long leftRows, ColumnStatistics right, long rightRows)
    {
        long nullCount = left.nullCount() + right.nullCount();
        if (left.nullCount() == leftRows) {
            return new ColumnStatistics(nullCount, right.bounds());
        }
        if (right.nullCount() == rightRows) {
            return new ColumnStatistics(nullCount, left.bounds());
        }
        // Values without bounds on one side leave the whole without
        return new ColumnStatistics(nullCount, left.bounds().flatMap(bounds -> right.bounds().map(bounds::span)));
    }

    private record ChunkIndexes(ColumnChunk chunk, Optional<Slice> columnIndex, OffsetIndex offsetIndex) {}
}
