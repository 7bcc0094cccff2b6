package io.trino.plugin.deltaforge.expression;

import com.google.common.primitives.Longs;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.spi.TrinoException;

import java.math.BigInteger;
import java.util.Optional;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static java.math.BigInteger.ONE;

/**
 * The values that an identity column has not handed out yet.
 *
 * @param next may be out of range, which matters only once a value is needed
 */
record Identity(String column, BigInteger next, long step, boolean takesExplicitValues)
{
    static final String HIGH_WATER_MARK = "delta.identity.highWaterMark";

    private static final String START = "delta.identity.start";

    static boolean isIdentity(DeltaField column)
    {
        return column.metadata().containsKey(START);
    }

    static Identity of(DeltaField column)
    {
        BigInteger start = number(column, START);
        BigInteger step = number(column, "delta.identity.step");
        if (step.signum() == 0 || column.type() != DeltaPrimitive.LONG) {
            throw new TrinoException(DELTAFORGE_INVALID_LOG, "Identity column %s must be a bigint with a step other than zero".formatted(column.name()));
        }
        BigInteger next = start;
        if (column.metadata().containsKey(HIGH_WATER_MARK)) {
            // The mark may lie between two values of the sequence, or before its start
            BigInteger distance = number(column, HIGH_WATER_MARK).subtract(start);
            if (distance.signum() * step.signum() >= 0) {
                next = start.add(distance.divide(step).add(ONE).multiply(step));
            }
        }
        return new Identity(column.name(), next, step.longValue(), Boolean.parseBoolean(column.metadata().get("delta.identity.allowExplicitInsert")));
    }

    /**
     * @param index zero for the next value
     */
    long value(long index)
    {
        try {
            return Math.addExact(next.longValueExact(), Math.multiplyExact(index, step));
        }
        catch (ArithmeticException e) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Identity column %s has run out of bigint values. Copy the rows to a table with another start or step.".formatted(column), e);
        }
    }

    private static BigInteger number(DeltaField column, String key)
    {
        return Optional.ofNullable(column.metadata().get(key))
                .map(Longs::tryParse)
                .map(BigInteger::valueOf)
                .orElseThrow(() -> new TrinoException(DELTAFORGE_INVALID_LOG, "Identity column %s has no whole number as its %s".formatted(column.name(), key)));
    }
}
