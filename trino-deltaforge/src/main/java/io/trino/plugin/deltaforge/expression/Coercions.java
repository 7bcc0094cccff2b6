package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.expression.Term.Constant;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;

import java.math.BigDecimal;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.SHORT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VOID;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.Decimals.MAX_PRECISION;
import static java.lang.Math.max;

/**
 * The type that Spark brings mixed operands to.
 */
final class Coercions
{
    // Each from narrow to wide
    private static final List<DeltaType> INTEGERS = List.of(BYTE, SHORT, INTEGER, LONG);
    private static final List<DeltaType> TIMES = List.of(DATE, TIMESTAMP_NTZ, TIMESTAMP);

    private Coercions() {}

    static boolean isInteger(DeltaType type)
    {
        return INTEGERS.contains(type);
    }

    static boolean isFloating(DeltaType type)
    {
        return type == FLOAT || type == DOUBLE;
    }

    static boolean isNumber(DeltaType type)
    {
        return isInteger(type) || isFloating(type) || type instanceof DeltaDecimal;
    }

    static boolean isTime(DeltaType type)
    {
        return TIMES.contains(type);
    }

    static List<Term> unify(List<Term> terms)
    {
        checkArgument(!terms.isEmpty(), "an argument is missing");
        DeltaType common = terms.stream().map(Term::type).reduce(VOID, Coercions::common);
        checkArgument(common == VOID || Values.isScalar(common), "a value of type %s can only be tested for null", storedType(common));
        return terms.stream().map(term -> Casts.cast(term, common)).toList();
    }

    /**
     * Beside a decimal, an integer literal takes only as many digits as it has.
     */
    static Term operand(Term term, Term other)
    {
        if (other.type() instanceof DeltaDecimal && term.type() != BYTE && term.evaluator() instanceof Constant(Long value, boolean literal) && literal) {
            return Casts.cast(term, new DeltaDecimal(BigDecimal.valueOf(value).precision(), 0));
        }
        return term;
    }

    static DeltaDecimal asDecimal(DeltaType type)
    {
        return switch (type) {
            case DeltaDecimal decimal -> decimal;
            case DeltaPrimitive.BYTE -> new DeltaDecimal(3, 0);
            case DeltaPrimitive.SHORT -> new DeltaDecimal(5, 0);
            case DeltaPrimitive.INTEGER -> new DeltaDecimal(10, 0);
            case DeltaPrimitive.LONG -> new DeltaDecimal(20, 0);
            default -> throw new IllegalArgumentException("mixing decimal and %s is not supported".formatted(storedType(type)));
        };
    }

    private static DeltaType common(DeltaType left, DeltaType right)
    {
        if (left.equals(right) || right == VOID) {
            return left;
        }
        if (left == VOID) {
            return right;
        }
        if (left == STRING || right == STRING) {
            DeltaType other = left == STRING ? right : left;
            if (isInteger(other)) {
                return LONG;
            }
            return isNumber(other) ? DOUBLE : other;
        }
        for (List<DeltaType> family : List.of(INTEGERS, TIMES)) {
            if (family.contains(left) && family.contains(right)) {
                return family.get(max(family.indexOf(left), family.indexOf(right)));
            }
        }
        checkArgument(isNumber(left) && isNumber(right), "mixing %s and %s is not supported", storedType(left), storedType(right));
        if (isFloating(left) || isFloating(right)) {
            return DOUBLE;
        }
        DeltaDecimal first = asDecimal(left);
        DeltaDecimal second = asDecimal(right);
        int scale = max(first.scale(), second.scale());
        int precision = max(first.precision() - first.scale(), second.precision() - second.scale()) + scale;
        // Versions of Spark differ in the digits that they drop
        checkArgument(precision <= MAX_PRECISION, "no decimal holds both %s and %s", storedType(left), storedType(right));
        return new DeltaDecimal(precision, scale);
    }
}
