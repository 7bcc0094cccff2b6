package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnStatistics;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.request;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.values;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.lang.Math.toIntExact;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRandomFiles
{
    static IntStream seeds()
    {
        return IntStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void testFile(int seed)
            throws IOException
    {
        Random random = new Random(seed * 7919L);
        RandomColumns generator = new RandomColumns(random);
        DeltaStruct columns = generator.struct(seed % 4);
        List<Page> rowGroups = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(_ -> generator.page(columns, 1 + random.nextInt(seed % 4 == 0 ? 6000 : 300)))
                .toList();
        TestingParquetFile file = TestingParquetFile.write(columns, ParquetCodec.values()[random.nextInt(4)], rowGroups, generator::pageRowCounts);

        // Whole columns, and their leaves once more through nested projection
        List<FieldPath> fields = Stream.concat(request(columns).fields().stream(), columns.leaves().stream()).toList();
        List<List<Object>> expected = fields.stream()
                .map(path -> blocks(columns, rowGroups, path).flatMap(block -> values(path.type(), block).stream()).toList())
                .toList();
        ReadRequest request = ReadRequest.of(fields, ColumnMappingMode.NONE).withRowPositions();
        for (int channel = 0; channel < fields.size(); channel++) {
            assertThat(file.read(request, channel)).as("%s", fields.get(channel)).isEqualTo(expected.get(channel));
        }

        for (FieldPath leaf : columns.leaves()) {
            Type type = storedType(leaf.type());
            List<Object> natives = blocks(columns, rowGroups, leaf)
                    .flatMap(block -> IntStream.range(0, block.getPositionCount()).mapToObj(position -> readNativeValue(type, block, position)))
                    .toList();
            List<Object> ordered = natives.stream().filter(value -> value != null && !isFloatingPointNaN(type, value)).toList();
            long nullCount = natives.stream().filter(Objects::isNull).count();
            boolean bounded = leaf.type().hasBounds() && !ordered.isEmpty() && ordered.size() + nullCount == natives.size();
            ColumnStatistics statistics = file.statistics().columns().get(leaf);
            assertThat(statistics.nullCount()).isEqualTo(nullCount);
            assertThat(statistics.bounds().map(ValueSet::ofRanges)).isEqualTo(bounded ? Optional.of(ValueSet.ofRanges(ValueSet.copyOf(type, ordered).getRanges().getSpan())) : Optional.empty());

            for (int round = 0; round < 4 && (leaf.type().hasBounds() || leaf.type() == DeltaPrimitive.BOOLEAN || leaf.type() == DeltaPrimitive.BINARY); round++) {
                Domain domain = randomDomain(random, type, ordered);
                Set<Integer> found = readAndCompare(random, file, request.withAnyOf(List.of(TupleDomain.withColumnDomains(ImmutableMap.of(leaf, domain)))), expected);
                assertThat(IntStream.range(0, natives.size()).filter(row -> domain.includesNullableValue(natives.get(row)) && !found.contains(row))).as("rows lost by %s", domain).isEmpty();
            }
        }
    }

    private static Domain randomDomain(Random random, Type type, List<Object> values)
    {
        if (values.isEmpty() || random.nextInt(5) == 0) {
            return random.nextBoolean() ? Domain.onlyNull(type) : Domain.notNull(type);
        }
        Object value = values.get(random.nextInt(values.size()));
        return Domain.create(
                switch (random.nextInt(4)) {
                    case 0 -> ValueSet.ofRanges(Range.greaterThanOrEqual(type, value));
                    case 1 -> ValueSet.ofRanges(Range.lessThanOrEqual(type, value));
                    default -> ValueSet.of(type, value, values.get(random.nextInt(values.size())));
                },
                random.nextInt(6) == 0);
    }

    /**
     * Loads only some blocks of some rows, and checks them against what was written at their positions.
     */
    private static Set<Integer> readAndCompare(Random random, TestingParquetFile file, ReadRequest request, List<List<Object>> expected)
            throws IOException
    {
        Set<Integer> found = new HashSet<>();
        ParquetFiles files = new ParquetFiles(new ParquetReaderConfig().setMaxReadBlockRowCount(1 + random.nextInt(expected.getFirst().size())));
        try (ConnectorPageSource source = files.open(new MemoryInputFile(TestingParquetFile.LOCATION, file.bytes()), request)) {
            for (SourcePage page = source.getNextSourcePage(); page != null; page = source.getNextSourcePage()) {
                found.addAll(rowPositions(page));
                int[] kept = IntStream.range(0, page.getPositionCount()).filter(_ -> random.nextInt(4) > 0).toArray();
                page.selectPositions(kept, 0, kept.length);
                for (int channel = 0; channel < expected.size(); channel++) {
                    if (random.nextBoolean()) {
                        assertThat(values(request.fields().get(channel).type(), page.getBlock(channel))).isEqualTo(rowPositions(page).stream().map(expected.get(channel)::get).toList());
                    }
                }
            }
        }
        return found;
    }

    private static List<Integer> rowPositions(SourcePage page)
    {
        return values(DeltaPrimitive.LONG, page.getBlock(page.getChannelCount() - 1)).stream().map(position -> toIntExact((long) position)).toList();
    }

    private static Stream<Block> blocks(DeltaStruct columns, List<Page> rowGroups, FieldPath path)
    {
        return rowGroups.stream().map(page -> path.extract(page.getBlock(columns.fields().indexOf(path.column()))));
    }
}
