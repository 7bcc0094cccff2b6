package io.trino.plugin.deltaforge.scan;

import com.google.common.base.Throwables;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import java.lang.invoke.MethodHandle;
import java.util.Comparator;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.NEVER_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;
import static io.trino.spi.type.TypeUtils.typeHasNaN;
import static java.lang.invoke.MethodType.methodType;

/**
 * The values of a column in ascending or descending order, and a file's bounds as the two ends of that order.
 */
public final class BoundOrder
        implements Comparator<Object>
{
    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    private final Type type;
    private final boolean ascending;
    private final MethodHandle comparison;

    public BoundOrder(Type type, boolean ascending)
    {
        this.type = type;
        this.ascending = ascending;
        this.comparison = TYPE_OPERATORS.getComparisonUnorderedLastOperator(type, simpleConvention(FAIL_ON_NULL, NEVER_NULL, NEVER_NULL))
                .asType(methodType(long.class, Object.class, Object.class));
    }

    /**
     * Floating point is left out: NaN has a place in the order, and some writers leave it out of the bounds.
     */
    static boolean supports(ScanColumn column)
    {
        return column.inSchema() && column.filterable() && column.path().type().hasBounds() && !typeHasNaN(column.storedType());
    }

    /**
     * No value of the file comes before this one. Null if unknown.
     */
    Object first(ColumnBounds bounds, int position)
    {
        return ascending ? bounds.minimum(position) : bounds.maximum(position);
    }

    /**
     * No value of the file comes after this one. Null if unknown.
     */
    Object last(ColumnBounds bounds, int position)
    {
        return ascending ? bounds.maximum(position) : bounds.minimum(position);
    }

    ValueSet upTo(Object value)
    {
        return (ascending ? Comparison.LESS_OR_EQUAL : Comparison.GREATER_OR_EQUAL).values(type, value);
    }

    @Override
    public int compare(Object left, Object right)
    {
        try {
            int sign = Long.signum((long) comparison.invokeExact(left, right));
            return ascending ? sign : -sign;
        }
        catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }
}
