package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaType;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.expression.Casts.cast;
import static io.trino.plugin.deltaforge.expression.Casts.exact;
import static io.trino.plugin.deltaforge.expression.Casts.fit;
import static io.trino.plugin.deltaforge.expression.Coercions.asDecimal;
import static io.trino.plugin.deltaforge.expression.Coercions.isFloating;
import static io.trino.plugin.deltaforge.expression.Coercions.isInteger;
import static io.trino.plugin.deltaforge.expression.Coercions.isNumber;
import static io.trino.plugin.deltaforge.expression.Coercions.operand;
import static io.trino.plugin.deltaforge.expression.Coercions.unify;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.Decimals.MAX_PRECISION;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.math.RoundingMode.HALF_UP;

/**
 * The operators {@code + - * / %}. Overflow of an exact type and division by zero are errors.
 */
final class Arithmetic
{
    private static final int MIN_ADJUSTED_SCALE = 6;

    private Arithmetic() {}

    static Term apply(String operator, Term left, Term right)
    {
        if (left.type() == DATE && isInteger(right.type()) && "+-".contains(operator)) {
            return Functions.addDays(left, right, operator.equals("+") ? 1 : -1);
        }
        checkArgument(isNumber(left.type()) && isNumber(right.type()), "%s %s %s is not supported", storedType(left.type()), operator, storedType(right.type()));
        if (isInteger(left.type()) && isInteger(right.type()) && !operator.equals("/")) {
            DeltaType type = unify(List.of(left, right)).getFirst().type();
            return left.combine(Long.class, right, Long.class, type, (a, b) -> fit(integers(operator, a, b), type));
        }
        if (isFloating(left.type()) || isFloating(right.type()) || (isInteger(left.type()) && isInteger(right.type()))) {
            // A double has digits enough that rounding it gives the very result of float arithmetic
            DeltaType type = operator.equals("/") ? DOUBLE : unify(List.of(left, right)).getFirst().type();
            return cast(left, DOUBLE).combine(Double.class, cast(right, DOUBLE), Double.class, type, (a, b) -> fit(doubles(operator, a, b), type));
        }
        DeltaDecimal type = decimalType(operator, asDecimal(operand(left, right).type()), asDecimal(operand(right, left).type()));
        return left.combine(Number.class, right, Number.class, type, (a, b) -> fit(decimals(operator, exact(a), exact(b), type.scale()), type));
    }

    static Term negate(Term term)
    {
        return number(term).map(Number.class, term.type(), value -> value instanceof Double floating ? (Number) (-floating) : fit(exact(value).negate(), term.type()));
    }

    static Term abs(Term term)
    {
        return number(term).map(Number.class, term.type(), value -> value instanceof Double floating ? (Number) Math.abs(floating) : fit(exact(value).abs(), term.type()));
    }

    static Term round(Term term, int digits)
    {
        checkArgument(digits >= 0 && digits <= MAX_PRECISION, "rounding to %s digits is not supported", digits);
        if (number(term).type() instanceof DeltaDecimal(int precision, int scale)) {
            int kept = min(scale, digits);
            return cast(term, new DeltaDecimal(min(precision - scale + 1 + kept, MAX_PRECISION), kept));
        }
        if (isInteger(term.type())) {
            return term;
        }
        return term.map(Double.class, term.type(), value -> Double.isFinite(value) ? fit(BigDecimal.valueOf(value).setScale(digits, HALF_UP), term.type()) : value);
    }

    static Term toWhole(Term term, RoundingMode direction)
    {
        if (number(term).type() instanceof DeltaDecimal(int precision, int scale)) {
            return term.map(BigDecimal.class, new DeltaDecimal(scale == 0 ? precision : precision - scale + 1, 0), value -> value.setScale(0, direction));
        }
        if (isInteger(term.type())) {
            return cast(term, LONG);
        }
        // Unlike a cast, this stops at the ends of the range
        return term.map(Double.class, LONG, value -> (long) (direction == RoundingMode.FLOOR ? Math.floor(value) : Math.ceil(value)));
    }

    static Term positiveModulo(Term left, Term right)
    {
        checkArgument(isInteger(left.type()) && isInteger(right.type()), "pmod is supported only for integers");
        DeltaType type = unify(List.of(left, right)).getFirst().type();
        return left.combine(Long.class, right, Long.class, type, (a, b) -> a % b < 0 ? fit(Math.addExact(a % b, b), type).longValue() % b : a % b);
    }

    private static Term number(Term term)
    {
        checkArgument(isNumber(term.type()), "%s is not a number", storedType(term.type()));
        return term;
    }

    private static long integers(String operator, long left, long right)
    {
        return switch (operator) {
            case "+" -> Math.addExact(left, right);
            case "-" -> Math.subtractExact(left, right);
            case "*" -> Math.multiplyExact(left, right);
            default -> left % right;
        };
    }

    private static double doubles(String operator, double left, double right)
    {
        checkArgument(right != 0 || !"/%".contains(operator), "division by zero");
        return switch (operator) {
            case "+" -> left + right;
            case "-" -> left - right;
            case "*" -> left * right;
            case "/" -> left / right;
            default -> left % right;
        };
    }

    private static BigDecimal decimals(String operator, BigDecimal left, BigDecimal right, int scale)
    {
        return switch (operator) {
            case "+" -> left.add(right);
            case "-" -> left.subtract(right);
            case "*" -> left.multiply(right);
            case "/" -> left.divide(right, scale, HALF_UP);
            default -> left.remainder(right);
        };
    }

    private static DeltaDecimal decimalType(String operator, DeltaDecimal left, DeltaDecimal right)
    {
        int leftDigits = left.precision() - left.scale();
        int rightDigits = right.precision() - right.scale();
        int widerScale = max(left.scale(), right.scale());
        return switch (operator) {
            case "+", "-" -> bounded(max(leftDigits, rightDigits) + 1, widerScale);
            case "*" -> bounded(leftDigits + rightDigits + 1, left.scale() + right.scale());
            case "/" -> bounded(leftDigits + right.scale(), max(MIN_ADJUSTED_SCALE, left.scale() + right.precision() + 1));
            default -> bounded(min(leftDigits, rightDigits), widerScale);
        };
    }

    /**
     * Past the largest precision, the fraction gives way to the whole digits.
     */
    private static DeltaDecimal bounded(int wholeDigits, int scale)
    {
        if (wholeDigits + scale <= MAX_PRECISION) {
            return new DeltaDecimal(wholeDigits + scale, scale);
        }
        return new DeltaDecimal(MAX_PRECISION, max(MAX_PRECISION - wholeDigits, min(scale, MIN_ADJUSTED_SCALE)));
    }
}
