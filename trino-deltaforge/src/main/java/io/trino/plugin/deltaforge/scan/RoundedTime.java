package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableMap;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.DateType.DATE;
import static java.util.Locale.ENGLISH;

/**
 * A date or time column under any nesting of casts, {@code date_trunc} and {@code AT TIME ZONE}, as BI tools write them.
 * Each step moves a value only so far, so a comparison of the result confines the column.
 *
 * @param earlier the result is less than this before the column's value
 * @param later the result is at most this after the column's value
 */
record RoundedTime(Variable column, Duration earlier, Duration later)
{
    private static final FunctionName DATE_TRUNC = new FunctionName("date_trunc");
    private static final FunctionName AT_TIMEZONE = new FunctionName("at_timezone");
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Map<String, Duration> LONGEST_UNITS = ImmutableMap.of(
            "millisecond", Duration.ofMillis(1),
            "second", SECOND,
            "minute", Duration.ofMinutes(1),
            "hour", Duration.ofHours(1),
            "day", DAY,
            "week", Duration.ofDays(7),
            "month", Duration.ofDays(31),
            "quarter", Duration.ofDays(92),
            "year", Duration.ofDays(366));

    static Optional<RoundedTime> of(ConnectorExpression expression)
    {
        if (!TimeValues.isTime(expression.getType())) {
            return Optional.empty();
        }
        if (expression instanceof Variable variable) {
            return Optional.of(new RoundedTime(variable, Duration.ZERO, Duration.ZERO));
        }
        if (!(expression instanceof Call call)) {
            return Optional.empty();
        }
        List<ConnectorExpression> arguments = call.getArguments();
        if (call.getFunctionName().equals(DATE_TRUNC)) {
            return FilterTranslator.text(arguments.getFirst())
                    .map(unit -> LONGEST_UNITS.get(unit.toLowerCase(ENGLISH)))
                    .flatMap(length -> of(arguments.getLast()).map(time -> time.moved(length, Duration.ZERO)));
        }
        if (call.getFunctionName().equals(AT_TIMEZONE)) {
            return of(arguments.getFirst()).map(RoundedTime::inAnotherZone);
        }
        if (call.getFunctionName().equals(CAST_FUNCTION_NAME)) {
            return of(arguments.getFirst()).map(time -> time.cast(arguments.getFirst().getType(), call.getType()));
        }
        return Optional.empty();
    }

    /**
     * The values of the column for which the comparison may hold.
     */
    Domain columnValues(Comparison comparison, Constant constant)
    {
        Type type = column.getType();
        ValueSet from = limit(Comparison.GREATER_OR_EQUAL, constant, later.negated());
        // A date stands for its first instant, so the limit's own day may match
        ValueSet until = limit(type.equals(DATE) ? Comparison.LESS_OR_EQUAL : Comparison.LESS, constant, earlier);
        ValueSet values = switch (comparison) {
            case EQUAL, IDENTICAL -> from.intersect(until);
            case LESS, LESS_OR_EQUAL -> until;
            case GREATER, GREATER_OR_EQUAL -> from;
            case NOT_EQUAL -> ValueSet.all(type);
        };
        return Domain.create(values, false);
    }

    private ValueSet limit(Comparison comparison, Constant constant, Duration distance)
    {
        Type type = column.getType();
        return TimeValues.fromInstant(type, TimeValues.toInstant(constant.getType(), constant.getValue()).plus(distance))
                .map(value -> comparison.values(type, value))
                .orElseGet(() -> ValueSet.all(type));
    }

    private RoundedTime cast(Type from, Type to)
    {
        if (to.equals(DATE)) {
            return moved(DAY, Duration.ZERO);
        }
        RoundedTime rounded = moved(SECOND, SECOND);
        return to instanceof TimestampWithTimeZoneType && !(from instanceof TimestampWithTimeZoneType) ? rounded.inAnotherZone() : rounded;
    }

    // Columns are in UTC, and no zone is a day away from it
    private RoundedTime inAnotherZone()
    {
        return moved(DAY, DAY);
    }

    private RoundedTime moved(Duration back, Duration forward)
    {
        return new RoundedTime(column, earlier.plus(back), later.plus(forward));
    }
}
