package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.Iterators;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.scan.ComputedPage;
import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.Objects.requireNonNull;

/**
 * The engine does not say which columns of a system table a query uses, so each is computed, and its rights checked, on first use.
 */
final class MetadataPageSource<R>
        implements ConnectorPageSource
{
    private final List<Column<R>> columns;
    private final TableRights rights;
    private final Iterator<List<R>> pages;
    private final Set<String> checkedColumns = new HashSet<>();
    private boolean finished;

    MetadataPageSource(MetadataTable<R> table, TableRights rights, TupleDomain<Integer> constraint)
    {
        this.rights = requireNonNull(rights, "rights is null");
        columns = table.columns();
        pages = Iterators.partition(table.rows(rights, constraint), Column.ROWS_PER_PAGE);
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        if (!pages.hasNext()) {
            finished = true;
            return null;
        }
        List<R> rows = pages.next();
        SourcePage indexes = SourcePage.create(new IntArrayBlock(rows.size(), Optional.empty(), IntStream.range(0, rows.size()).toArray()));
        return new ComputedPage(indexes, columns.stream().<Function<SourcePage, Block>>map(column -> selected -> compute(column, rows, selected.getBlock(0))).toList());
    }

    private Block compute(Column<R> column, List<R> rows, Block indexes)
    {
        if (!checkedColumns.contains(column.name())) {
            column.check().accept(rights);
            checkedColumns.add(column.name());
        }
        return column.toBlock(IntStream.range(0, indexes.getPositionCount()).mapToObj(position -> rows.get(INTEGER.getInt(indexes, position))).toList());
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public long getCompletedBytes()
    {
        return 0;
    }

    @Override
    public long getReadTimeNanos()
    {
        return 0;
    }

    @Override
    public void close()
    {
        finished = true;
    }
}
