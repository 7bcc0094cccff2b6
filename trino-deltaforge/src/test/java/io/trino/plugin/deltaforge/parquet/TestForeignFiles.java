package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Int128;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.FILES;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.LOCATION;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.block;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.column;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.request;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.struct;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.uncompressed;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.write;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Files that differ from what we would write for the table as it is now.
 */
final class TestForeignFiles
{
    @Test
    void testColumnMapping()
    {
        TestingParquetFile file = write(struct(mapped("Outer", 1, struct(mapped("Inner", 2, DeltaPrimitive.LONG)))), row(block(DeltaPrimitive.LONG, 5L)));
        assertThat(read(file, ColumnMappingMode.NAME, mapped("OUTER", 8, struct(mapped("inner", 9, DeltaPrimitive.LONG))))).hasToString("[[5]]");
        assertThat(read(file, ColumnMappingMode.ID, mapped("x", 1, struct(mapped("Inner", 3, DeltaPrimitive.LONG), mapped("y", 2, DeltaPrimitive.LONG))))).hasToString("[[null, 5]]");
        assertThat(read(file, ColumnMappingMode.ID, mapped("Outer", 9, DeltaPrimitive.LONG))).hasToString("[null]");
        assertThat(read(file, ColumnMappingMode.ID, DeltaField.of("outer", struct(DeltaField.of("inner", DeltaPrimitive.LONG))))).hasToString("[[5]]");

        assertTrinoExceptionThrownBy(() -> read(write(column(DeltaPrimitive.LONG), block(DeltaPrimitive.LONG, 5L)), ColumnMappingMode.ID, mapped("c", 1, DeltaPrimitive.LONG)))
                .hasErrorCode(DELTAFORGE_BAD_DATA)
                .hasMessageContaining("the file has no field ids");
    }

    @Test
    void testLetterCaseIsThatOfTrino()
    {
        TestingParquetFile file = write(struct(DeltaField.of("kır", DeltaPrimitive.LONG), DeltaField.of("İl", DeltaPrimitive.LONG)), block(DeltaPrimitive.LONG, 1L), block(DeltaPrimitive.LONG, 2L));
        assertThat(read(file, ColumnMappingMode.NONE, DeltaField.of("kir", DeltaPrimitive.LONG))).hasToString("[null]");
        assertThat(read(file, ColumnMappingMode.NONE, DeltaField.of("İl".toLowerCase(ENGLISH), DeltaPrimitive.LONG))).hasToString("[2]");
    }

    @Test
    void testStructWithNoneOfItsFields()
    {
        Block rows = RowBlock.fromNotNullSuppressedFieldBlocks(2, Optional.of(new long[] {0b01}), new Block[] {block(DeltaPrimitive.LONG, 5L, null)});
        assertThat(write(column(column(DeltaPrimitive.LONG)), rows).read(struct(DeltaField.of("added", DeltaPrimitive.DATE)))).hasToString("[[null], null]");
    }

    @Test
    void testWidening()
    {
        assertWidens(DeltaPrimitive.BYTE, -3L, DeltaPrimitive.LONG, "-3");
        assertWidens(DeltaPrimitive.SHORT, -3L, DeltaPrimitive.DOUBLE, "-3.0");
        assertWidens(DeltaPrimitive.INTEGER, -3L, new DeltaDecimal(12, 2), "-3.00");
        assertWidens(DeltaPrimitive.LONG, Long.MIN_VALUE, new DeltaDecimal(22, 2), "-9223372036854775808.00");
        assertWidens(DeltaPrimitive.FLOAT, (long) Float.floatToIntBits(0.1f), DeltaPrimitive.DOUBLE, "0.10000000149011612");
        assertWidens(new DeltaDecimal(5, 1), -15L, new DeltaDecimal(12, 3), "-1.500");
        assertWidens(new DeltaDecimal(5, 1), -15L, new DeltaDecimal(30, 3), "-1.500");
        assertWidens(DeltaPrimitive.DATE, -1L, DeltaPrimitive.TIMESTAMP_NTZ, "1969-12-31 00:00:00.000000");

        assertTrinoExceptionThrownBy(() -> write(column(DeltaPrimitive.STRING), block(DeltaPrimitive.STRING, utf8Slice("1"))).read(DeltaPrimitive.LONG))
                .hasErrorCode(DELTAFORGE_BAD_DATA)
                .hasMessage("Cannot read Parquet file %s: Column c is stored as \"optional binary c (STRING)\", which cannot be read as bigint", LOCATION);
    }

