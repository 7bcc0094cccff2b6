package io.trino.plugin.deltaforge.parquet;

import com.google.common.reflect.Reflection;
import com.sun.management.ThreadMXBean;
import io.airlift.slice.Slice;
import io.airlift.units.DataSize;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.plugin.deltaforge.Invocations.forward;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.LOCATION;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.block;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.column;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.request;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.struct;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.uncompressed;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.write;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.lang.Math.toIntExact;
import static org.assertj.core.api.Assertions.assertThat;

final class TestDamagedParquet
{
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MAX_ALLOCATION = 32 << 20;
    private static final DeltaStruct COLUMNS = struct(
            DeltaField.of("id", DeltaPrimitive.LONG),
            DeltaField.of("name", DeltaPrimitive.STRING),
            DeltaField.of("tags", new DeltaArray(DeltaPrimitive.INTEGER, true)));

    @Test
    void testNoFlippedBitChangesWhatOurFilesGive()
    {
        TestingParquetFile file = sample();
        List<ReadRequest> requests = List.of(request(COLUMNS), secondPage());
        List<List<Object>> expected = requests.stream().map(request -> rows(file, request)).toList();
        assertThat(expected).extracting(List::size).containsExactly(3 * 24, 3 * 8);

        for (int bit = 0; bit < file.bytes().length() * Byte.SIZE; bit++) {
            for (int index = 0; index < requests.size(); index++) {
                try {
                    assertThat(rows(flip(file, bit), requests.get(index))).as("bit %s", bit).isEqualTo(expected.get(index));
                }
                catch (TrinoException e) {
                    assertThat(e).hasMessageStartingWith("Cannot read Parquet file " + LOCATION);
                }
            }
        }
    }

    @Test
    void testFooterThatAsksForTooMuch()
            throws IOException
    {
        TestingParquetFile file = sample();
        // A list of two billion fields, and a string of 90 MB
        assertRefused(file.withFooter(hex("150219fcffffffff07")), "its footer is malformed");
        assertRefused(file.withFooter(hex("688095f52a")), "its footer is malformed");
        // An unknown field of structs, lists, sets or maps within each other
        for (String level : List.of("fc", "19", "1a", "01bb")) {
            assertRefused(file.withFooter(hex("f" + level.charAt(level.length() - 1) + level.repeat(200_000))), "its footer is malformed");
        }
        assertRefused(file.withFooter(footer -> {
            footer.getSchema().getFirst().setNum_children(1);
            footer.getSchema().addAll(1, Collections.nCopies(100_000, new SchemaElement("a").setRepetition_type(FieldRepetitionType.OPTIONAL).setNum_children(1)));
        }), "nested more than 255 levels deep");
        assertRefused(file.withFooter(footer -> footer.getSchema().getFirst().setNum_children(Integer.MAX_VALUE)), "its schema lacks fields");

        assertRefused(file.withFooter(footer -> footer.setNum_rows(0).getRow_groups().getFirst().setNum_rows(Integer.MAX_VALUE)), "has 24 values in its first column");
        assertRefused(file.withFooter(footer -> firstChunk(footer).getMeta_data().setTotal_compressed_size(Long.MAX_VALUE / 2)), "but has only");
        assertRefused(file.withFooter(footer -> firstChunk(footer).setColumn_index_length(Integer.MAX_VALUE - 100)), "but has only");
        assertRefused(file.withFooter(footer -> firstChunk(footer).setOffset_index_length(Integer.MAX_VALUE - 100)), "but has only");
    }

    @Test
    void testWrongOffsetIndexDoesNotMixRows()
            throws IOException
    {
        TestingParquetFile file = sample().withFooter(_ -> {});
        ColumnChunk names = file.footer().getRow_groups().getFirst().getColumns().get(1);
        Slice index = file.bytes().slice(toIntExact(names.getOffset_index_offset()), names.getOffset_index_length());
        OffsetIndex pages = Util.readOffsetIndex(index.getInput());
        pages.getPage_locations().get(1).setFirst_row_index(7);
        Util.writeOffsetIndex(pages, index.getOutput());
        assertRefused(file, "a page of column name has other rows than its index says");
    }

    @Test
    void testPageWithoutChecksumThatAsksForTooMuch()
            throws IOException
    {
        // Each header gives the values in a block, its miniblocks, the count and the first value
        assertPageRefused(DeltaPrimitive.LONG, Encoding.DELTA_BINARY_PACKED, "8080808004 04 01 00");
        assertPageRefused(DeltaPrimitive.STRING, Encoding.DELTA_LENGTH_BYTE_ARRAY, "8001 04 8080808004 00");
        assertPageRefused(DeltaPrimitive.STRING, Encoding.DELTA_BYTE_ARRAY, "8001 04 01 00  8080808004 04 01 00");
        assertPageRefused(DeltaPrimitive.STRING, Encoding.DELTA_BYTE_ARRAY, "8001 04 01 8080808008  8001 04 01 00");
        assertThat(onePage(DeltaPrimitive.STRING, Encoding.DELTA_BYTE_ARRAY, "8001 04 01 00  8001 04 01 02 61").read(DeltaPrimitive.STRING)).containsExactly("a");

        TestingParquetFile file = uncompressed(DeltaPrimitive.LONG, 1L);
        assertRefused(() -> file.withPage(CompressionCodec.ZSTD, Encoding.PLAIN, (header, body) -> {
            header.setUncompressed_page_size(200 << 20);
            return body;
        }).read(DeltaPrimitive.LONG), "is larger than its chunk");
        assertRefused(() -> file.withPage(CompressionCodec.UNCOMPRESSED, Encoding.PLAIN, (header, body) -> {
            header.setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(new DictionaryPageHeader(1 << 30, Encoding.PLAIN));
            return body;
        }).read(DeltaPrimitive.LONG), "miscounts its dictionary");
    }

