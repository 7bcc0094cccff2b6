package io.trino.plugin.deltaforge.expression;

import com.google.common.base.CharMatcher;

import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.expression.Casts.cast;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static java.lang.Math.clamp;
import static java.lang.Math.toIntExact;
import static java.time.ZoneOffset.UTC;
import static java.util.Locale.ENGLISH;
import static java.util.Locale.ROOT;

/**
 * The functions that an expression may call.
 */
final class Functions
{
    // The fields that mean the same to Spark and to java.time, with punctuation and quoted letters between them
    private static final Pattern SIMPLE_FORMAT = Pattern.compile("(?:(yyyy|yy|MM?|dd?|HH?|mm?|ss?|S{1,6})(?![A-Za-z])|(?:yyyy|MM|dd|HH|mm|ss)(?=[A-Za-z])|[-/:._ ]|'[A-Zb-xz]++')++");
    private static final Pattern OVERLONG_FIELD = Pattern.compile("y{5}|([MdHms])\\1\\1");

    private Functions() {}

    static boolean readsClock(String text)
    {
        Tokens tokens = new Tokens(text);
        while (!tokens.atEnd()) {
            if (tokens.acceptAny("current_timestamp", "current_date", "now").isPresent()) {
                return true;
            }
            tokens.take();
        }
        return false;
    }

