package io.trino.plugin.deltaforge.scan;

import io.trino.spi.type.DateType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import java.time.Instant;
import java.util.Optional;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.SECONDS_PER_DAY;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.floorDiv;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MICROS;

/**
 * Trino's dates and timestamps as instants, to the microsecond. Those without a zone are taken to be in UTC.
 */
final class TimeValues
{
    // A zoned timestamp has 52 bits for its milliseconds
    private static final long MAX_EPOCH_SECOND = (1L << 51) / 1000 - 1;

    private TimeValues() {}

    static boolean isTime(Type type)
    {
        return type instanceof DateType || type instanceof TimestampType || type instanceof TimestampWithTimeZoneType;
    }

    /**
     * Rounds up. A comparison of a column, which has only whole microseconds, keeps all its rows that way.
     */
    static Instant toInstant(Type type, Object value)
    {
        return switch (value) {
            case LongTimestampWithTimeZone zoned -> Instant.ofEpochMilli(zoned.getEpochMillis()).plus(ceilDiv(zoned.getPicosOfMilli(), PICOSECONDS_PER_MICROSECOND), MICROS);
            case LongTimestamp local -> Instant.EPOCH.plus(local.getEpochMicros(), MICROS).plus(ceilDiv(local.getPicosOfMicro(), PICOSECONDS_PER_MICROSECOND), MICROS);
            case Long packed when type instanceof TimestampWithTimeZoneType -> Instant.ofEpochMilli(unpackMillisUtc(packed));
            default -> Instant.EPOCH.plus((long) value, type.equals(DATE) ? DAYS : MICROS);
        };
    }

    /**
     * The value for a column of a table, rounded down. Empty for an instant tens of thousands of years away.
     */
    static Optional<Object> fromInstant(Type type, Instant instant)
    {
        long second = instant.getEpochSecond();
        long micros = instant.getNano() / NANOSECONDS_PER_MICROSECOND;
        if (Math.abs(second) > MAX_EPOCH_SECOND) {
            return Optional.empty();
        }
        if (type.equals(DATE)) {
            return Optional.of(floorDiv(second, SECONDS_PER_DAY));
        }
        if (type.equals(TIMESTAMP_MICROS)) {
            return Optional.of(second * MICROSECONDS_PER_SECOND + micros);
        }
        return Optional.of(LongTimestampWithTimeZone.fromEpochSecondsAndFraction(second, micros * PICOSECONDS_PER_MICROSECOND, UTC_KEY));
    }
}
