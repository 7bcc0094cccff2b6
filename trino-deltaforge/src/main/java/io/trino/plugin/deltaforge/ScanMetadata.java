package io.trino.plugin.deltaforge;

import io.trino.plugin.deltaforge.analyze.Estimates;
import io.trino.plugin.deltaforge.change.RowChanges;
import io.trino.plugin.deltaforge.optimize.OptimizeStatement;
import io.trino.plugin.deltaforge.optimize.RewriteScan;
import io.trino.plugin.deltaforge.scan.PartitionFilterRule;
import io.trino.plugin.deltaforge.scan.Pushdown;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.TableStatistics;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls by which the optimizer learns about a scan and pushes work into it.
 */
interface ScanMetadata
        extends TransactionMetadata
{
    SqlTypes types();

    Estimates estimates();

    RowChanges changes();

    OptimizeStatement optimize();

    @Override
    default ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table)
    {
        return table instanceof RewriteScan rewrite ? rewrite.properties() : Pushdown.properties(scan(table));
    }

    @Override
    default TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table)
    {
        return estimates().get(session, snapshot(table), scan(table));
    }

    @Override
    default Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle table, Constraint constraint)
    {
        return optimize().scan(session, table)
                .map(rewrite -> rewrite.applyFilter(constraint))
                .orElseGet(() -> PartitionFilterRule.noteFilter(session, scan(table), constraint)
                        .or(() -> Pushdown.applyFilter(session, scan(table), constraint).map(pushed -> changes().enforceIfProven(snapshot(table), constraint, pushed))));
    }

    @Override
    default void validateScan(ConnectorSession session, ConnectorTableHandle table)
    {
        queryScan(session, table).ifPresent(scan -> PartitionFilterRule.check(session, scan, snapshot(table).definition()));
    }

    @Override
    default Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(ConnectorSession session, ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyProjection(session, types(), scan, projections, assignments));
    }

    @Override
    default Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle table, long limit)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyLimit(session, scan, limit));
    }

    @Override
    default Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(ConnectorSession session, ConnectorTableHandle table, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyTopN(session, scan, count, sortItems, assignments));
    }

    @Override
    default Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyAggregation(session, snapshot(table), scan, aggregates, assignments, groupingSets));
    }

    /**
     * Empty for the scan of an optimize, which must return every row.
     */
    private Optional<ScanHandle> queryScan(ConnectorSession session, ConnectorTableHandle table)
    {
        return optimize().scan(session, table).isPresent() ? Optional.empty() : Optional.of(scan(table));
    }
}
