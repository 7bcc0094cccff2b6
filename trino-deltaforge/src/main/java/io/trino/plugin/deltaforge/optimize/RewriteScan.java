package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.scan.FilterTranslator;
import io.trino.plugin.deltaforge.scan.FilterTranslator.Translation;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.write.SinkPartitioning;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.base.expression.ConnectorExpressions.and;
import static io.trino.plugin.base.expression.ConnectorExpressions.extractConjuncts;

/**
 * The scan of the table that an {@code EXECUTE optimize} rewrites. Its filter only chooses files: all their rows are read.
 *
 * @param hasUnusableFilter part of the WHERE clause says nothing about files
 * @param partitioning present if the rows are read on the node that writes them
 */
public record RewriteScan(ScanHandle table, OptimizeHandle optimize, RowFilter filter, boolean hasUnusableFilter, Optional<SinkPartitioning> partitioning)
        implements ConnectorTableHandle
{
    static RewriteScan of(ScanHandle table, OptimizeHandle optimize)
    {
        return new RewriteScan(table, optimize, RowFilter.ALL, false, Optional.empty());
    }

    /**
     * Claims to enforce all that it can use, because the engine refuses an optimize with a filter left over.
     */
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(Constraint constraint)
    {
        Translation domains = FilterTranslator.translate(constraint.getSummary());
        RowFilter newFilter = filter.and(domains.filter());
        List<ConnectorExpression> unusable = new ArrayList<>();
        for (ConnectorExpression conjunct : extractConjuncts(constraint.getExpression())) {
            Translation translation = FilterTranslator.translate(conjunct, constraint.getAssignments());
            newFilter = newFilter.and(translation.filter());
            if (!translation.exact() && translation.filter().equals(RowFilter.ALL)) {
                unusable.add(conjunct);
            }
        }
        RewriteScan narrowed = new RewriteScan(table, optimize, newFilter, !domains.exact() || !unusable.isEmpty(), partitioning);
        if (narrowed.equals(this) && hasUnusableFilter) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(narrowed, domains.exact() ? TupleDomain.all() : constraint.getSummary(), and(unusable), false));
    }

    /**
     * With one writing node, saying that the scan is partitioned like the writer saves the remote exchange.
     */
    public Optional<ConnectorTableHandle> applyPartitioning(Optional<ConnectorPartitioningHandle> wanted)
    {
        if (partitioning.isEmpty() && wanted.orElse(null) instanceof SinkPartitioning cells && cells.isOneNode()) {
            return Optional.of(new RewriteScan(table, optimize, filter, hasUnusableFilter, Optional.of(cells)));
        }
        return Optional.empty();
    }

    public ConnectorTableProperties properties()
    {
        return new ConnectorTableProperties(
                TupleDomain.all(),
                partitioning.map(cells -> new ConnectorTablePartitioning(cells, ImmutableList.<ColumnHandle>of(RewriteColumn.of(optimize.target().definition()).getFirst()))),
                Optional.empty(),
                ImmutableList.of());
    }

    @Override
    public String toString()
    {
        return table + (filter.equals(RowFilter.ALL) ? "" : " files=[" + filter + "]");
    }
}
