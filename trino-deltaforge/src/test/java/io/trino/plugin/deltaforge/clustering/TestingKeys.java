package io.trino.plugin.deltaforge.clustering;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Collections.nCopies;

final class TestingKeys
{
    private TestingKeys() {}

    static Keys longKeys(long[]... columns)
    {
        return new Keys(nCopies(columns.length, BIGINT), new Page(Arrays.stream(columns).map(TestingKeys::longs).toArray(Block[]::new)));
    }

    static Block longs(long... values)
    {
        return new LongArrayBlock(values.length, Optional.empty(), values);
    }

    static Block block(Type type, int count, IntFunction<Object> value)
    {
        BlockBuilder builder = type.createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            writeNativeValue(type, builder, value.apply(position));
        }
        return builder.build();
    }
}