    private static void assertWidens(DeltaType from, Object value, DeltaType to, String expected)
    {
        Block values = block(from, value, null);
        TestingParquetFile file = write(column(from), values);
        assertThat(file.read(to)).hasToString("[%s, null]", expected);
        assertThat(readMatchingFirstValue(file, to)).hasSize(2);
        assertThat(write(column(new DeltaArray(from, true)), array(values)).read(new DeltaArray(to, true))).hasToString("[[%s, null]]", expected);
    }

    @Test
    void testDeltaEncodedTinyint()
    {
        Block values = block(DeltaPrimitive.INTEGER, LongStream.range(0, 200).mapToObj(row -> (long) (byte) (row + 100)).toArray());
        assertThat(write(column(DeltaPrimitive.INTEGER), values).read(DeltaPrimitive.BYTE)).hasToString(TestingParquetFile.values(DeltaPrimitive.INTEGER, values).toString());
    }

    @Test
    void testUnsignedIntegers()
            throws IOException
    {
        TestingParquetFile file = write(column(DeltaPrimitive.INTEGER), block(DeltaPrimitive.INTEGER, -1L))
                .withFooter(footer -> footer.getSchema().getLast().setConverted_type(ConvertedType.UINT_32));
        assertThat(readMatchingFirstValue(file, DeltaPrimitive.LONG)).hasToString("[4294967295]");
        assertThat(readMatchingFirstValue(file, DeltaPrimitive.DOUBLE)).hasToString("[4.294967295E9]");
        assertThat(readMatchingFirstValue(file, new DeltaDecimal(20, 0))).hasToString("[4294967295]");
    }

    @Test
    void testCodecs()
            throws IOException
    {
        TestingParquetFile file = uncompressed(DeltaPrimitive.STRING, utf8Slice("a".repeat(100)), null, utf8Slice("b"));
        List<Object> expected = file.read(DeltaPrimitive.STRING);
        for (CompressionCodec codec : List.of(CompressionCodec.LZ4_RAW, CompressionCodec.LZ4)) {
            assertThat(file.withPage(codec, Encoding.DELTA_LENGTH_BYTE_ARRAY, (_, body) -> lz4(body)).read(DeltaPrimitive.STRING)).isEqualTo(expected);
        }
        TestingParquetFile framed = file.withPage(CompressionCodec.LZ4, Encoding.DELTA_LENGTH_BYTE_ARRAY, (_, body) ->
                ByteBuffer.allocate(8 + lz4(body).length).putInt(body.length).putInt(lz4(body).length).put(lz4(body)).array());
        assertThat(framed.read(DeltaPrimitive.STRING)).isEqualTo(expected);

        // In the second kind of page the levels have no length before them, and are not compressed
        TestingParquetFile second = file.withPage(CompressionCodec.LZ4_RAW, Encoding.DELTA_LENGTH_BYTE_ARRAY, (header, body) -> {
            int levels = body[0];
            header.unsetData_page_header();
            header.setType(PageType.DATA_PAGE_V2)
                    .setData_page_header_v2(new DataPageHeaderV2(3, 1, 3, Encoding.DELTA_LENGTH_BYTE_ARRAY, levels, 0))
                    .setUncompressed_page_size(body.length - 4);
            return Bytes.concat(Arrays.copyOfRange(body, 4, 4 + levels), lz4(Arrays.copyOfRange(body, 4 + levels, body.length)));
        });
        assertThat(second.read(DeltaPrimitive.STRING)).isEqualTo(expected);

        assertTrinoExceptionThrownBy(() -> file.withPage(CompressionCodec.BROTLI, Encoding.PLAIN, (_, body) -> body).read(DeltaPrimitive.STRING))
                .hasMessageContaining("Its codec is BROTLI");
    }

