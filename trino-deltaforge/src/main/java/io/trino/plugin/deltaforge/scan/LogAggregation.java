package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Answers {@code count(*)}, {@code min} and {@code max} from the log, when its statistics prove the answer.
 */
record LogAggregation(FileSelector selector, Map<String, ColumnHandle> assignments)
{
    Optional<List<ConnectorExpression>> answer(List<AggregateFunction> aggregates)
    {
        // One aggregate that needs the rows makes a pass over the files pointless for all
        List<Supplier<Optional<Constant>>> passes = aggregates.stream().flatMap(aggregate -> plan(aggregate).stream()).toList();
        if (passes.size() < aggregates.size()) {
            return Optional.empty();
        }
        ImmutableList.Builder<ConnectorExpression> answers = ImmutableList.builder();
        for (Supplier<Optional<Constant>> pass : passes) {
            Optional<Constant> answer = pass.get();
            if (answer.isEmpty()) {
                return Optional.empty();
            }
            answers.add(answer.get());
        }
        return Optional.of(answers.build());
    }

    private Optional<Supplier<Optional<Constant>>> plan(AggregateFunction aggregate)
    {
        String name = aggregate.getFunctionName();
        List<ConnectorExpression> arguments = aggregate.getArguments();
        if (aggregate.getFilter().isPresent()) {
            return Optional.empty();
        }
        if (name.equals("count") && arguments.isEmpty()) {
            return Optional.of(this::count);
        }
        if ((name.equals("min") || name.equals("max"))
                && arguments.size() == 1
                && arguments.getFirst() instanceof Variable variable
                && assignments.get(variable.getName()) instanceof ScanColumn column
                && BoundOrder.supports(column)) {
            return Optional.of(() -> firstValue(column, new BoundOrder(column.storedType(), name.equals("min"))));
        }
        return Optional.empty();
    }

    private Optional<Constant> count()
    {
        long count = 0;
        for (Iterator<SelectedFiles> batches = selector.select(ImmutableList.of()).iterator(); batches.hasNext(); ) {
            SelectedFiles files = batches.next();
            for (int position : files.positions()) {
                long rows = files.matchingRows(position);
                if (rows == UNKNOWN) {
                    return Optional.empty();
                }
                count += rows;
            }
        }
        return Optional.of(new Constant(count, BIGINT));
    }

    /**
     * The first of all bounds is the answer if some file is known to hold it. The other bounds may be loose.
     */
    private Optional<Constant> firstValue(ScanColumn column, BoundOrder order)
    {
        Object first = null;
        boolean proven = true;
        for (Iterator<SelectedFiles> batches = selector.select(ImmutableList.of(column.path())).iterator(); batches.hasNext(); ) {
            SelectedFiles files = batches.next();
            ColumnBounds bounds = files.batch().bounds(column.path());
            for (int position : files.positions()) {
                if (files.liveRows(position) == 0 || bounds.hasOnlyNulls(position)) {
                    continue;
                }
                Object bound = order.first(bounds, position);
                if (bound == null) {
                    return Optional.empty();
                }
                int comparison = first == null ? -1 : order.compare(bound, first);
                if (comparison < 0 || (comparison == 0 && !proven)) {
                    first = bound;
                    proven = bounds.isExact(position) && files.matchingRows(position) > 0;
                }
            }
        }
        return proven ? Optional.of(new Constant(first, column.storedType())) : Optional.empty();
    }
}
