package io.trino.plugin.deltaforge.expression;

import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.Page;

import java.util.function.BiFunction;
import java.util.function.Function;

import static java.lang.Math.toIntExact;

/**
 * A typed part of an expression, ready to run. Its values are as {@link Values} describes them. Not thread-safe.
 */
record Term(DeltaType type, Evaluator evaluator)
{
    static final Term NULL = literal(DeltaPrimitive.VOID, null);

    interface Evaluator
    {
        Object evaluate(Page rows, int position);
    }

    /**
     * @param literal whether the text spells this value out, which bears on the type of decimal arithmetic
     */
    record Constant(Object value, boolean literal)
            implements Evaluator
    {
        @Override
        public Object evaluate(Page rows, int position)
        {
            return value;
        }
    }

    private static final class LastValue
            implements Evaluator
    {
        private final Evaluator evaluator;
        private Page lastRows;
        private int lastPosition;
        private Object value;

        LastValue(Evaluator evaluator)
        {
            this.evaluator = evaluator;
        }

        @Override
        public Object evaluate(Page rows, int position)
        {
            if (rows != lastRows || position != lastPosition) {
                value = evaluator.evaluate(rows, position);
                lastRows = rows;
                lastPosition = position;
            }
            return value;
        }
    }

    static Term literal(DeltaType type, Object value)
    {
        return new Term(type, new Constant(value, true));
    }

    /**
     * The result of a cast or a function is no literal, even where it has the literal's value and type.
     */
    Term computed()
    {
        return evaluator instanceof Constant ? map(Object.class, type, value -> value) : this;
    }

    /**
     * For a term that an expression uses more than once. Nesting those would otherwise double the work with each level.
     */
    Term shared()
    {
        return evaluator instanceof Constant ? this : new Term(type, new LastValue(evaluator));
    }

    Object evaluate(Page rows, int position)
    {
        return evaluator.evaluate(rows, position);
    }

    /**
     * Null gives null. A constant is computed here, so that a bad one is refused before any row is written.
     */
    <T> Term map(Class<T> input, DeltaType result, Function<T, ?> function)
    {
        if (evaluator instanceof Constant constant) {
            return new Term(result, new Constant(constant.value() == null ? null : function.apply(input.cast(constant.value())), false));
        }
        return new Term(result, (rows, position) -> {
            Object value = evaluate(rows, position);
            return value == null ? null : function.apply(input.cast(value));
        });
    }

    /**
     * Null on either side gives null.
     */
    <L, R> Term combine(Class<L> input, Term other, Class<R> otherInput, DeltaType result, BiFunction<L, R, ?> function)
    {
        return new Term(result, (rows, position) -> {
            Object left = evaluate(rows, position);
            Object right = left == null ? null : other.evaluate(rows, position);
            return right == null ? null : function.apply(input.cast(left), otherInput.cast(right));
        });
    }

    /**
     * The value of an argument that must be the same string for every row, such as a pattern.
     */
    String constantText()
    {
        if (evaluator instanceof Constant(String text, boolean _)) {
            return text;
        }
        throw new IllegalArgumentException("a pattern or a unit must be a string literal");
    }

    int constantInteger()
    {
        if (evaluator instanceof Constant(Long number, boolean _)) {
            return toIntExact(number);
        }
        throw new IllegalArgumentException("a count of digits must be an integer literal");
    }
}