    @Test
    void testIntegersSplitIntoByteStreams()
            throws IOException
    {
        // Levels for three values, of which the second is null, and then each value's first byte, second byte and so on
        byte[] page = {2, 0, 0, 0, 3, 0b101, 1, -1, 2, -1, 3, -1, 4, -1};
        TestingParquetFile file = uncompressed(DeltaPrimitive.INTEGER, 0x04030201L, null, -1L).withPage(CompressionCodec.UNCOMPRESSED, Encoding.BYTE_STREAM_SPLIT, (_, _) -> page);
        assertThat(file.read(DeltaPrimitive.INTEGER)).containsExactly(0x04030201, null, -1);
    }

    @Test
    void testWhatLaterVersionsOfTheFormatMayAdd()
            throws IOException
    {
        TestingParquetFile file = write(column(DeltaPrimitive.STRING), block(DeltaPrimitive.STRING, utf8Slice("a")));
        FileMetaData footer = file.footer().setKey_value_metadata(List.of(new KeyValue("no value")));
        footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data().getStatistics().setMin_value(new byte[] {'x'}).setMax_value(new byte[] {'z'});
        String known = HexFormat.of().formatHex(TestingParquetFile.serialize(footer));
        assertThat(readMatchingFirstValue(file.withFooter(HexFormat.of().parseHex(known)), DeltaPrimitive.STRING)).isEmpty();

        // Member 9 of the unions of logical types and of orders, in place of member 1
        assertThat(known).containsOnlyOnce("4c1c0000").endsWith("1c000000");
        String later = known.replace("4c1c0000", "4c9c0000").replaceFirst("1c000000$", "9c000000");
        assertThat(readMatchingFirstValue(file.withFooter(HexFormat.of().parseHex(later)), DeltaPrimitive.STRING)).containsExactly("a");
    }

    private static byte[] lz4(byte[] bytes)
    {
        Lz4Compressor compressor = Lz4Compressor.create();
        byte[] block = new byte[compressor.maxCompressedLength(bytes.length)];
        return Arrays.copyOf(block, compressor.compress(bytes, 0, bytes.length, block, 0, block.length));
    }

    @Test
    void testMilliseconds()
            throws IOException
    {
        TestingParquetFile file = write(column(DeltaPrimitive.LONG), block(DeltaPrimitive.LONG, -1L))
                .withFooter(footer -> footer.getSchema().getLast().setConverted_type(ConvertedType.TIMESTAMP_MILLIS));
        assertThat(file.read(DeltaPrimitive.TIMESTAMP)).hasToString("[1969-12-31 23:59:59.999000 UTC]");
        assertThat(readMatchingFirstValue(file, DeltaPrimitive.TIMESTAMP_NTZ)).hasToString("[1969-12-31 23:59:59.999000]");
    }

    @Test
    void testInt96()
            throws IOException
    {
        // This decimal takes twelve bytes too
        DeltaDecimal carrier = new DeltaDecimal(28, 0);
        byte[] int96 = ByteBuffer.allocate(12).order(LITTLE_ENDIAN).putLong(1_123_456_999).putInt(2_440_589).array();
        TestingParquetFile file = write(column(carrier), block(carrier, Int128.fromBigEndian(int96)))
                .withFooter(footer -> footer.getSchema().set(1, new SchemaElement("c").setType(org.apache.parquet.format.Type.INT96).setRepetition_type(FieldRepetitionType.OPTIONAL)));
        assertThat(readMatchingFirstValue(file, DeltaPrimitive.TIMESTAMP)).hasToString("[1970-01-02 00:00:01.123456 UTC]");
    }

