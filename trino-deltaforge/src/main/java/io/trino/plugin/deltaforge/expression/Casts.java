package io.trino.plugin.deltaforge.expression;

import com.google.common.base.CharMatcher;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.Limits;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.padEnd;
import static io.trino.plugin.deltaforge.expression.Coercions.isFloating;
import static io.trino.plugin.deltaforge.expression.Coercions.isInteger;
import static io.trino.plugin.deltaforge.expression.Coercions.isNumber;
import static io.trino.plugin.deltaforge.expression.Coercions.isTime;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VOID;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static java.math.RoundingMode.DOWN;
import static java.math.RoundingMode.HALF_UP;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

/**
 * Spark's ANSI casts. Of the many spellings that Spark reads from a string, the usual ones work and the others fail.
 */
final class Casts
{
    private static final CharMatcher BLANK = CharMatcher.inRange('\0', ' ');
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?\\d++");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");
    private static final Pattern FLOATING_NUMBER = Pattern.compile(NUMBER.pattern() + "|NaN|[+-]?Infinity");
    private static final Pattern TIME = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,6})\\d*+)?+ ?(Z|UTC|[+-]\\d\\d:\\d\\d|[A-Za-z]++/[\\w/+-]++)?)?)?");
    private static final DateTimeFormatter TIMESTAMP_FORMAT = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(NANO_OF_SECOND, 0, 6, true)
            .toFormatter(ENGLISH);

    private Casts() {}

    static Term cast(Term term, DeltaType to)
    {
        DeltaType from = term.type();
        if (from.equals(to) && Values.isScalar(to)) {
            return term;
        }
        if (from == VOID) {
            return term.map(Object.class, to, value -> value);
        }
        if (from == STRING && Values.isScalar(to)) {
            return term.map(String.class, to, text -> parse(text, to));
        }
        // The digits that Spark prints for a float or a double depend on its JDK
        if (to == STRING && Values.isScalar(from) && !isFloating(from) && from != BINARY) {
            return term.map(Object.class, to, Casts::format);
        }
        if (isNumber(from) && isNumber(to)) {
            return term.map(Number.class, to, number -> fit(number, to));
        }
        if (from == BOOLEAN && isNumber(to)) {
            return cast(term.map(Boolean.class, INTEGER, flag -> flag ? 1L : 0L), to);
        }
        if (from == DATE && isTime(to)) {
            return term.map(LocalDate.class, to, LocalDate::atStartOfDay);
        }
        checkArgument(isTime(from) && isTime(to), "a cast from %s to %s is not supported", storedType(from), storedType(to));
        return term.map(LocalDateTime.class, to, time -> to == DATE ? time.toLocalDate() : time);
    }

    /**
     * Rounds a number to a type, and fails if it is out of range.
     */
    static Number fit(Number number, DeltaType type)
    {
        if (isFloating(type)) {
            return type == FLOAT ? number.floatValue() : number.doubleValue();
        }
        if (type instanceof DeltaDecimal(int precision, int scale)) {
            BigDecimal rounded = (number instanceof Double value ? BigDecimal.valueOf(value) : exact(number)).setScale(scale, HALF_UP);
            checkArgument(rounded.precision() <= precision, "%s is out of range for decimal(%s,%s)", number, precision, scale);
            return rounded;
        }
        long value = number instanceof Long whole ? whole : exact(number).setScale(0, DOWN).longValueExact();
        boolean fits = switch (type) {
            case DeltaPrimitive.BYTE -> value == (byte) value;
            case DeltaPrimitive.SHORT -> value == (short) value;
            case DeltaPrimitive.INTEGER -> value == (int) value;
            default -> true;
        };
        checkArgument(fits, "%s is out of range for %s", number, storedType(type));
        return value;
    }

    static BigDecimal exact(Number number)
    {
        return switch (number) {
            case BigDecimal decimal -> decimal;
            case Double value -> new BigDecimal(value);
            default -> BigDecimal.valueOf(number.longValue());
        };
    }

    static String format(Object value)
    {
        return switch (value) {
            case BigDecimal decimal -> decimal.toPlainString();
            case LocalDateTime time -> TIMESTAMP_FORMAT.format(time);
            default -> value.toString();
        };
    }

    static Object parse(String text, DeltaType type)
    {
        return switch (type) {
            case DeltaPrimitive.STRING -> text;
            case DeltaPrimitive.BINARY -> Slices.utf8Slice(text);
            case DeltaPrimitive.BOOLEAN -> switch (BLANK.trimFrom(text).toLowerCase(ENGLISH)) {
                case "t", "true", "y", "yes", "1" -> true;
                case "f", "false", "n", "no", "0" -> false;
                default -> throw unreadable(text, type);
            };
            case DeltaPrimitive.FLOAT -> (double) Float.parseFloat(match(FLOATING_NUMBER, text, type).group());
            case DeltaPrimitive.DOUBLE -> Double.parseDouble(match(FLOATING_NUMBER, text, type).group());
            case DeltaPrimitive.DATE -> parseTime(text, type, UTC).toLocalDate();
            case DeltaPrimitive.TIMESTAMP, DeltaPrimitive.TIMESTAMP_NTZ -> parseTime(text, type, UTC);
            default -> {
                checkArgument(isNumber(type), "a cast from varchar to %s is not supported", storedType(type));
                String digits = match(isInteger(type) ? WHOLE_NUMBER : NUMBER, text, type).group();
                checkArgument(digits.length() <= Limits.NUMBER_LENGTH, "a number has more than %s digits", Limits.NUMBER_LENGTH);
                yield fit(new BigDecimal(digits), type);
            }
        };
    }

    /**
     * Only a zoned timestamp heeds a zone in the text.
     */
    static LocalDateTime parseTime(String text, DeltaType type, ZoneId defaultZone)
    {
        Matcher parts = match(TIME, text, type);
        int nanos = Integer.parseInt(padEnd(requireNonNullElse(parts.group(7), ""), 9, '0'));
        LocalDateTime time = LocalDateTime.of(part(parts, 1), part(parts, 2), part(parts, 3), part(parts, 4), part(parts, 5), part(parts, 6), nanos);
        ZoneId zone = parts.group(8) == null ? defaultZone : ZoneId.of(parts.group(8));
        return type == TIMESTAMP ? time.atZone(zone).withZoneSameInstant(UTC).toLocalDateTime() : time;
    }

    private static int part(Matcher parts, int group)
    {
        return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }

    private static Matcher match(Pattern pattern, String text, DeltaType type)
    {
        Matcher matcher = pattern.matcher(BLANK.trimFrom(text));
        if (!matcher.matches()) {
            throw unreadable(text, type);
        }
        return matcher;
    }

    private static IllegalArgumentException unreadable(String text, DeltaType type)
    {
        return new IllegalArgumentException("cannot read '%s' as %s".formatted(text, storedType(type)));
    }
}
