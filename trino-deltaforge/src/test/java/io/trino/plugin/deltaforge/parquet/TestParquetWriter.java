package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.MapType;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.block;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.column;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.request;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.struct;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.values;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.write;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.lang.Math.toIntExact;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.apache.parquet.CorruptStatistics.shouldIgnoreStatistics;
import static org.assertj.core.api.Assertions.assertThat;

final class TestParquetWriter
{
    @Test
    void testChoiceOfEncoding()
            throws IOException
    {
        Random random = new Random(1);
        assertThat(encoding(DeltaPrimitive.LONG, row -> 1_000_000L + row)).isEqualTo(Encoding.DELTA_BINARY_PACKED);
        assertThat(encoding(DeltaPrimitive.LONG, _ -> random.nextLong(1 << 24))).isEqualTo(Encoding.DELTA_BINARY_PACKED);
        assertThat(encoding(DeltaPrimitive.LONG, _ -> random.nextLong(50) * 1000)).isEqualTo(Encoding.RLE_DICTIONARY);
        assertThat(encoding(DeltaPrimitive.LONG, _ -> random.nextLong())).isEqualTo(Encoding.PLAIN);
        assertThat(encoding(DeltaPrimitive.DOUBLE, _ -> random.nextInt(1000) / 8.0)).isEqualTo(Encoding.RLE_DICTIONARY);
        assertThat(encoding(DeltaPrimitive.DOUBLE, _ -> random.nextDouble())).isEqualTo(Encoding.PLAIN);
        assertThat(encoding(DeltaPrimitive.STRING, row -> utf8Slice("city " + row % 300))).isEqualTo(Encoding.RLE_DICTIONARY);
        assertThat(encoding(DeltaPrimitive.STRING, row -> utf8Slice("order " + row))).isEqualTo(Encoding.DELTA_LENGTH_BYTE_ARRAY);
    }

    private static Encoding encoding(DeltaType type, IntFunction<Object> value)
            throws IOException
    {
        Block block = block(type, IntStream.range(0, 20_000).mapToObj(value).toArray());
        TestingParquetFile file = write(column(type), block);
        assertThat(file.read(type)).isEqualTo(values(type, block));
        return chunk(file).getMeta_data().getEncoding_stats().getLast().getEncoding();
    }

    @Test
    void testPagesEndWhereTheCallerSays()
            throws IOException
    {
        Block block = block(DeltaPrimitive.LONG, 1L, 2L, null, null, 9L, 7L, null);
        TestingParquetFile file = write(column(DeltaPrimitive.LONG), ParquetCodec.ZSTD, ImmutableList.of(new Page(block)), _ -> new int[] {2, 2, 0, 3});
        assertThat(firstRows(file)).containsExactly(0L, 2L, 4L);
        ColumnIndex index = columnIndex(file);
        assertThat(index.getNull_pages()).containsExactly(false, true, false);
        assertThat(index.getNull_counts()).containsExactly(0L, 2L, 1L);
        assertThat(index.getBoundary_order()).isEqualTo(BoundaryOrder.ASCENDING);
        assertThat(index.getMin_values().getLast().order(LITTLE_ENDIAN).getLong()).isEqualTo(7);
        assertThat(index.getMax_values().getLast().order(LITTLE_ENDIAN).getLong()).isEqualTo(9);
    }

    @Test
    void testHugePagesAreSplit()
            throws IOException
    {
        Block block = block(DeltaPrimitive.STRING, IntStream.range(0, 4).mapToObj(row -> utf8Slice(Integer.toString(row).repeat(700_000))).toArray());
        TestingParquetFile file = write(column(DeltaPrimitive.STRING), block);
        assertThat(firstRows(file)).containsExactly(0L, 1L, 2L, 3L);
        assertThat(file.read(DeltaPrimitive.STRING)).isEqualTo(values(DeltaPrimitive.STRING, block));
        assertThat(chunk(file).getMeta_data().getStatistics().getMax_value()).isEqualTo(utf8Slice("3".repeat(1023) + "4").getBytes());
    }

    @Test
    void testFloatingPointBounds()
            throws IOException
    {
        TestingParquetFile zero = write(column(DeltaPrimitive.DOUBLE), block(DeltaPrimitive.DOUBLE, 0.0, 1.0));
        assertThat(wrappedBuffer(chunk(zero).getMeta_data().getStatistics().getMin_value()).getDouble(0)).isEqualTo(Double.valueOf(-0.0));
        assertThat(columnIndex(zero).getMin_values().getFirst().order(LITTLE_ENDIAN).getDouble()).isEqualTo(Double.valueOf(-0.0));
        assertThat(zero.statistics().columns().values()).singleElement().extracting(column -> column.bounds().orElseThrow().getLowBoundedValue()).isEqualTo(0.0);

        TestingParquetFile nan = write(column(DeltaPrimitive.DOUBLE), block(DeltaPrimitive.DOUBLE, 1.0, Double.NaN, null, 3.0));
        assertThat(chunk(nan).isSetColumn_index_offset()).isFalse();
        assertThat(chunk(nan).getMeta_data().getStatistics()).isEqualTo(new org.apache.parquet.format.Statistics().setNull_count(1));
    }