    @Test
    void testLegacyCalendar()
            throws IOException
    {
        Consumer<FileMetaData> spark2 = footer -> footer.setKey_value_metadata(ImmutableList.of(
                new KeyValue("org.apache.spark.version").setValue("2.4.8"),
                new KeyValue("org.apache.spark.timeZone").setValue("America/Los_Angeles")));
        // The Julian 1 January 1000 is the Gregorian 6 January
        long day = LocalDate.of(1000, 1, 6).toEpochDay();
        TestingParquetFile dates = write(column(DeltaPrimitive.DATE), block(DeltaPrimitive.DATE, day));
        assertThat(dates.read(DeltaPrimitive.DATE)).hasToString("[1000-01-06]");
        assertThat(readMatchingFirstValue(dates.withFooter(spark2), DeltaPrimitive.DATE)).hasToString("[1000-01-01]");

        // Local midnight was 08:00 UTC under the old rules, and is local mean time under the new
        TestingParquetFile times = write(column(DeltaPrimitive.TIMESTAMP_NTZ), block(DeltaPrimitive.TIMESTAMP_NTZ, day * MICROSECONDS_PER_DAY + MICROSECONDS_PER_DAY / 3 + 7));
        assertThat(readMatchingFirstValue(times.withFooter(spark2), DeltaPrimitive.TIMESTAMP)).hasToString("[1000-01-01 07:52:58.000007 UTC]");
    }

    @Test
    void testLegacyLists()
            throws IOException
    {
        DeltaArray type = new DeltaArray(DeltaPrimitive.LONG, false);
        Block values = array(block(DeltaPrimitive.LONG, 1L, 2L));
        TestingParquetFile file = write(struct(DeltaField.of("c", type).withNullable(false)), values);
        assertThat(file.withFooter(footer -> {
            footer.getSchema().remove(2);
            footer.getSchema().getLast().setRepetition_type(FieldRepetitionType.REPEATED);
            setPath(footer, "c", "element");
        }).read(type)).hasToString("[[1, 2]]");
        assertThat(file.withFooter(footer -> {
            footer.getSchema().subList(1, 3).clear();
            footer.getSchema().getLast().setName("c").setRepetition_type(FieldRepetitionType.REPEATED);
            setPath(footer, "c");
        }).read(type)).hasToString("[[1, 2]]");
        assertThat(file.withFooter(footer -> {
            footer.getSchema().get(2).setName("c_tuple");
            setPath(footer, "c", "c_tuple", "element");
        }).read(new DeltaArray(struct(DeltaField.of("element", DeltaPrimitive.LONG)), false))).hasToString("[[[1], [2]]]");
    }

    private static void setPath(FileMetaData footer, String... path)
    {
        footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data().setPath_in_schema(List.of(path));
    }

    @Test
    void testShreddedVariant()
    {
        Variant rest = Variant.ofObject(ImmutableMap.of(utf8Slice("other"), Variant.ofBoolean(true)));
        DeltaField value = DeltaField.of("value", DeltaPrimitive.BINARY);
        DeltaStruct number = struct(value, DeltaField.of("typed_value", DeltaPrimitive.LONG));
        DeltaStruct stored = struct(
                DeltaField.of("metadata", DeltaPrimitive.BINARY),
                value,
                DeltaField.of("typed_value", struct(DeltaField.of("Id", number), DeltaField.of("id", struct(DeltaField.of("typed_value", new DeltaArray(number, false)))), DeltaField.of("absent", number))));
        Block nothing = VARBINARY.createNullBlock();
        Block elements = row(block(DeltaPrimitive.BINARY, null, Variant.ofString("two").data()), block(DeltaPrimitive.LONG, 1L, null));
        Block parts = row(
                block(DeltaPrimitive.BINARY, rest.metadata().toSlice()),
                block(DeltaPrimitive.BINARY, rest.data()),
                row(row(nothing, block(DeltaPrimitive.LONG, 7L)), row(array(elements)), row(nothing, BIGINT.createNullBlock())));

        Block variants = write(column(stored), parts).open(request(column(DeltaPrimitive.VARIANT))).getNextSourcePage().getBlock(0);
        assertThat(VARCHAR.getObjectValue(VariantJson.toSql(DeltaPrimitive.VARIANT, variants, VARCHAR), 0)).isEqualTo("{\"Id\":7,\"id\":[1,\"two\"],\"other\":true}");
    }

