package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.base.filter.UtcConstraintExtractor;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.BETWEEN_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IN_PREDICATE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LIKE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.typeHasNaN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Turns the engine's predicates into {@link RowFilter}s. A filter may accept more rows than its predicate, never fewer.
 */
public final class FilterTranslator
{
    private static final FunctionName STARTS_WITH = new FunctionName("starts_with");
    private static final Translation UNKNOWN = new Translation(RowFilter.ALL, false);

    /**
     * @param filter {@link RowFilter#ALL} if nothing in the predicate can rule a file out
     * @param exact whether the filter accepts only the rows that the predicate does
     */
    public record Translation(RowFilter filter, boolean exact)
    {
        Translation and(Translation other)
        {
            return new Translation(filter.and(other.filter), exact && other.exact);
        }

        Translation inexact()
        {
            return new Translation(filter, false);
        }
    }

    private final Map<String, ColumnHandle> assignments;

    private FilterTranslator(Map<String, ColumnHandle> assignments)
    {
        this.assignments = assignments;
    }

    public static Translation translate(TupleDomain<ColumnHandle> domains)
    {
        TupleDomain<ColumnHandle> usable = domains.filter((column, _) -> column instanceof ScanColumn scanColumn && scanColumn.filterable());
        return new Translation(RowFilter.of(usable.transformKeys(ScanColumn.class::cast)), usable.equals(domains));
    }

    public static Translation translate(ConnectorExpression predicate, Map<String, ColumnHandle> assignments)
    {
        return new FilterTranslator(assignments).predicate(predicate);
    }

    private Translation predicate(ConnectorExpression predicate)
    {
        return switch (predicate) {
            case Constant constant -> translate(constant.equals(Constant.TRUE) ? TupleDomain.all() : TupleDomain.none());
            case Variable variable -> restrict(variable, Domain.singleValue(BOOLEAN, true));
            case Call call -> call(call.getFunctionName(), call.getArguments());
            default -> UNKNOWN;
        };
    }

    private Translation call(FunctionName name, List<ConnectorExpression> arguments)
    {
        if (name.equals(AND_FUNCTION_NAME)) {
            return arguments.stream().map(this::predicate).reduce(new Translation(RowFilter.ALL, true), Translation::and);
        }
        if (name.equals(OR_FUNCTION_NAME)) {
            return anyOf(arguments.stream().map(this::predicate));
        }
        if (name.equals(NOT_FUNCTION_NAME)) {
            return not(arguments.getFirst());
        }
        if (name.equals(IS_NULL_FUNCTION_NAME)) {
            return restrict(arguments.getFirst(), Domain.onlyNull(arguments.getFirst().getType()));
        }
        if (name.equals(IN_PREDICATE_FUNCTION_NAME) && arguments.getLast() instanceof Call list) {
            return anyOf(list.getArguments().stream().map(value -> call(EQUAL_OPERATOR_FUNCTION_NAME, ImmutableList.of(arguments.getFirst(), value))));
        }
        if (name.equals(BETWEEN_FUNCTION_NAME)) {
            return call(LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, ImmutableList.of(arguments.get(1), arguments.get(0)))
                    .and(call(LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, ImmutableList.of(arguments.get(0), arguments.get(2))));
        }
        if (name.equals(LIKE_FUNCTION_NAME)) {
            return like(arguments);
        }
        if (name.equals(STARTS_WITH)) {
            return text(arguments.get(1)).map(prefix -> startsWith(arguments.getFirst(), prefix)).orElse(UNKNOWN);
        }
        return Comparison.of(name)
                .map(comparison -> arguments.getFirst() instanceof Constant
                        ? compare(comparison.flip(), arguments.getLast(), arguments.getFirst())
                        : compare(comparison, arguments.getFirst(), arguments.getLast()))
                .orElse(UNKNOWN);
    }

    private static Translation anyOf(Stream<Translation> translations)
    {
        List<Translation> branches = translations.toList();
        return new Translation(RowFilter.anyOf(branches.stream().map(Translation::filter).toList()), branches.stream().allMatch(Translation::exact));
    }

