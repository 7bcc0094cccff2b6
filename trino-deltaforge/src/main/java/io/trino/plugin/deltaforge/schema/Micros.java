package io.trino.plugin.deltaforge.schema;

import io.trino.spi.type.LongTimestampWithTimeZone;

import java.time.LocalDateTime;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static java.lang.Math.addExact;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoField.MICRO_OF_SECOND;

/**
 * Microseconds since 1970, in which Delta counts both kinds of timestamp.
 */
public final class Micros
{
    // Trino keeps the milliseconds of an instant in 52 bits. The margin leaves room to widen a bound.
    private static final long MAX_MILLIS = (1L << 51) - 100_000;

    private Micros() {}

    /**
     * Whether Trino's timestamps with a zone reach this time. They span 71,000 years each way, a quarter of Delta's range.
     */
    public static boolean fitsZoned(long epochMillis)
    {
        return epochMillis >= -MAX_MILLIS && epochMillis <= MAX_MILLIS;
    }

    public static long checkZoned(long micros)
    {
        checkArgument(fitsZoned(micros / MICROSECONDS_PER_MILLISECOND), "the time is out of range");
        return micros;
    }

    public static long of(LocalDateTime time)
    {
        return addExact(multiplyExact(time.toEpochSecond(UTC), MICROSECONDS_PER_SECOND), time.get(MICRO_OF_SECOND));
    }

    public static long of(LongTimestampWithTimeZone time)
    {
        return time.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + time.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND;
    }

    public static LocalDateTime toDateTime(long micros)
    {
        return LocalDateTime.ofEpochSecond(floorDiv(micros, MICROSECONDS_PER_SECOND), floorMod(micros, MICROSECONDS_PER_SECOND) * NANOSECONDS_PER_MICROSECOND, UTC);
    }

    public static LongTimestampWithTimeZone toZoned(long micros)
    {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                floorDiv(micros, MICROSECONDS_PER_MILLISECOND),
                floorMod(micros, MICROSECONDS_PER_MILLISECOND) * PICOSECONDS_PER_MICROSECOND,
                UTC_KEY);
    }
}
