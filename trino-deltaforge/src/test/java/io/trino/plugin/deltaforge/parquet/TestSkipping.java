package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.slice.Slice;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.testing.TestingConnectorSession;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.block;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.column;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.request;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.struct;
import static io.trino.plugin.deltaforge.parquet.TestingParquetFile.write;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSkipping
{
    private static final String PREFIX = "a long prefix ".repeat(20);
    private static final DeltaField ID = DeltaField.of("id", DeltaPrimitive.INTEGER);
    private static final DeltaField URL = DeltaField.of("url", DeltaPrimitive.STRING);
    private static final DeltaField TIME = DeltaField.of("time", DeltaPrimitive.TIMESTAMP);
    private static final DeltaField EVENT = DeltaField.of("event", struct(TIME));
    private static final DeltaField NOISE = DeltaField.of("noise", DeltaPrimitive.LONG);
    private static final DeltaStruct COLUMNS = struct(ID, URL, EVENT, NOISE);

    // Two row groups of ten pages of 1,000 rows
    private final TestingParquetFile file = write(COLUMNS, ParquetCodec.ZSTD, ImmutableList.of(rows(0), rows(10_000)), _ -> IntStream.generate(() -> 1000).limit(10).toArray());

    private static Page rows(long first)
    {
        return new Page(
                block(ID.type(), LongStream.range(first, first + 10_000).mapToObj(row -> row == 4321 ? null : row).toArray()),
                block(URL.type(), LongStream.range(first, first + 10_000).mapToObj(TestSkipping::url).toArray()),
                RowBlock.fromFieldBlocks(10_000, new Block[] {block(TIME.type(), LongStream.range(first, first + 10_000).mapToObj(TestSkipping::time).toArray())}),
                block(NOISE.type(), new Random(first).longs(10_000).boxed().toArray()));
    }

    private static Slice url(long row)
    {
        return utf8Slice(PREFIX + (100_000 + row));
    }

    private static LongTimestampWithTimeZone time(long micros)
    {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(micros / 1000, (int) (micros % 1000) * PICOSECONDS_PER_MICROSECOND, UTC_KEY);
    }

    @Test
    void testPages()
    {
        assertPages(where(FieldPath.of(ID), 7000L), 7);
        assertPages(where(FieldPath.of(ID), 999L, 3000L, 17_500L), 0, 3, 17);
        assertPages(where(FieldPath.of(ID), 20_000L));
        assertPages(where(FieldPath.of(URL), url(12_345)), 12);
        assertPages(where(FieldPath.of(EVENT).child(TIME), time(15_999)), 15);
        assertPages(TupleDomain.withColumnDomains(ImmutableMap.of(FieldPath.of(ID), Domain.onlyNull(INTEGER))), 4);
        assertPages(where(FieldPath.of(ID), 7000L).intersect(where(FieldPath.of(URL), url(2000))));
        assertPages(where(FieldPath.of(DeltaField.of("absent", DeltaPrimitive.LONG)), 1L));
    }

    @Test
    void testAlternatives()
    {
        assertPages(request(struct(NOISE)).withAnyOf(ImmutableList.of(where(FieldPath.of(ID), 7000L), where(FieldPath.of(URL), url(2000)))), 2, 7);
    }

    @Test
    void testWidenedTypes()
    {
        assertPages(where(FieldPath.of(ID.withType(DeltaPrimitive.LONG)), 7000L, 1L << 40), 7);
        assertPages(where(FieldPath.of(ID.withType(DeltaPrimitive.DOUBLE)), 7000.0), 7);
        assertPages(where(FieldPath.of(ID.withType(new DeltaDecimal(12, 2))), 700_000L), 7);
    }

    @Test
    void testSessionProperties()
    {
        ReadRequest request = request(struct(NOISE)).withAnyOf(List.of(where(FieldPath.of(ID), 7000L)));
        assertThat(file.read(request.withSession(session("parquet_use_column_index", false)), 0)).hasSize(10_000);
        assertThat(file.read(request.withSession(session("parquet_ignore_statistics", true)), 0)).hasSize(20_000);
        assertThat(file.open(request.withSession(session("parquet_max_read_block_row_count", 300))).getNextSourcePage().getPositionCount()).isEqualTo(300);
        assertThat(file.open(request.withSession(session("parquet_max_read_block_size", "1kB"))).getNextSourcePage().getPositionCount()).isBetween(100, 128);
    }

    @Test
    void testDictionary()
    {
        DeltaStruct columns = column(DeltaPrimitive.LONG);
        TestingParquetFile even = write(columns, block(DeltaPrimitive.LONG, new Random(1).longs(10_000, 0, 5).mapToObj(value -> value * 2).toArray()));
        assertThat(even.read(request(columns).withAnyOf(List.of(where(columns.leaves().getFirst(), 3L))), 0)).isEmpty();
        assertThat(even.read(request(columns).withAnyOf(List.of(where(columns.leaves().getFirst(), 4L))), 0)).hasSize(10_000);
    }

    @Test
    void testRangesShareOutRowGroups()
    {
        ReadRequest request = request(struct()).withRowPositions();
        assertThat(file.read(request.withRange(0, 5), 0)).hasSize(10_000).startsWith(0L);
        assertThat(file.read(request.withRange(5, Long.MAX_VALUE), 0)).hasSize(10_000).startsWith(10_000L);
    }

    @Test
    void testOnlyWantedPagesAreRead()
            throws IOException
    {
        List<Long> reserved = new ArrayList<>();
        try (ConnectorPageSource source = file.open(request(struct(NOISE)).withAnyOf(List.of(where(FieldPath.of(ID), 1000L, 7000L))).withMemoryContext(reserved::add))) {
            source.getNextSourcePage();
            long metadataBytes = source.getCompletedBytes();
            source.getNextSourcePage().getPage();
            assertThat(source.getCompletedBytes() - metadataBytes).isBetween(16_000L, 16_200L);
            assertThat(reserved.getLast()).isGreaterThan(8000);
            assertThat(source.getNextSourcePage()).isNull();
            assertThat(source.getMetrics().getMetrics())
                    .containsEntry("rowsDecoded", new LongCount(2000))
                    .containsEntry("rowGroupsSkipped", new LongCount(1))
                    .containsEntry("ParquetColumnIndexRowsFiltered", new LongCount(8000));
        }
        assertThat(reserved.getLast()).isZero();
    }

    @Test
    void testSmallFileIsReadOnce()
    {
        DeltaStruct columns = column(DeltaPrimitive.LONG);
        TestingParquetFile small = write(columns, block(DeltaPrimitive.LONG, 1L, 2L));
        ConnectorPageSource source = small.open(request(columns));
        assertThat(source.getNextSourcePage().getPage().getPositionCount()).isEqualTo(2);
        assertThat(source.getCompletedBytes()).isEqualTo(small.bytes().length());
    }

    private static ConnectorSession session(String property, Object value)
    {
        return TestingConnectorSession.builder()
                .setPropertyMetadata(new ParquetSessionProperties(new ParquetReaderConfig()).getSessionProperties())
                .setPropertyValues(ImmutableMap.of(property, value))
                .build();
    }

    private static TupleDomain<FieldPath> where(FieldPath field, Object... values)
    {
        return TupleDomain.withColumnDomains(ImmutableMap.of(field, Domain.multipleValues(storedType(field.type()), ImmutableList.copyOf(values))));
    }

    private void assertPages(TupleDomain<FieldPath> predicate, long... pages)
    {
        assertPages(request(struct(NOISE)).withAnyOf(List.of(predicate)), pages);
    }

    private void assertPages(ReadRequest request, long... pages)
    {
        assertThat(file.read(request.withRowPositions(), 1)).isEqualTo(LongStream.of(pages).flatMap(page -> LongStream.range(page * 1000, page * 1000 + 1000)).boxed().toList());
    }
}
