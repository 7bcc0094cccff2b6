package io.trino.plugin.deltaforge.analyze;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.ddl.SqlProperties;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.SqlTimestampWithTimeZone;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MODE;
import static io.trino.spi.StandardErrorCode.INVALID_ANALYZE_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static java.time.ZoneOffset.UTC;

/**
 * The WITH clause of ANALYZE.
 */
public record AnalyzeOptions(Mode mode, Optional<Instant> filesModifiedAfter, Optional<List<String>> columns)
{
    private static final String MODE = "mode";
    private static final String FILES_MODIFIED_AFTER = "files_modified_after";
    private static final String COLUMNS = "columns";

    public static final List<PropertyMetadata<?>> PROPERTIES = ImmutableList.of(
            enumProperty(MODE, "Whether to read only files that are newer than those last analyzed", Mode.class, Mode.INCREMENTAL, false),
            new PropertyMetadata<>(
                    FILES_MODIFIED_AFTER,
                    "Read only files that are newer than this",
                    TIMESTAMP_TZ_MILLIS,
                    Instant.class,
                    null,
                    false,
                    value -> Instant.ofEpochMilli(((SqlTimestampWithTimeZone) value).getEpochMillis()),
                    time -> SqlTimestampWithTimeZone.fromInstant(TIMESTAMP_TZ_MILLIS.getPrecision(), time, UTC)),
            SqlProperties.namesProperty(COLUMNS, "Columns to keep statistics for"));

    public enum Mode
    {
        INCREMENTAL,
        FULL_REFRESH,
    }

    static AnalyzeOptions of(Map<String, Object> properties)
    {
        return new AnalyzeOptions(
                (Mode) properties.get(MODE),
                Optional.ofNullable((Instant) properties.get(FILES_MODIFIED_AFTER)),
                Optional.ofNullable(properties.get(COLUMNS)).map(SqlProperties::names));
    }

    List<DeltaField> columnsOf(DeltaStruct schema)
    {
        if (columns.isEmpty()) {
            return schema.fields().stream().filter(column -> Sketch.suits(column.type())).toList();
        }
        if (columns.get().isEmpty()) {
            throw new TrinoException(INVALID_ANALYZE_PROPERTY, "Cannot analyze an empty list of columns. To remove the statistics, call system.drop_extended_stats.");
        }
        return columns.get().stream()
                .map(name -> schema.field(name)
                        .filter(column -> Sketch.suits(column.type()))
                        .orElseThrow(() -> new TrinoException(INVALID_ANALYZE_PROPERTY, "Cannot analyze '%s': the table has no scalar column of that name".formatted(name))))
                .distinct()
                .toList();
    }
}
