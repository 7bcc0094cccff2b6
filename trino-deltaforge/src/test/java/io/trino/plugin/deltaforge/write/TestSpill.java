package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.parquet.RandomColumns;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.plugin.deltaforge.write.Spill.Extent;
import io.trino.plugin.deltaforge.write.Spill.Totals;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSpill
{
    @TempDir
    private Path directory;

    @Test
    void testRandomPagesComeBack()
    {
        try (Spill spill = new Spill(directory, new Totals())) {
            for (int seed = 0; seed < 400; seed++) {
                Random random = new Random(seed);
                RandomColumns columns = new RandomColumns(random);
                DeltaStruct schema = columns.struct(2);
                int skipped = random.nextInt(70);
                int rows = random.nextInt(300);
                Page page = columns.page(schema, skipped + rows + 1).getRegion(skipped, rows);
                List<Page> pages = List.of(page, page.getRegion(rows / 2, rows / 3));
                assertThat(values(schema, spill.read(spill.write(pages)))).as("seed %s", seed).isEqualTo(values(schema, pages));
            }
        }
    }

    @Test
    void testIntegersTakeTheBytesOfTheirRange()
    {
        for (int width = 0; width <= Long.BYTES; width++) {
            long range = width == Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
            long[] values = new long[1000];
            Arrays.setAll(values, index -> Long.MIN_VALUE + index % 2 * range);
            try (Spill spill = new Spill(directory, new Totals())) {
                Extent extent = spill.write(List.of(new Page(new LongArrayBlock(values.length, Optional.empty(), values))));
                assertThat(extent.length() / values.length).isEqualTo(width);
                assertThat(((LongArrayBlock) spill.read(extent).getFirst().getBlock(0)).getRawValues()).isEqualTo(values);
            }
        }
    }

    @Test
    void testDocumentsAreCompressed()
    {
        BlockBuilder builder = VARCHAR.createBlockBuilder(null, 100);
        List<String> texts = IntStream.range(0, 100).mapToObj(index -> ("{\"id\": " + index + "}").repeat(50)).toList();
        texts.forEach(text -> VARCHAR.writeString(builder, text));
        Block documents = builder.build();
        try (Spill spill = new Spill(directory, new Totals())) {
            Extent extent = spill.write(List.of(new Page(documents)));
            assertThat((long) extent.length()).isLessThan(documents.getSizeInBytes() / 10);
            assertThat(values(new DeltaStruct(List.of(DeltaField.of("text", DeltaPrimitive.STRING))), spill.read(extent))).isEqualTo(texts);
        }
    }

    private static List<String> values(DeltaStruct schema, List<Page> pages)
    {
        return pages.stream().flatMap(page -> values(schema, page).stream()).toList();
    }

    private static List<String> values(DeltaStruct schema, Page page)
    {
        List<String> values = new ArrayList<>();
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            Type type = TrinoTypes.storedType(schema.fields().get(channel).type());
            for (int row = 0; row < page.getPositionCount(); row++) {
                values.add(String.valueOf(type.getObjectValue(page.getBlock(channel), row)));
            }
        }
        return values;
    }
}
