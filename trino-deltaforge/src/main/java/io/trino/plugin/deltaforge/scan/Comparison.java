package io.trino.plugin.deltaforge.scan;

import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.Optional;

import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IDENTICAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_EQUAL_OPERATOR_FUNCTION_NAME;

/**
 * A comparison with a constant that is neither null nor NaN.
 */
enum Comparison
{
    EQUAL(EQUAL_OPERATOR_FUNCTION_NAME),
    IDENTICAL(IDENTICAL_OPERATOR_FUNCTION_NAME),
    NOT_EQUAL(NOT_EQUAL_OPERATOR_FUNCTION_NAME),
    LESS(LESS_THAN_OPERATOR_FUNCTION_NAME),
    LESS_OR_EQUAL(LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME),
    GREATER(GREATER_THAN_OPERATOR_FUNCTION_NAME),
    GREATER_OR_EQUAL(GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME);

    private final FunctionName functionName;

    Comparison(FunctionName functionName)
    {
        this.functionName = functionName;
    }

    static Optional<Comparison> of(FunctionName name)
    {
        return Arrays.stream(values()).filter(comparison -> comparison.functionName.equals(name)).findFirst();
    }

    FunctionName functionName()
    {
        return functionName;
    }

    /**
     * The same test with its operands swapped.
     */
    Comparison flip()
    {
        return switch (this) {
            case EQUAL, IDENTICAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        };
    }

    ValueSet values(Type type, Object constant)
    {
        return switch (this) {
            case EQUAL, IDENTICAL -> ValueSet.of(type, constant);
            case NOT_EQUAL -> ValueSet.of(type, constant).complement();
            case LESS -> ValueSet.ofRanges(Range.lessThan(type, constant));
            case LESS_OR_EQUAL -> ValueSet.ofRanges(Range.lessThanOrEqual(type, constant));
            case GREATER -> ValueSet.ofRanges(Range.greaterThan(type, constant));
            case GREATER_OR_EQUAL -> ValueSet.ofRanges(Range.greaterThanOrEqual(type, constant));
        };
    }
}
