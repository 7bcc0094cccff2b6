package io.trino.plugin.deltaforge.scan;

import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;

import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.plugin.base.expression.ConnectorExpressions.extractVariables;
import static io.trino.spi.StandardErrorCode.QUERY_REJECTED;
import static java.util.stream.Collectors.joining;

/**
 * The guard {@code query_partition_filter_required}. Any condition on a partition column meets it, even one that skips no file.
 */
public final class PartitionFilterRule
{
    private PartitionFilterRule() {}

    /**
     * Notes a condition on a partition column and leaves the whole filter to the engine, which then offers it again.
     */
    public static Optional<ConstraintApplicationResult<ConnectorTableHandle>> noteFilter(ConnectorSession session, ScanHandle table, Constraint constraint)
    {
        if (!isUnmet(session, table) || columns(constraint).noneMatch(column -> column instanceof ScanColumn scanned && scanned.source() == ScanColumn.Source.PARTITION)) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(table.withPartitionFilter(), constraint.getSummary(), constraint.getExpression(), false));
    }

    public static void check(ConnectorSession session, ScanHandle table, TableDefinition definition)
    {
        if (isUnmet(session, table) && !definition.partitionColumns().isEmpty()) {
            throw new TrinoException(QUERY_REJECTED, "Filter required on %s for at least one partition column: %s. Add one, or set the session property %s to false.".formatted(
                    table.name(),
                    definition.partitionColumns().stream().map(DeltaField::name).collect(joining(", ")),
                    ScanSessionProperties.PARTITION_FILTER_REQUIRED));
        }
    }

    private static boolean isUnmet(ConnectorSession session, ScanHandle table)
    {
        return ScanSessionProperties.isPartitionFilterRequired(session) && !table.hasPartitionFilter();
    }

    private static Stream<ColumnHandle> columns(Constraint constraint)
    {
        return Stream.concat(
                constraint.getSummary().getDomains().stream().flatMap(domains -> domains.keySet().stream()),
                extractVariables(constraint.getExpression()).stream().map(variable -> constraint.getAssignments().get(variable.getName())));
    }
}
