package io.trino.plugin.deltaforge.parquet;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;

import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.MILLISECONDS_PER_DAY;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.time.temporal.ChronoField.ERA;

/**
 * Which values of a file Spark wrote in the hybrid Julian calendar. Such a value means what it reads as in that calendar.
 */
record LegacyCalendar(boolean datesAndInt64, boolean int96, ZoneId zone)
{
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    // Before 1900 the old and the new time zone rules differ too
    private static final long FIRST_UNCHANGED_MICROS = LocalDate.of(1900, 1, 1).toEpochDay() * MICROSECONDS_PER_DAY;

    static LegacyCalendar of(Map<String, String> footer)
    {
        String version = footer.get("org.apache.spark.version");
        return new LegacyCalendar(
                version != null && (version.compareTo("3.0.0") < 0 || footer.containsKey("org.apache.spark.legacyDateTime")),
                version != null && (version.compareTo("3.1.0") < 0 || footer.containsKey("org.apache.spark.legacyINT96")),
                Optional.ofNullable(footer.get("org.apache.spark.timeZone")).map(id -> ZoneId.of(id, ZoneId.SHORT_IDS)).orElseGet(ZoneId::systemDefault));
    }

    static long rebaseDays(long days)
    {
        return days >= FIRST_GREGORIAN_DAY ? days : hybridReading(days * MILLISECONDS_PER_DAY, ZoneOffset.UTC).toLocalDate().toEpochDay();
    }

    long rebaseMicros(long micros)
    {
        if (micros >= FIRST_UNCHANGED_MICROS) {
            return micros;
        }
        long seconds = hybridReading(floorDiv(micros, MICROSECONDS_PER_MILLISECOND), zone).atZone(zone).withLaterOffsetAtOverlap().toEpochSecond();
        return seconds * MICROSECONDS_PER_SECOND + floorMod(micros, MICROSECONDS_PER_SECOND);
    }

    private static LocalDateTime hybridReading(long millis, ZoneId zone)
    {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.setTimeInMillis(millis);
        // Days are added last, because a Julian February 29 may not exist
        return LocalDateTime.of(calendar.get(Calendar.YEAR), calendar.get(Calendar.MONTH) + 1, 1, calendar.get(Calendar.HOUR_OF_DAY), calendar.get(Calendar.MINUTE), calendar.get(Calendar.SECOND))
                .with(ERA, calendar.get(Calendar.ERA))
                .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1);
    }
}
