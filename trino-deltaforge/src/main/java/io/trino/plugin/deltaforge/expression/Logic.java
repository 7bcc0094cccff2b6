package io.trino.plugin.deltaforge.expression;

import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.Lists.asList;
import static io.trino.plugin.deltaforge.expression.Casts.cast;
import static io.trino.plugin.deltaforge.expression.Coercions.operand;
import static io.trino.plugin.deltaforge.expression.Coercions.unify;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;

/**
 * Predicates and choices, in three-valued logic. Operands run from left to right, and only as far as the answer needs.
 */
final class Logic
{
    private Logic() {}

    static Term and(List<Term> terms)
    {
        return decidedBy(false, terms);
    }

    static Term or(List<Term> terms)
    {
        return decidedBy(true, terms);
    }

    static Term not(Term term)
    {
        return cast(term, BOOLEAN).map(Boolean.class, BOOLEAN, value -> !value);
    }

    static Term isNull(Term term)
    {
        return new Term(BOOLEAN, (rows, position) -> term.evaluate(rows, position) == null);
    }

    static Term compare(String operator, Term left, Term right)
    {
        List<Term> sides = unify(List.of(operand(left, right), operand(right, left)));
        if (operator.equals("<=>")) {
            return new Term(BOOLEAN, (rows, position) -> {
                Object first = sides.getFirst().evaluate(rows, position);
                Object second = sides.getLast().evaluate(rows, position);
                return (first == null || second == null) ? (first == null && second == null) : Values.compare(first, second) == 0;
            });
        }
        IntPredicate holds = switch (operator) {
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            case "<>", "!=" -> order -> order != 0;
            default -> order -> order == 0;
        };
        return sides.getFirst().combine(Object.class, sides.getLast(), Object.class, BOOLEAN, (a, b) -> holds.test(Values.compare(a, b)));
    }

    static Term in(Term value, List<Term> list)
    {
        checkArgument(!list.isEmpty(), "IN needs a value");
        List<Term> terms = unify(asList(value, list.toArray(Term[]::new)));
        Term wanted = terms.getFirst().shared();
        return or(terms.stream().skip(1).map(item -> compare("=", wanted, item)).toList());
    }

    static Term between(Term value, Term low, Term high)
    {
        Term shared = value.shared();
        return and(List.of(compare(">=", shared, low), compare("<=", shared, high)));
    }

    static Term nullIf(Term value, Term other)
    {
        Term shared = value.shared();
        return choose(List.of(compare("=", shared, other)), List.of(Term.NULL, shared));
    }

    /**
     * @param results one for each condition, then one for the case that none holds
     */
    static Term choose(List<Term> conditions, List<Term> results)
    {
        List<Term> tests = booleans(conditions);
        List<Term> values = unify(results);
        return new Term(values.getFirst().type(), (rows, position) -> {
            int index = 0;
            while (index < tests.size() && !Boolean.TRUE.equals(tests.get(index).evaluate(rows, position))) {
                index++;
            }
            return values.get(index).evaluate(rows, position);
        });
    }

    static Term coalesce(List<Term> terms)
    {
        List<Term> values = unify(terms);
        return new Term(values.getFirst().type(), (rows, position) -> {
            Object value = null;
            for (int index = 0; index < values.size() && value == null; index++) {
                value = values.get(index).evaluate(rows, position);
            }
            return value;
        });
    }

    /**
     * The greatest value, or with a negative sign the least. Nulls are passed over.
     */
    static Term extreme(List<Term> terms, int sign)
    {
        List<Term> values = unify(terms);
        return new Term(values.getFirst().type(), (rows, position) -> values.stream()
                .map(term -> term.evaluate(rows, position))
                .filter(Objects::nonNull)
                .reduce((best, value) -> sign * Values.compare(value, best) > 0 ? value : best)
                .orElse(null));
    }

    private static Term decidedBy(Boolean decisive, List<Term> terms)
    {
        if (terms.size() == 1) {
            return terms.getFirst();
        }
        List<Term> operands = booleans(terms);
        return new Term(BOOLEAN, (rows, position) -> {
            boolean unknown = false;
            for (Term operand : operands) {
                Object value = operand.evaluate(rows, position);
                if (decisive.equals(value)) {
                    return decisive;
                }
                unknown |= value == null;
            }
            return unknown ? null : !decisive;
        });
    }

    private static List<Term> booleans(List<Term> terms)
    {
        return terms.stream().map(term -> cast(term, BOOLEAN)).toList();
    }
}
