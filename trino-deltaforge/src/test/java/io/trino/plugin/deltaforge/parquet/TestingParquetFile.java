package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.FileStatistics;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.plugin.deltaforge.parquet.ParquetFileWriter.MAGIC;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A Parquet file in memory.
 */
record TestingParquetFile(Slice bytes, FileStatistics statistics)
{
    static final ParquetFiles FILES = new ParquetFiles(new ParquetReaderConfig());
    static final Location LOCATION = Location.of("file:///table/part.parquet");

    static TestingParquetFile write(DeltaStruct columns, Block... blocks)
    {
        return write(columns, ParquetCodec.ZSTD, ImmutableList.of(new Page(blocks)), _ -> new int[0]);
    }

    static TestingParquetFile write(DeltaStruct columns, ParquetCodec codec, List<Page> rowGroups, IntFunction<int[]> pageRowCounts)
    {
        RowGroupEncoder encoder = FILES.encoder(columns, codec);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (ParquetFileWriter writer = new ParquetFileWriter(output, encoder)) {
            for (Page rows : rowGroups) {
                writer.append(encoder.encode(rows, pageRowCounts.apply(rows.getPositionCount())));
            }
            WrittenFile written = writer.finish();
            assertThat(written.size()).isEqualTo(output.size());
            return new TestingParquetFile(wrappedBuffer(output.toByteArray()), written.statistics());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static TestingParquetFile uncompressed(DeltaType type, Object... nativeValues)
    {
        return write(column(type), ParquetCodec.NONE, ImmutableList.of(new Page(block(type, nativeValues))), _ -> new int[0]);
    }

    static DeltaStruct struct(DeltaField... fields)
    {
        return new DeltaStruct(ImmutableList.copyOf(fields));
    }

    static DeltaStruct column(DeltaType type)
    {
        return struct(DeltaField.of("c", type));
    }

    static ReadRequest request(DeltaStruct columns)
    {
        return ReadRequest.of(columns.fields().stream().map(FieldPath::of).toList(), ColumnMappingMode.NONE);
    }

    static Block block(DeltaType type, Object... nativeValues)
    {
        BlockBuilder block = storedType(type).createBlockBuilder(null, nativeValues.length);
        Stream.of(nativeValues).forEach(value -> writeNativeValue(storedType(type), block, value));
        return block.build();
    }

    static List<Object> values(DeltaType type, Block block)
    {
        Type trinoType = storedType(type);
        return IntStream.range(0, block.getPositionCount()).mapToObj(position -> trinoType.getObjectValue(block, position)).toList();
    }

    ConnectorPageSource open(ReadRequest request)
    {
        return FILES.open(new MemoryInputFile(LOCATION, bytes), request);
    }

    /**
     * All values of one channel.
     */
    List<Object> read(ReadRequest request, int channel)
    {
        DeltaType type = channel == request.fields().size() ? DeltaPrimitive.LONG : request.fields().get(channel).type();
        List<Object> values = new ArrayList<>();
        try (ConnectorPageSource source = open(request)) {
            for (SourcePage page = source.getNextSourcePage(); page != null; page = source.getNextSourcePage()) {
                values.addAll(values(type, page.getBlock(channel)));
            }
            assertThat(source.isFinished()).isTrue();
            assertThat(source.getCompletedPositions()).hasValue(values.size());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }

    List<Object> read(DeltaType type)
    {
        return read(request(column(type)), 0);
    }

    FileMetaData footer()
            throws IOException
    {
        return Util.readFileMetaData(bytes.slice(footerStart(), bytes.length() - footerStart()).getInput());
    }

    /**
     * The same pages under another description, which is how these tests get the forms that other writers use.
     */
    TestingParquetFile withFooter(Consumer<FileMetaData> change)
            throws IOException
    {
        FileMetaData footer = footer();
        change.accept(footer);
        return withFooter(serialize(footer));
    }

    /**
     * The result is not sealed.
     */
    TestingParquetFile withFooter(byte[] footer)
    {
        return join(bytes.slice(0, footerStart()), footer);
    }

    /**
     * A file of one page and one column, with that page and its description changed. It has no checksum and no index.
     */
    TestingParquetFile withPage(CompressionCodec codec, Encoding encoding, BiFunction<PageHeader, byte[], byte[]> change)
            throws IOException
    {
        SliceInput input = bytes.slice(4, bytes.length() - 4).getInput();
        PageHeader header = Util.readPageHeader(input);
        header.unsetCrc();
        header.getData_page_header().setEncoding(encoding);
        byte[] body = change.apply(header, input.readNBytes(header.getCompressed_page_size()));
        DynamicSliceOutput pages = new DynamicSliceOutput(body.length).appendBytes(MAGIC);
        Util.writePageHeader(header.setCompressed_page_size(body.length), pages);
        pages.writeBytes(body);

        FileMetaData footer = footer();
        ColumnChunk chunk = getOnlyElement(getOnlyElement(footer.getRow_groups()).getColumns());
        chunk.unsetColumn_index_offset();
        chunk.unsetOffset_index_offset();
        chunk.getMeta_data().setCodec(codec).setEncodings(List.of(encoding)).setTotal_compressed_size(pages.size() - MAGIC.length());
        return join(pages.slice(), serialize(footer));
    }

    static byte[] serialize(FileMetaData footer)
            throws IOException
    {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, output);
        return output.toByteArray();
    }

    private TestingParquetFile join(Slice body, byte[] footer)
    {
        // The gap parts the footer from any seal
        return new TestingParquetFile(new DynamicSliceOutput(body.length()).appendBytes(body).appendInt(0).appendBytes(footer).appendInt(footer.length).appendBytes(MAGIC).slice(), statistics);
    }

    private int footerStart()
    {
        return bytes.length() - 8 - bytes.getInt(bytes.length() - 8);
    }
}
