package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.airlift.slice.Slices;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.DiskRange;
import io.trino.parquet.predicate.DictionaryDescriptor;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.MetadataReader;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageLocation;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.parquet.ParquetMetadataConverter.isMinMaxStatsSupported;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * What the statistics, the column index and the dictionary of one column prove about a domain.
 * Bounds are decoded as the file has them and converted as its values would be, so a widened type needs no more care.
 */
final class LeafFilter
{
    // Checking a dictionary costs about as much as decoding this many rows for each of its bytes
    private static final int ROWS_PER_DICTIONARY_BYTE = 8;
    private static final int SMALL_REMOTE_CHUNK = 1024 * 1024;

    private final FileSource source;
    private final Optional<String> createdBy;
    private final FileField field;
    private final int leaf;
    private final ColumnDescriptor column;
    private final ValueConversion conversion;
    private final Domain domain;

    LeafFilter(FileSource source, Optional<String> createdBy, FileField field, ValueConversion conversion, Domain domain)
    {
        this.source = source;
        this.createdBy = createdBy;
        this.field = field;
        this.leaf = field.firstLeaf();
        this.column = field.descriptor();
        this.conversion = conversion;
        this.domain = domain;
    }

    boolean mayMatch(FileRowGroup rowGroup)
    {
        return domain.overlaps(chunkValues(rowGroup));
    }

    /**
     * Whether a closer look at the row group could rule out any rows.
     */
    boolean mayReject(FileRowGroup rowGroup)
    {
        return !domain.contains(chunkValues(rowGroup));
    }

    void removePages(FileRowGroup rowGroup, BitSet rows)
            throws IOException
    {
        Optional<ColumnIndex> found = rowGroup.columnIndex(leaf);
        if (found.isEmpty()) {
            return;
        }
        ColumnIndex index = found.orElseThrow();
        List<PageLocation> pages = rowGroup.pages(leaf);
        if (pages.size() != index.getNull_pagesSize()) {
            return;
        }
        for (int page = 0; page < pages.size(); page++) {
            int from = rowGroup.pageStart(pages, page);
            int to = rowGroup.pageStart(pages, page + 1);
            if (!rows.get(from, to).isEmpty() && !domain.overlaps(pageValues(index, page, to - from))) {
                rows.clear(from, to);
            }
        }
    }

    /**
     * @param rowCount the rows that the check could save; it is left out where it would cost more
     */
    boolean dictionaryMayMatch(FileRowGroup rowGroup, int rowCount)
            throws IOException
    {
        ColumnMetaData chunk = rowGroup.chunk(leaf);
        long length = chunk.getData_page_offset() - rowGroup.start(leaf);
        if (domain.isNullAllowed() || !conversion.keepsOrder() || !rowGroup.isAllDictionary(leaf) || length == 0 || length > rowCount / ROWS_PER_DICTIONARY_BYTE) {
            return true;
        }
        // The request for the dictionary takes as long as the one that it might save
        if (source.isRemote() && chunk.getTotal_compressed_size() < SMALL_REMOTE_CHUNK) {
            return true;
        }
        ListMultimap<Integer, DiskRange> range = ImmutableListMultimap.of(leaf, rowGroup.range(rowGroup.start(leaf), length));
        try (ChunkedInputStream bytes = source.planRead(range, AggregatedMemoryContext.newSimpleAggregatedMemoryContext()).get(leaf)) {
            DictionaryPage page = new ChunkPages(rowGroup, field, bytes, Optional.empty()).toReader(source.getId(), false).readDictionaryPage();
            return domain.overlaps(convert(() -> TupleDomainParquetPredicate.getDomain(conversion.fileType(), new DictionaryDescriptor(column, false, Optional.ofNullable(page)))));
        }
    }

    private Domain chunkValues(FileRowGroup rowGroup)
    {
        Optional<org.apache.parquet.format.Statistics> statistics = Optional.ofNullable(rowGroup.chunk(leaf).getStatistics());
        return values(rowGroup.rowCount(), () -> MetadataReader.readStats(createdBy, statistics, column.getPrimitiveType()));
    }

    private Domain pageValues(ColumnIndex index, int page, int rowCount)
    {
        return values(rowCount, () -> {
            Statistics.Builder statistics = Statistics.getBuilderForReading(column.getPrimitiveType());
            // Only the count proves that all rows are null: some writers also flag pages for which they have no bounds
            if (index.isSetNull_counts()) {
                statistics.withNumNulls(index.getNull_counts().get(page));
            }
            if (!index.getNull_pages().get(page) && isMinMaxStatsSupported(column.getPrimitiveType())) {
                statistics.withMin(bytes(index.getMin_values().get(page))).withMax(bytes(index.getMax_values().get(page)));
            }
            return statistics.build();
        });
    }

    private Domain values(int rowCount, Supplier<Statistics<?>> statistics)
    {
        return convert(() -> TupleDomainParquetPredicate.getDomain(column, conversion.fileType(), rowCount, statistics.get(), source.getId(), DateTimeZone.UTC));
    }

    private Domain convert(Callable<Domain> fileValues)
    {
        Type type = domain.getType();
        try {
            Domain stored = fileValues.call();
            if (stored.getValues().isNone()) {
                return Domain.create(ValueSet.none(type), stored.isNullAllowed());
            }
            if (stored.getValues().isAll() || !conversion.keepsOrder()) {
                return Domain.create(ValueSet.all(type), stored.isNullAllowed());
            }
            if (stored.getType().equals(type)) {
                return stored;
            }
            List<Range> ranges = stored.getValues().getRanges().getOrderedRanges().stream()
                    .map(range -> Range.range(type, convertValue(range.getLowBoundedValue()), true, convertValue(range.getHighBoundedValue()), true))
                    .collect(toImmutableList());
            return Domain.create(ValueSet.ofRanges(ranges), stored.isNullAllowed());
        }
        catch (Exception _) {
            // Bounds that are malformed or beyond the type prove nothing
            return Domain.all(type);
        }
    }

    private Object convertValue(Object value)
    {
        return readNativeValue(domain.getType(), conversion.function().apply(writeNativeValue(conversion.fileType(), value)), 0);
    }

    private static byte[] bytes(ByteBuffer buffer)
    {
        return Slices.wrappedHeapBuffer(buffer).getBytes();
    }
}