    @Test
    void testFooter()
            throws IOException
    {
        DeltaField field = new DeltaField("name", DeltaPrimitive.STRING, false, "col-1", OptionalInt.of(7), ImmutableMap.of());
        FileMetaData footer = write(struct(field, DeltaField.of("nothing", DeltaPrimitive.VOID)), block(DeltaPrimitive.STRING, utf8Slice("a")), BOOLEAN.createNullBlock()).footer();
        assertThat(footer.getSchema()).hasSize(2).last().satisfies(element -> {
            assertThat(element.getName()).isEqualTo("col-1");
            assertThat(element.getField_id()).isEqualTo(7);
            assertThat(element.getRepetition_type()).isEqualTo(FieldRepetitionType.REQUIRED);
        });
        assertThat(footer.getColumn_orders()).hasSize(1);
        assertThat(shouldIgnoreStatistics(footer.getCreated_by(), PrimitiveTypeName.BINARY)).isFalse();
    }

    @Test
    void testFileWithoutRows()
    {
        DeltaStruct columns = column(DeltaPrimitive.LONG);
        TestingParquetFile file = write(columns, ParquetCodec.ZSTD, ImmutableList.of(), _ -> new int[0]);
        assertThat(file.statistics().rowCount()).isZero();
        assertThat(file.read(request(columns), 0)).isEmpty();
    }

    @Test
    void testNullInRequiredField()
    {
        DeltaField required = DeltaField.of("id", DeltaPrimitive.LONG).withNullable(false);
        Block ids = block(DeltaPrimitive.LONG, 1L, null);
        int[] offsets = {0, 2};
        assertViolation(struct(required), ids, "id");
        assertViolation(column(struct(required)), RowBlock.fromFieldBlocks(2, new Block[] {ids}), "c.id");
        assertViolation(column(new DeltaArray(DeltaPrimitive.LONG, false)), ArrayBlock.fromElementBlock(1, Optional.empty(), offsets, ids), "c.element");
        DeltaMap map = new DeltaMap(DeltaPrimitive.LONG, DeltaPrimitive.LONG, false);
        assertViolation(column(map), ((MapType) storedType(map)).createBlockFromKeyValue(Optional.empty(), offsets, block(DeltaPrimitive.LONG, 1L, 2L), ids), "c.value");

        // A null that no row uses is no violation
        assertThat(write(struct(required), DictionaryBlock.create(2, ids, new int[] {0, 0})).read(request(struct(required)), 0)).containsExactly(1L, 1L);
    }

    @Test
    void testVoid()
    {
        DeltaStruct columns = struct(DeltaField.of("id", DeltaPrimitive.LONG), DeltaField.of("nothing", DeltaPrimitive.VOID));
        assertTrinoExceptionThrownBy(() -> write(columns, block(DeltaPrimitive.LONG, 1L), block(DeltaPrimitive.BOOLEAN, true)))
                .hasErrorCode(CONSTRAINT_VIOLATION)
                .hasMessage("Column nothing has the type void, which holds only NULL");
        assertTrinoExceptionThrownBy(() -> write(column(DeltaPrimitive.VOID), BOOLEAN.createNullBlock())).hasErrorCode(NOT_SUPPORTED);
    }

    private static void assertViolation(DeltaStruct columns, Block block, String name)
    {
        assertTrinoExceptionThrownBy(() -> write(columns, block))
                .hasErrorCode(CONSTRAINT_VIOLATION)
                .hasMessage("NULL value not allowed for NOT NULL column: " + name);
    }

    private static ColumnChunk chunk(TestingParquetFile file)
            throws IOException
    {
        return file.footer().getRow_groups().getFirst().getColumns().getFirst();
    }

    private static ColumnIndex columnIndex(TestingParquetFile file)
            throws IOException
    {
        ColumnChunk chunk = chunk(file);
        return Util.readColumnIndex(file.bytes().slice(toIntExact(chunk.getColumn_index_offset()), chunk.getColumn_index_length()).getInput());
    }

    private static Stream<Long> firstRows(TestingParquetFile file)
            throws IOException
    {
        ColumnChunk chunk = chunk(file);
        return Util.readOffsetIndex(file.bytes().slice(toIntExact(chunk.getOffset_index_offset()), chunk.getOffset_index_length()).getInput())
                .getPage_locations().stream()
                .map(PageLocation::getFirst_row_index);
    }
}