    @Test
    void testVariantWithoutValueIsJsonNull()
    {
        DeltaStruct stored = struct(DeltaField.of("metadata", DeltaPrimitive.BINARY), DeltaField.of("value", DeltaPrimitive.BINARY));
        Block parts = row(block(DeltaPrimitive.BINARY, Metadata.EMPTY_METADATA_SLICE), VARBINARY.createNullBlock());
        assertThat(write(column(stored), parts).read(DeltaPrimitive.VARIANT)).isEqualTo(TestingParquetFile.values(DeltaPrimitive.VARIANT, block(DeltaPrimitive.VARIANT, Variant.NULL_VALUE)));
    }

    @Test
    void testIgnoringStatisticsGetsPastWrongNullCount()
            throws IOException
    {
        TestingParquetFile file = write(column(DeltaPrimitive.LONG), block(DeltaPrimitive.LONG, null, 1L))
                .withFooter(footer -> footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data().getStatistics().setNull_count(0));
        ConnectorPageSource source = new ParquetFiles(new ParquetReaderConfig().setIgnoreStatistics(true)).open(new MemoryInputFile(LOCATION, file.bytes()), request(column(DeltaPrimitive.LONG)));
        assertThat(TestingParquetFile.values(DeltaPrimitive.LONG, source.getNextSourcePage().getBlock(0))).containsExactly(null, 1L);
    }

    @Test
    void testMissingAndCutFiles()
    {
        assertTrinoExceptionThrownBy(() -> FILES.open(new MemoryFileSystem().newInputFile(Location.of("memory:///gone.parquet")), request(struct())))
                .hasErrorCode(DELTAFORGE_FILESYSTEM_ERROR)
                .hasMessageStartingWith("Cannot read Parquet file memory:///gone.parquet: it does not exist");

        TestingParquetFile file = write(column(DeltaPrimitive.LONG), block(DeltaPrimitive.LONG, 1L));
        for (int length = 0; length < file.bytes().length(); length++) {
            TestingParquetFile cut = new TestingParquetFile(file.bytes().slice(0, length), file.statistics());
            assertTrinoExceptionThrownBy(() -> cut.read(DeltaPrimitive.LONG)).hasErrorCode(DELTAFORGE_BAD_DATA).hasMessageContaining(LOCATION.toString());
        }
    }

    private static List<Object> readMatchingFirstValue(TestingParquetFile file, DeltaType type)
    {
        ReadRequest request = request(column(type));
        Object first = readNativeValue(storedType(type), file.open(request).getNextSourcePage().getBlock(0), 0);
        return file.read(request.withAnyOf(List.of(TupleDomain.withColumnDomains(ImmutableMap.of(request.fields().getFirst(), Domain.singleValue(storedType(type), first))))), 0);
    }

    private static List<Object> read(TestingParquetFile file, ColumnMappingMode mode, DeltaField column)
    {
        return file.read(ReadRequest.of(ImmutableList.of(FieldPath.of(column)), mode), 0);
    }

    private static DeltaField mapped(String physicalName, int id, DeltaType type)
    {
        return new DeltaField("logical" + id, type, true, physicalName, OptionalInt.of(id), ImmutableMap.of());
    }

    private static Block row(Block... fields)
    {
        return RowBlock.fromFieldBlocks(fields[0].getPositionCount(), fields);
    }

    private static Block array(Block elements)
    {
        return ArrayBlock.fromElementBlock(1, Optional.empty(), new int[] {0, elements.getPositionCount()}, elements);
    }
}
