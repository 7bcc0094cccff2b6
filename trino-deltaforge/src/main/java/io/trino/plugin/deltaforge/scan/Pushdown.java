package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.base.projection.ApplyProjectionUtil;
import io.trino.plugin.base.projection.ApplyProjectionUtil.ProjectedColumnRepresentation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.FilterTranslator.Translation;
import io.trino.plugin.deltaforge.scan.ScanHandle.Limit;
import io.trino.plugin.deltaforge.scan.ScanHandle.Ordering;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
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
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.base.expression.ConnectorExpressions.and;
import static io.trino.plugin.base.expression.ConnectorExpressions.extractConjuncts;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.extractSupportedProjectedColumns;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.replaceWithNewVariables;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isDataSkippingEnabled;
import static io.trino.plugin.deltaforge.scan.ScanSessionProperties.isProjectionPushdownEnabled;

/**
 * Takes the parts of a plan that let a scan read less. Each method returns nothing when it has nothing new, or the optimizer would loop.
 */
public final class Pushdown
{
    private Pushdown() {}

    public static Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ScanHandle table, Constraint constraint)
    {
        if (!canNarrow(session, table)) {
            return Optional.empty();
        }
        RowFilter filter = table.filter().and(FilterTranslator.translate(constraint.getSummary()).filter());
        List<ConnectorExpression> remaining = new ArrayList<>();
        for (ConnectorExpression conjunct : extractConjuncts(constraint.getExpression())) {
            Translation translation = FilterTranslator.translate(conjunct, constraint.getAssignments());
            filter = filter.and(translation.filter());
            if (!translation.exact() || !translation.filter().columns().stream().allMatch(ScanColumn::enforceable)) {
                remaining.add(conjunct);
            }
        }
        if (filter.equals(table.filter())) {
            return Optional.empty();
        }
        TupleDomain<ColumnHandle> unenforced = constraint.getSummary().filter((column, _) -> !(column instanceof ScanColumn scanColumn && scanColumn.enforceable()));
        return Optional.of(new ConstraintApplicationResult<>(table.withFilter(filter), unenforced, and(remaining), false));
    }

    /**
     * What is true of every row that the scan returns.
     */
    public static ConnectorTableProperties properties(ScanHandle table)
    {
        TupleDomain<ColumnHandle> enforced = table.answered()
                ? TupleDomain.all()
                : table.filter().domains().filter((column, _) -> column.enforceable()).transformKeys(ColumnHandle.class::cast);
        return new ConnectorTableProperties(enforced, Optional.empty(), Optional.empty(), ImmutableList.of());
    }

    public static Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ScanHandle table, long count)
    {
        if (!canNarrow(session, table)) {
            return Optional.empty();
        }
        return Optional.of(new LimitApplicationResult<>(table.withLimit(new Limit(count, Optional.empty())), false, false));
    }

    public static Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(ConnectorSession session, ScanHandle table, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        SortItem first = sortItems.getFirst();
        if (!canNarrow(session, table) || !(assignments.get(first.getName()) instanceof ScanColumn column) || !BoundOrder.supports(column)) {
            return Optional.empty();
        }
        return Optional.of(new TopNApplicationResult<>(table.withLimit(new Limit(count, Optional.of(new Ordering(column, first.getSortOrder())))), false, false));
    }

    public static Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            Snapshot snapshot,
            ScanHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        if (!canNarrow(session, table) || !groupingSets.equals(ImmutableList.of(ImmutableList.of()))) {
            return Optional.empty();
        }
        return new LogAggregation(new FileSelector(snapshot, table.filter()), assignments).answer(aggregates)
                .map(answers -> new AggregationApplicationResult<>(table.withAnswer(), answers, ImmutableList.of(), ImmutableMap.of(), false));
    }

    public static Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            SqlTypes types,
            ScanHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments)
    {
        if (!assignments.values().stream().allMatch(ScanColumn.class::isInstance)) {
            return Optional.empty();
        }
        List<ConnectorExpression> references = projections.stream()
                .flatMap(projection -> extractSupportedProjectedColumns(projection).stream())
                .distinct()
                .toList();
        if (!isProjectionPushdownEnabled(session) || references.stream().allMatch(Variable.class::isInstance)) {
            return keepColumns(types, table, projections, assignments);
        }

        // The engine allows one variable for each column
        Map<ScanColumn, Assignment> columns = new LinkedHashMap<>();
        Map<ConnectorExpression, Variable> replacements = new HashMap<>();
        for (ConnectorExpression reference : references) {
            ScanColumn column = resolve(reference, assignments);
            Assignment assignment = columns.computeIfAbsent(column, _ -> new Assignment(column.name() + "_" + columns.size(), column, reference.getType()));
            replacements.put(reference, new Variable(assignment.getVariable(), reference.getType()));
        }
        return Optional.of(new ProjectionApplicationResult<>(
                table.withProjection(columns.keySet()),
                projections.stream().map(projection -> replaceWithNewVariables(projection, replacements)).toList(),
                ImmutableList.copyOf(columns.values()),
                false));
    }

    /**
     * Notes the columns in use, so that statistics are gathered for those alone.
     */
    private static Optional<ProjectionApplicationResult<ConnectorTableHandle>> keepColumns(SqlTypes types, ScanHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        Set<ScanColumn> columns = assignments.values().stream().map(ScanColumn.class::cast).collect(toImmutableSet());
        if (table.projection().equals(Optional.of(columns))) {
            return Optional.empty();
        }
        List<Assignment> unchanged = assignments.entrySet().stream()
                .map(entry -> new Assignment(entry.getKey(), entry.getValue(), types.of((ScanColumn) entry.getValue())))
                .toList();
        return Optional.of(new ProjectionApplicationResult<>(table.withProjection(columns), projections, unchanged, false));
    }

    private static ScanColumn resolve(ConnectorExpression reference, Map<String, ColumnHandle> assignments)
    {
        ProjectedColumnRepresentation projected = ApplyProjectionUtil.createProjectedColumnRepresentation(reference);
        ScanColumn base = (ScanColumn) assignments.get(projected.getVariable().getName());
        FieldPath path = base.path();
        for (int index : projected.getDereferenceIndices()) {
            path = path.child(((DeltaStruct) path.type()).fields().get(index));
        }
        return new ScanColumn(path, base.source(), base.disclosure());
    }

    // Once rows may be left out for a limit, a filter or another limit would be applied to the wrong ones
    private static boolean canNarrow(ConnectorSession session, ScanHandle table)
    {
        return isDataSkippingEnabled(session) && table.limit().isEmpty() && !table.answered();
    }
}