    private Translation not(ConnectorExpression operand)
    {
        // Only an exact filter can be negated, and a set of ranges cannot hold NaN
        Translation positive = predicate(operand);
        Map<ScanColumn, Domain> domains = positive.filter().domains().getDomains().orElse(ImmutableMap.of());
        if (!positive.exact() || !positive.filter().choices().isEmpty() || domains.size() != 1) {
            return UNKNOWN;
        }
        Domain domain = getOnlyElement(domains.values());
        if (typeHasNaN(domain.getType()) && !domain.isOnlyNull()) {
            return UNKNOWN;
        }
        // Where the operand is NULL so is its negation, yet the complement accepts those rows
        boolean exact = operand instanceof Call call && call.getFunctionName().equals(IS_NULL_FUNCTION_NAME);
        return new Translation(RowFilter.of(positive.filter().domains().transformDomains((_, values) -> values.complement())), exact);
    }

    private Translation compare(Comparison comparison, ConnectorExpression left, ConnectorExpression right)
    {
        Type type = left.getType();
        if (!(right instanceof Constant constant) || constant.getValue() == null || !type.equals(constant.getType()) || !type.isOrderable()) {
            return UNKNOWN;
        }
        if (left instanceof Variable) {
            if (isFloatingPointNaN(type, constant.getValue()) || (typeHasNaN(type) && comparison == Comparison.NOT_EQUAL)) {
                return UNKNOWN;
            }
            return restrict(left, Domain.create(comparison.values(type, constant.getValue()), false));
        }
        return unwrapInUtc(new Call(BOOLEAN, comparison.functionName(), ImmutableList.of(left, right)))
                .or(() -> RoundedTime.of(left).map(time -> restrict(time.column(), time.columnValues(comparison, constant)).inexact()))
                .orElse(UNKNOWN);
    }

    /**
     * Exact ranges for the commonest functions of a zoned timestamp.
     */
    private Optional<Translation> unwrapInUtc(Call comparison)
    {
        try {
            return Optional.of(UtcConstraintExtractor.extractTupleDomain(new Constraint(TupleDomain.all(), comparison, assignments)))
                    .filter(result -> result.remainingExpression().equals(Constant.TRUE))
                    .map(result -> translate(result.tupleDomain()));
        }
        catch (ArithmeticException | DateTimeException | IllegalArgumentException _) {
            // The date or year is beyond what a timestamp can hold
            return Optional.empty();
        }
    }

    private Translation like(List<ConnectorExpression> arguments)
    {
        Optional<String> pattern = text(arguments.get(1));
        Optional<String> escape = arguments.size() > 2 ? text(arguments.get(2)) : Optional.of("");
        if (pattern.isEmpty() || escape.isEmpty()) {
            return UNKNOWN;
        }
        String special = "%_" + escape.get();
        int[] prefix = pattern.get().codePoints().takeWhile(character -> special.indexOf(character) < 0).toArray();
        return startsWith(arguments.getFirst(), new String(prefix, 0, prefix.length));
    }

    private Translation startsWith(ConnectorExpression value, String prefix)
    {
        if (prefix.isEmpty() || !value.getType().equals(VARCHAR)) {
            return UNKNOWN;
        }
        // Strings are ordered by their bytes, and no byte of UTF-8 is 0xFF
        Slice low = Slices.utf8Slice(prefix);
        byte[] high = low.getBytes();
        high[high.length - 1]++;
        return restrict(value, Domain.create(ValueSet.ofRanges(Range.range(VARCHAR, low, true, Slices.wrappedBuffer(high), false)), false)).inexact();
    }

    private Translation restrict(ConnectorExpression value, Domain domain)
    {
        if (value instanceof Variable variable) {
            return translate(TupleDomain.withColumnDomains(ImmutableMap.of(assignments.get(variable.getName()), domain)));
        }
        return UNKNOWN;
    }

    static Optional<String> text(ConnectorExpression expression)
    {
        return expression instanceof Constant constant && constant.getValue() instanceof Slice slice ? Optional.of(slice.toStringUtf8()) : Optional.empty();
    }
}
