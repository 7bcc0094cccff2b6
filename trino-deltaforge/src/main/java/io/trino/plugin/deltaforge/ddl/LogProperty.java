package io.trino.plugin.deltaforge.ddl;

import com.google.common.primitives.Longs;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;

import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Locale.ENGLISH;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * A table property of SQL that stands for one entry of the log's configuration.
 *
 * @param encoder gives the entry's text for a value of the property
 * @param reader gives the value of the property for a table that has the entry
 */
record LogProperty<T>(PropertyMetadata<T> metadata, String key, Function<T, String> encoder, Function<TableDefinition, T> reader)
{
    // As good as for ever, and within the 292 years that a reader can count in nanoseconds
    private static final int MAX_DAYS = 100_000;

    static LogProperty<Boolean> flag(String name, String key, String description)
    {
        return new LogProperty<>(booleanProperty(name, description, null, false), key, String::valueOf, table -> table.properties().isTrue(key));
    }

    static LogProperty<Long> number(String name, String key, String description, int least)
    {
        PropertyMetadata<Long> metadata = longProperty(name, description, null, value -> {
            if (value < least || value > Integer.MAX_VALUE) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must be between %s and %s".formatted(name, least, Integer.MAX_VALUE));
            }
        }, false);
        return new LogProperty<>(metadata, key, String::valueOf, table -> Longs.tryParse(table.properties().values().get(key).strip()));
    }

    static LogProperty<ColumnMappingMode> mappingMode(String name, String description)
    {
        return new LogProperty<>(
                enumProperty(name, description, ColumnMappingMode.class, null, false),
                TableProperties.COLUMN_MAPPING_MODE,
                mode -> mode.name().toLowerCase(ENGLISH),
                table -> table.mappingMode() == ColumnMappingMode.NONE ? null : table.mappingMode());
    }

    // Durations and sizes are text, as their own types would be shown rounded
    static LogProperty<String> duration(String name, String key, String description, Function<TableProperties, java.time.Duration> reader)
    {
        return new LogProperty<>(
                stringProperty(name, description, null, false),
                key,
                text -> {
                    Duration duration = parse(name, text, Duration::valueOf, "a duration such as '7d' or '36h'");
                    if (duration.getValue(DAYS) > MAX_DAYS) {
                        throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must be at most %sd".formatted(name, MAX_DAYS));
                    }
                    long millis = duration.toMillis();
                    TimeUnit unit = exactUnit(millis);
                    return "interval %s %s".formatted(unit.convert(millis, MILLISECONDS), unit.name().toLowerCase(ENGLISH));
                },
                table -> {
                    long millis = reader.apply(table.properties()).toMillis();
                    TimeUnit unit = exactUnit(millis);
                    return unit.convert(millis, MILLISECONDS) + Duration.timeUnitToString(unit);
                });
    }

    static LogProperty<String> fileSize(String name, String description)
    {
        return new LogProperty<>(
                stringProperty(name, description, null, false),
                TableProperties.TARGET_FILE_SIZE,
                text -> {
                    long bytes = parse(name, text, DataSize::valueOf, "a size such as '64MB'").toBytes();
                    if (bytes < TableProperties.MIN_TARGET_FILE_SIZE) {
                        throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must be at least 1kB".formatted(name));
                    }
                    return Long.toString(bytes);
                },
                table -> {
                    long bytes = table.properties().targetFileSize().orElseThrow();
                    DataSize.Unit unit = Arrays.stream(DataSize.Unit.values()).filter(candidate -> bytes % candidate.inBytes() == 0).toList().getLast();
                    return bytes / unit.inBytes() + unit.getUnitString();
                });
    }

    String name()
    {
        return metadata.getName();
    }

    String encode(Object value)
    {
        return encoder.apply(metadata.getJavaType().cast(value));
    }

    Optional<T> read(TableDefinition table)
    {
        try {
            return Optional.of(table).filter(_ -> table.properties().values().containsKey(key)).map(reader);
        }
        catch (TrinoException _) {
            // Every query describes its tables, and a bad value must fail only what needs it
            return Optional.empty();
        }
    }

    PropertyMetadata<T> withDefault(Optional<Object> value)
    {
        Class<T> type = metadata.getJavaType();
        return new PropertyMetadata<>(name(), metadata.getDescription(), metadata.getSqlType(), type, value.map(type::cast).orElse(null), false, metadata::decode, metadata::encode);
    }

    private static TimeUnit exactUnit(long millis)
    {
        return Stream.of(DAYS, HOURS, MINUTES, SECONDS).filter(unit -> millis % unit.toMillis(1) == 0).findFirst().orElse(MILLISECONDS);
    }

    private static <V> V parse(String name, String text, Function<String, V> parser, String expected)
    {
        try {
            return parser.apply(text);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid %s '%s'. Give %s.".formatted(name, text, expected), e);
        }
    }
}
