package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VARIANT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * Gives a query the rows of a {@link ScanSplit}.
 */
public final class ScanPageSourceProvider
        implements ConnectorPageSourceProvider
{
    private final FileReader reader;
    private final SqlTypes types;
    private final ScanCounters counters;

    @Inject
    ScanPageSourceProvider(FileReader reader, SqlTypes types, ScanCounters counters)
    {
        this.reader = requireNonNull(reader, "reader is null");
        this.types = requireNonNull(types, "types is null");
        this.counters = requireNonNull(counters, "counters is null");
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit connectorSplit,
            ConnectorTableHandle tableHandle,
            Optional<ConnectorTableCredentials> tableCredentials,
            List<ColumnHandle> columnHandles,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        ScanHandle table = (ScanHandle) tableHandle;
        ScanSplit split = (ScanSplit) connectorSplit;
        List<ScanColumn> columns = columnHandles.stream().map(ScanColumn.class::cast).toList();
        if (table.answered()) {
            // The plan holds the answer and needs only a row to put it in
            return new FixedPageSource(ImmutableList.of(new Page(1, columns.stream().map(column -> writeNativeValue(types.of(column), null)).toArray(Block[]::new))));
        }
        return open(session, table, split, columns, dynamicFilter, memory, toSql(columns));
    }

    /**
     * @param transform gets the columns in their stored types
     */
    public ConnectorPageSource open(ConnectorSession session, ScanHandle table, ScanSplit split, List<ScanColumn> columns, DynamicFilter dynamicFilter, MemoryContext memory, UnaryOperator<SourcePage> transform)
    {
        RowFilter filter = table.filter().and(RowFilter.of(split.bound()));
        DynamicFilter joined = isDataSkippingEnabled(session) ? dynamicFilter : DynamicFilter.EMPTY;
        return new FilesPageSource(
                split.ranges(),
                range -> reader.open(session, range, columns, filter.and(FilterTranslator.translate(joined.getCurrentPredicate()).filter()), memory),
                transform,
                counters::add);
    }

    private UnaryOperator<SourcePage> toSql(List<ScanColumn> columns)
    {
        if (columns.stream().noneMatch(column -> column.path().type().contains(VARIANT))) {
            return UnaryOperator.identity();
        }
        List<Function<SourcePage, Block>> converted = IntStream.range(0, columns.size())
                .<Function<SourcePage, Block>>mapToObj(channel -> page -> types.toSql(columns.get(channel), page.getBlock(channel)))
                .toList();
        return page -> new ComputedPage(page, converted);
    }
}
