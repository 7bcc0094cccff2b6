package io.trino.plugin.deltaforge.parquet;

import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.parquet.ParquetMetadataConverter.toParquetStatistics;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Turns the bounds of a chunk's pages into its column index, its footer statistics and its exact range.
 */
final class ChunkStatistics
{
    private static final int MAX_BOUND_LENGTH = 1024;
    // Bytes that a page's string bounds keep beyond those they share
    private static final int DISTINCT_BOUND_LENGTH = 16;

    private final PrimitiveType type;
    private final List<Statistics<?>> pages = new ArrayList<>();
    private final Statistics<?> chunk;
    private boolean hasNaN;

    ChunkStatistics(PrimitiveType type)
    {
        this.type = type;
        chunk = Statistics.createStats(type);
    }

    void addPage(ChunkValues values, int from, int to, int nullCount)
    {
        Statistics<?> page = Statistics.createStats(type);
        page.incrementNumNulls(nullCount);
        if (from < to && !values.addBounds(from, to, page)) {
            hasNaN = true;
        }
        pages.add(page);
        chunk.mergeStatistics(page);
    }

    org.apache.parquet.format.Statistics footerStatistics()
    {
        // This builder widens a zero bound to both zeros, as the format asks
        Statistics.Builder builder = Statistics.getBuilderForReading(type).withNumNulls(chunk.getNumNulls());
        if (hasBounds()) {
            builder.withMin(chunk.getMinBytes()).withMax(chunk.getMaxBytes());
        }
        return toParquetStatistics(builder.build(), MAX_BOUND_LENGTH).setNull_count(chunk.getNumNulls());
    }

    /**
     * Absent with NaN, because an index must give bounds for every page that has values.
     */
    Optional<ColumnIndex> columnIndex()
    {
        if (hasNaN) {
            return Optional.empty();
        }
        ColumnIndexBuilder builder = ColumnIndexBuilder.getBuilder(type, min(sharedLength() + DISTINCT_BOUND_LENGTH, MAX_BOUND_LENGTH));
        pages.forEach(builder::add);
        return Optional.ofNullable(builder.build())
                .map(index -> new ColumnIndex(index.getNullPages(), index.getMinValues(), index.getMaxValues(), BoundaryOrder.valueOf(index.getBoundaryOrder().name()))
                        .setNull_counts(index.getNullCounts()));
    }

    /**
     * The longest prefix that all strings of one page share. Bounds cut shorter could not tell such pages apart.
     */
    private int sharedLength()
    {
        int longest = 0;
        for (Statistics<?> page : pages) {
            if (page.genericGetMin() instanceof Binary least) {
                int mismatch = Arrays.mismatch(least.getBytesUnsafe(), ((Binary) page.genericGetMax()).getBytesUnsafe());
                longest = max(longest, mismatch < 0 ? least.length() : mismatch);
            }
        }
        return longest;
    }

    Optional<Range> range(DeltaType deltaType)
    {
        if (!deltaType.hasBounds() || !hasBounds()) {
            return Optional.empty();
        }
        return Optional.of(Range.range(storedType(deltaType), toNative(deltaType, chunk.genericGetMin()), true, toNative(deltaType, chunk.genericGetMax()), true));
    }

    private boolean hasBounds()
    {
        return !hasNaN && chunk.hasNonNullValue();
    }

    private static Object toNative(DeltaType type, Object bound)
    {
        return switch (bound) {
            case Integer value -> value.longValue();
            case Float value -> (long) Float.floatToRawIntBits(value);
            case Long micros when type == DeltaPrimitive.TIMESTAMP -> LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                    floorDiv(micros, MICROSECONDS_PER_MILLISECOND),
                    floorMod(micros, MICROSECONDS_PER_MILLISECOND) * PICOSECONDS_PER_MICROSECOND,
                    UTC_KEY);
            case Binary value when type instanceof DeltaDecimal -> Int128.fromBigEndian(value.getBytes());
            case Binary value -> wrappedBuffer(value.getBytesUnsafe());
            default -> bound;
        };
    }
}