    static Term call(String name, List<Term> arguments, Instant now)
    {
        if (name.equals("coalesce")) {
            return Logic.coalesce(arguments);
        }
        if (name.equals("greatest") || name.equals("least")) {
            return Logic.extreme(arguments, name.equals("greatest") ? 1 : -1);
        }
        if (name.equals("concat") && !arguments.isEmpty()) {
            return concat(arguments);
        }
        // The number of arguments is part of the name
        return switch (name + "/" + arguments.size()) {
            case "current_timestamp/0", "now/0" -> Term.literal(TIMESTAMP, LocalDateTime.ofInstant(now.truncatedTo(ChronoUnit.MICROS), UTC));
            case "current_date/0" -> Term.literal(DATE, LocalDate.ofInstant(now, UTC));
            case "year/1" -> field(arguments.getFirst(), ChronoField.YEAR);
            case "quarter/1" -> field(arguments.getFirst(), IsoFields.QUARTER_OF_YEAR);
            case "month/1" -> field(arguments.getFirst(), ChronoField.MONTH_OF_YEAR);
            case "weekofyear/1" -> field(arguments.getFirst(), IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "day/1", "dayofmonth/1" -> field(arguments.getFirst(), ChronoField.DAY_OF_MONTH);
            case "dayofweek/1" -> field(arguments.getFirst(), WeekFields.SUNDAY_START.dayOfWeek());
            case "dayofyear/1" -> field(arguments.getFirst(), ChronoField.DAY_OF_YEAR);
            case "hour/1" -> field(arguments.getFirst(), ChronoField.HOUR_OF_DAY);
            case "minute/1" -> field(arguments.getFirst(), ChronoField.MINUTE_OF_HOUR);
            case "second/1" -> field(arguments.getFirst(), ChronoField.SECOND_OF_MINUTE);
            case "date/1", "to_date/1" -> cast(arguments.getFirst(), DATE);
            case "date_add/2" -> addDays(arguments.getFirst(), arguments.getLast(), 1);
            case "date_sub/2" -> addDays(arguments.getFirst(), arguments.getLast(), -1);
            case "datediff/2" -> cast(arguments.getFirst(), DATE).combine(LocalDate.class, cast(arguments.getLast(), DATE), LocalDate.class, INTEGER, (end, start) -> (long) toIntExact(end.toEpochDay() - start.toEpochDay()));
            case "date_trunc/2" -> cast(arguments.getLast(), TIMESTAMP).map(LocalDateTime.class, TIMESTAMP, truncation(arguments.getFirst().constantText()));
            case "trunc/2" -> cast(arguments.getFirst(), DATE).map(LocalDate.class, DATE, dateTruncation(arguments.getLast().constantText()));
            case "date_format/2" -> cast(arguments.getFirst(), TIMESTAMP).map(LocalDateTime.class, STRING, formatter(arguments.getLast().constantText())::format);
            case "length/1", "len/1", "char_length/1", "character_length/1" -> cast(arguments.getFirst(), STRING).map(String.class, INTEGER, text -> (long) length(text));
            case "lower/1", "lcase/1" -> cast(arguments.getFirst(), STRING).map(String.class, STRING, text -> text.toLowerCase(ROOT));
            case "upper/1", "ucase/1" -> cast(arguments.getFirst(), STRING).map(String.class, STRING, text -> text.toUpperCase(ROOT));
            case "trim/1" -> cast(arguments.getFirst(), STRING).map(String.class, STRING, CharMatcher.is(' ')::trimFrom);
            case "ltrim/1" -> cast(arguments.getFirst(), STRING).map(String.class, STRING, CharMatcher.is(' ')::trimLeadingFrom);
            case "rtrim/1" -> cast(arguments.getFirst(), STRING).map(String.class, STRING, CharMatcher.is(' ')::trimTrailingFrom);
            case "startswith/2" -> search(arguments, String::startsWith);
            case "endswith/2" -> search(arguments, String::endsWith);
            case "contains/2" -> search(arguments, String::contains);
            case "substring/2", "substr/2" -> substring(arguments.get(0), arguments.get(1), Term.literal(INTEGER, (long) Integer.MAX_VALUE));
            case "substring/3", "substr/3" -> substring(arguments.get(0), arguments.get(1), arguments.get(2));
            case "abs/1" -> Arithmetic.abs(arguments.getFirst());
            case "round/1" -> Arithmetic.round(arguments.getFirst(), 0);
            case "round/2" -> Arithmetic.round(arguments.getFirst(), arguments.getLast().constantInteger());
            case "floor/1" -> Arithmetic.toWhole(arguments.getFirst(), RoundingMode.FLOOR);
            case "ceil/1", "ceiling/1" -> Arithmetic.toWhole(arguments.getFirst(), RoundingMode.CEILING);
            case "pmod/2" -> Arithmetic.positiveModulo(arguments.getFirst(), arguments.getLast());
            case "isnan/1" -> Logic.compare("<=>", cast(arguments.getFirst(), DOUBLE), Term.literal(DOUBLE, Double.NaN));
            case "nullif/2" -> Logic.nullIf(arguments.getFirst(), arguments.getLast());
            case "nvl/2", "ifnull/2" -> Logic.coalesce(arguments);
            case "if/3" -> Logic.choose(arguments.subList(0, 1), arguments.subList(1, 3));
            case "isnull/1" -> Logic.isNull(arguments.getFirst());
            case "isnotnull/1" -> Logic.not(Logic.isNull(arguments.getFirst()));
            default -> throw new IllegalArgumentException("the function %s is not supported with %s argument(s)".formatted(name, arguments.size()));
        };
    }

    static Term addDays(Term date, Term days, int sign)
    {
        return cast(date, DATE).combine(LocalDate.class, cast(days, INTEGER), Long.class, DATE, (start, count) -> LocalDate.ofEpochDay(Casts.fit(start.toEpochDay() + sign * count, INTEGER).longValue()));
    }

    static Term concat(List<Term> terms)
    {
        List<Term> parts = terms.stream().map(term -> cast(term, STRING)).toList();
        return new Term(STRING, (rows, position) -> {
            StringBuilder text = new StringBuilder();
            for (Term part : parts) {
                Object value = part.evaluate(rows, position);
                if (value == null) {
                    return null;
                }
                text.append(value);
            }
            return text.toString();
        });
    }

    private static Term search(List<Term> arguments, BiFunction<String, String, Boolean> test)
    {
        return cast(arguments.getFirst(), STRING).combine(String.class, cast(arguments.getLast(), STRING), String.class, BOOLEAN, test);
    }

    private static Term field(Term time, TemporalField field)
    {
        Term timestamp = cast(field.isDateBased() ? cast(time, DATE) : time, TIMESTAMP);
        return timestamp.map(LocalDateTime.class, INTEGER, value -> value.getLong(field));
    }

    private static UnaryOperator<LocalDateTime> truncation(String unit)
    {
        return switch (unit.toLowerCase(ENGLISH)) {
            case "millisecond" -> time -> time.truncatedTo(ChronoUnit.MILLIS);
            case "second" -> time -> time.truncatedTo(ChronoUnit.SECONDS);
            case "minute" -> time -> time.truncatedTo(ChronoUnit.MINUTES);
            case "hour" -> time -> time.truncatedTo(ChronoUnit.HOURS);
            case "day", "dd" -> time -> time.truncatedTo(ChronoUnit.DAYS);
            default -> {
                UnaryOperator<LocalDate> truncation = dateTruncation(unit);
                yield time -> truncation.apply(time.toLocalDate()).atStartOfDay();
            }
        };
    }

    private static UnaryOperator<LocalDate> dateTruncation(String unit)
    {
        return switch (unit.toLowerCase(ENGLISH)) {
            case "week" -> date -> date.with(DayOfWeek.MONDAY);
            case "month", "mon", "mm" -> date -> date.withDayOfMonth(1);
            case "quarter" -> date -> date.with(IsoFields.DAY_OF_QUARTER, 1);
            case "year", "yyyy", "yy" -> date -> date.withDayOfYear(1);
            default -> throw new IllegalArgumentException("the unit '%s' is not supported".formatted(unit));
        };
    }

    private static DateTimeFormatter formatter(String pattern)
    {
        checkArgument(SIMPLE_FORMAT.matcher(pattern).matches() && !OVERLONG_FIELD.matcher(pattern).find(), "the format '%s' is not supported", pattern);
        // Spark counts years without an era
        return DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), ENGLISH);
    }

    private static Term substring(Term text, Term start, Term count)
    {
        record Span(long start, long count) {}

        Term span = cast(start, INTEGER).combine(Long.class, cast(count, INTEGER), Long.class, INTEGER, Span::new);
        return cast(text, STRING).combine(String.class, span, Span.class, STRING, (value, wanted) -> {
            int length = length(value);
            // Positions start at one, zero is the same as one, and negative ones count from the end
            long first = wanted.start() < 0 ? length + wanted.start() : Math.max(wanted.start() - 1, 0);
            int from = clamp(first, 0, length);
            int to = clamp(first + wanted.count(), from, length);
            return value.substring(value.offsetByCodePoints(0, from), value.offsetByCodePoints(0, to));
        });
    }

    private static int length(String text)
    {
        return text.codePointCount(0, text.length());
    }
}
