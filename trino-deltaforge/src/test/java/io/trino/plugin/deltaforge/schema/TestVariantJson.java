package io.trino.plugin.deltaforge.schema;

import com.google.common.collect.ImmutableList;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;

import java.util.Optional;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.sqlType;
import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

final class TestVariantJson
{
    @Test
    void testRoundTrip()
    {
        for (String json : ImmutableList.of("null", "true", "-7", "9007199254740993", "12345678901234567890123.456", "0.1", "1.0E100", "\"é\\n\"", "[]", "{}", "{\"A\":[1,null,{\"a\":\"x\"}],\"a\":{}}")) {
            Block stored = VariantJson.toStored(DeltaPrimitive.VARIANT, texts(json));
            assertThat(VARCHAR.getObjectValue(VariantJson.toSql(DeltaPrimitive.VARIANT, stored, VARCHAR), 0)).isEqualTo(json);
        }
    }

    @Test
    void testNested()
    {
        DeltaMap map = new DeltaMap(DeltaPrimitive.STRING, new DeltaArray(DeltaPrimitive.VARIANT, true), true);
        DeltaStruct struct = new DeltaStruct(ImmutableList.of(DeltaField.of("map", map)));
        Block arrays = ArrayBlock.fromElementBlock(3, Optional.empty(), new int[] {0, 1, 3, 4}, texts("0", "[1]", null, "2"));
        Block maps = ((MapType) sqlType(map, VARCHAR)).createBlockFromKeyValue(Optional.of(new long[] {0b1011}), new int[] {0, 1, 2, 2, 3}, texts("a", "b", "c"), arrays);
        Block rows = RowBlock.fromNotNullSuppressedFieldBlocks(4, Optional.of(new long[] {0b1011}), new Block[] {maps}).getRegion(1, 3);

        Type type = sqlType(struct, VARCHAR);
        for (Block block : ImmutableList.of(rows, DictionaryBlock.create(3, rows, new int[] {2, 1, 2}), RunLengthEncodedBlock.create(rows.getRegion(0, 1), 3))) {
            Block back = VariantJson.toSql(struct, VariantJson.toStored(struct, block), VARCHAR);
            for (int position = 0; position < 3; position++) {
                assertThat(type.getObjectValue(back, position)).isEqualTo(type.getObjectValue(block, position));
            }
        }
    }

    @Test
    void testOtherTypesAreUntouched()
    {
        Block block = texts("not JSON");
        assertThat(VariantJson.toStored(DeltaPrimitive.STRING, block)).isSameAs(block);
        assertThat(VariantJson.toSql(DeltaPrimitive.STRING, block, VARCHAR)).isSameAs(block);
    }

    @Test
    void testNumberOutOfRange()
    {
        assertTrinoExceptionThrownBy(() -> VariantJson.toStored(DeltaPrimitive.VARIANT, texts("1e999")))
                .hasErrorCode(INVALID_CAST_ARGUMENT)
                .hasMessageContaining("1e999 is beyond the range of a double");
    }

    private static Block texts(String... texts)
    {
        BlockBuilder block = VARCHAR.createBlockBuilder(null, texts.length);
        Stream.of(texts).forEach(text -> writeNativeValue(VARCHAR, block, text == null ? null : utf8Slice(text)));
        return block.build();
    }
}
