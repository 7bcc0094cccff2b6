package io.trino.plugin.deltaforge.statistics;

import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.schema.Micros;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;
import static java.time.ZoneOffset.UTC;

/**
 * The spellings that statistics and partition values share. Bad text gives an
 * {@link IllegalArgumentException}, an {@link ArithmeticException} or a {@link java.time.DateTimeException}.
 */
final class ValueText
{
    // Keeps an absurd exponent from being expanded into digits
    private static final int MAX_SCALE = 400;

    private ValueText() {}

    static BigDecimal parseNumber(String text)
    {
        checkArgument(text.length() <= Limits.NUMBER_LENGTH, "too long");
        BigDecimal value = new BigDecimal(text);
        checkArgument(value.scale() >= -MAX_SCALE && value.scale() <= MAX_SCALE, "out of range");
        return value;
    }

    static Object parseDecimal(String text, DeltaDecimal type, RoundingMode rounding)
    {
        BigInteger unscaled = parseNumber(text).setScale(type.scale(), rounding).unscaledValue();
        checkArgument(!Decimals.overflows(unscaled, type.precision()), "out of range");
        return type.precision() <= Decimals.MAX_SHORT_PRECISION ? (Object) unscaled.longValueExact() : Int128.valueOf(unscaled);
    }

    static String formatDecimal(Object value, DeltaDecimal type)
    {
        BigInteger unscaled = value instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((long) value);
        return new BigDecimal(unscaled, type.scale()).toPlainString();
    }

    static long parseDate(String text)
    {
        // The general parser is several times slower, and a table has two dates for each file
        if (text.length() == 10 && text.charAt(4) == '-' && text.charAt(7) == '-') {
            return LocalDate.of(Integer.parseInt(text, 0, 4, 10), Integer.parseInt(text, 5, 7, 10), Integer.parseInt(text, 8, 10, 10)).toEpochDay();
        }
        return toIntExact(LocalDate.parse(text).toEpochDay());
    }

    /**
     * Parses a date, then optionally a time after a {@code T} or a space, then optionally an offset.
     */
    static Timestamp parseTimestamp(String text)
    {
        int dateEnd = Math.max(text.indexOf('T'), text.indexOf(' '));
        if (dateEnd < 0) {
            return new Timestamp(toMicros(parseDate(text), LocalTime.MIDNIGHT), Optional.empty());
        }
        int timeEnd = dateEnd + 1;
        while (timeEnd < text.length() && "Z+-".indexOf(text.charAt(timeEnd)) < 0) {
            timeEnd++;
        }
        return new Timestamp(
                toMicros(parseDate(text.substring(0, dateEnd)), LocalTime.parse(text.substring(dateEnd + 1, timeEnd))),
                timeEnd == text.length() ? Optional.empty() : Optional.of(ZoneOffset.of(text.substring(timeEnd))));
    }

    private static long toMicros(long epochDay, LocalTime time)
    {
        return addExact(multiplyExact(epochDay, 86_400L * MICROSECONDS_PER_SECOND), time.toNanoOfDay() / NANOSECONDS_PER_MICROSECOND);
    }

    record Timestamp(long localMicros, Optional<ZoneOffset> offset)
    {
        long utcMicros()
        {
            return Micros.checkZoned(Math.subtractExact(localMicros, (long) offset.orElse(UTC).getTotalSeconds() * MICROSECONDS_PER_SECOND));
        }
    }
}