    @Test
    void testUncheckedErrorOfStorageIsNoDamage()
    {
        TrinoInput failing = Reflection.newProxy(TrinoInput.class, (_, _, _) -> {
            throw new IllegalStateException("503");
        });
        TrinoInputFile whole = new MemoryInputFile(LOCATION, sample().bytes());
        TrinoInputFile file = Reflection.newProxy(TrinoInputFile.class, (_, method, arguments) -> method.getName().equals("newInput") ? failing : forward(whole, method, arguments));
        assertTrinoExceptionThrownBy(() -> TestingParquetFile.FILES.open(file, request(COLUMNS))).hasErrorCode(DELTAFORGE_FILESYSTEM_ERROR).hasMessageEndingWith("503");
    }

    @Test
    void testDeepestSchema()
    {
        // Levels above 127 do not fit in a signed byte
        DeltaType type = DeltaPrimitive.LONG;
        Block values = block(type, null, 7L);
        for (int depth = 0; depth < Footer.MAX_DEPTH / 2; depth++) {
            type = new DeltaArray(type, true);
            values = ArrayBlock.fromElementBlock(1, Optional.empty(), new int[] {0, values.getPositionCount()}, values);
        }
        assertThat(write(column(type), values).read(type)).hasToString("[".repeat(128) + "null, 7" + "]".repeat(128));

        DeltaStruct deeper = column(column(type));
        assertTrinoExceptionThrownBy(() -> TestingParquetFile.FILES.encoder(deeper, ParquetCodec.NONE))
                .hasErrorCode(NOT_SUPPORTED)
                .hasMessageStartingWith("Cannot write c: it is nested more than 255 levels deep");
    }

    @Test
    void testLimitOnFootersSparesOurOwn()
            throws IOException
    {
        ParquetFiles strict = new ParquetFiles(new ParquetReaderConfig().setMaxFooterReadSize(DataSize.ofBytes(100)));
        assertThat(strict.outline(new MemoryInputFile(LOCATION, sample().bytes()))).hasSize(1);
        Slice foreign = sample().withFooter(_ -> {}).bytes();
        assertRefused(() -> strict.outline(new MemoryInputFile(LOCATION, foreign)), "Raise parquet.max-footer-read-size");
    }

    /**
     * Three pages of a delta-encoded column, one with a dictionary and nulls, and a repeated one.
     */
    private static TestingParquetFile sample()
    {
        Block ids = block(DeltaPrimitive.LONG, LongStream.range(0, 24).boxed().toArray());
        Block names = block(DeltaPrimitive.STRING, IntStream.range(0, 24).mapToObj(row -> row == 9 ? null : utf8Slice("name" + row % 3)).toArray());
        Block elements = block(DeltaPrimitive.INTEGER, new Random(1).longs(48, 0, 1000).boxed().toArray());
        Block tags = ArrayBlock.fromElementBlock(24, Optional.empty(), IntStream.rangeClosed(0, 24).map(row -> row * 2).toArray(), elements);
        return write(COLUMNS, ParquetCodec.SNAPPY, List.of(new Page(ids, names, tags)), _ -> new int[] {8, 8, 8});
    }

    private static ReadRequest secondPage()
    {
        return request(COLUMNS).withAnyOf(List.of(TupleDomain.withColumnDomains(Map.of(COLUMNS.leaves().getFirst(), Domain.singleValue(BIGINT, 10L)))));
    }

    private static List<Object> rows(TestingParquetFile file, ReadRequest request)
    {
        return IntStream.range(0, COLUMNS.fields().size()).boxed().flatMap(channel -> file.read(request, channel).stream()).toList();
    }

    private static TestingParquetFile flip(TestingParquetFile file, int bit)
    {
        byte[] damaged = file.bytes().getBytes();
        damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
        return new TestingParquetFile(wrappedBuffer(damaged), file.statistics());
    }

    private static ColumnChunk firstChunk(FileMetaData footer)
    {
        return footer.getRow_groups().getFirst().getColumns().getFirst();
    }

    private static TestingParquetFile onePage(DeltaType type, Encoding encoding, String values)
            throws IOException
    {
        return uncompressed(type, (Object) null)
                .withPage(CompressionCodec.UNCOMPRESSED, encoding, (_, _) -> hex("02000000 0201" + values));
    }

    private static void assertPageRefused(DeltaType type, Encoding encoding, String values)
    {
        assertRefused(() -> onePage(type, encoding, values).read(type), "gives lengths that it cannot hold");
    }

    private static void assertRefused(TestingParquetFile file, String reason)
    {
        assertRefused(() -> rows(file, secondPage()), reason);
    }

    private static void assertRefused(Callable<?> read, String reason)
    {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        assertTrinoExceptionThrownBy(read::call).hasErrorCode(DELTAFORGE_BAD_DATA).hasMessageContaining(LOCATION.toString()).hasMessageContaining(reason);
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATION);
    }

    private static byte[] hex(String digits)
    {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
