package io.trino.plugin.deltaforge.scan;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorExpressionEvaluator.EvaluationResult;
import io.trino.spi.connector.ConnectorExpressionEvaluator.Prepared;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.NullableValue;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.base.expression.ConnectorExpressions.extractVariables;

/**
 * Has the engine evaluate a query's filter with a file's partition values and hidden columns filled in.
 * That rules files out by any function of those, such as {@code "$path" LIKE '%part-1%'}.
 */
final class FileExpression
        implements Predicate<AddFile>
{
    private static final int MAX_REMEMBERED = 10_000;

    private final Location table;
    private final Map<String, ScanColumn> arguments = new HashMap<>();
    private final Optional<Prepared> expression;
    private final Map<Map<String, NullableValue>, Boolean> results = new HashMap<>();

    FileExpression(ConnectorSession session, ConnectorExpressionEvaluator evaluator, Location table, Constraint constraint)
    {
        this.table = table;
        extractVariables(constraint.getExpression()).forEach(variable -> {
            if (constraint.getAssignments().get(variable.getName()) instanceof ScanColumn column && column.enforceable()) {
                arguments.put(variable.getName(), column);
            }
        });
        this.expression = arguments.isEmpty() ? Optional.empty() : Optional.of(evaluator.prepare(session, constraint.getExpression()));
    }

    /**
     * Whether the file may hold a matching row.
     */
    @Override
    public boolean test(AddFile file)
    {
        if (expression.isEmpty()) {
            return true;
        }
        if (results.size() > MAX_REMEMBERED) {
            results.clear();
        }
        Map<String, NullableValue> values = arguments.entrySet().stream()
                .collect(toImmutableMap(Map.Entry::getKey, entry -> new NullableValue(entry.getValue().storedType(), entry.getValue().valueIn(table, file))));
        return results.computeIfAbsent(values, _ -> !(expression.get().tryEvaluate(values) instanceof EvaluationResult.Value(Object result)) || Boolean.TRUE.equals(result));
    }
}
