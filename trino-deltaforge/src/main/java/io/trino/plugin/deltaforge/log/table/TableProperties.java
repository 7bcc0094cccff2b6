package io.trino.plugin.deltaforge.log.table;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.spi.TrinoException;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Locale.ENGLISH;

/**
 * The table's configuration, with Delta's defaults. A value is parsed when it is asked for, so a bad one fails only what needs it.
 */
public record TableProperties(Map<String, String> values)
{
    public static final String APPEND_ONLY = "delta.appendOnly";
    public static final String AUTO_CLUSTER = "deltaforge.autoCluster";
    public static final String AUTO_OPTIMIZE = "deltaforge.autoOptimize";
    public static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";
    public static final String CHECKPOINT_INTERVAL = "delta.checkpointInterval";
    public static final String CHECKPOINT_PROTECTION_VERSION = "delta.requireCheckpointProtectionBeforeVersion";
    public static final String CHECKPOINT_STATS_AS_JSON = "delta.checkpoint.writeStatsAsJson";
    public static final String CHECKPOINT_STATS_AS_STRUCT = "delta.checkpoint.writeStatsAsStruct";
    public static final String COLUMN_MAPPING_MODE = "delta.columnMapping.mode";
    public static final String DELETED_FILE_RETENTION = "delta.deletedFileRetentionDuration";
    public static final String DELETION_VECTORS = "delta.enableDeletionVectors";
    public static final String EXPIRED_LOG_CLEANUP = "delta.enableExpiredLogCleanup";
    public static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
    public static final String IN_COMMIT_TIMESTAMPS_SINCE_TIME = "delta.inCommitTimestampEnablementTimestamp";
    public static final String IN_COMMIT_TIMESTAMPS_SINCE_VERSION = "delta.inCommitTimestampEnablementVersion";
    public static final String INDEXED_COLUMN_COUNT = "delta.dataSkippingNumIndexedCols";
    public static final String LOG_RETENTION = "delta.logRetentionDuration";
    public static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
    public static final String ROW_COMMIT_VERSION_COLUMN = "delta.rowTracking.materializedRowCommitVersionColumnName";
    public static final String ROW_ID_COLUMN = "delta.rowTracking.materializedRowIdColumnName";
    public static final String ROW_TRACKING = "delta.enableRowTracking";
    public static final String STATISTICS_COLUMNS = "delta.dataSkippingStatsColumns";
    public static final String STRING_PREFIX_LENGTH = "delta.dataSkippingStringPrefixLength";
    // Spark refuses to set keys under "delta." that it does not know
    public static final String TARGET_FILE_SIZE = "deltaforge.targetFileSize";
    public static final String TYPE_WIDENING = "delta.enableTypeWidening";
    public static final String UNIVERSAL_FORMATS = "delta.universalFormat.enabledFormats";

    public static final int DEFAULT_STRING_PREFIX_LENGTH = 32;
    public static final long MIN_TARGET_FILE_SIZE = 1024;

    private static final Pattern DURATION_PART = Pattern.compile("\\G(?:^\\s*+interval\\s)?\\s*+([+-]?\\d{1,18}(?:\\.\\d{1,9})?)\\s*+(week|day|hour|minute|second|millisecond|microsecond)s?\\s*");
    private static final Map<String, ChronoUnit> UNITS = ImmutableMap.of(
            "week", ChronoUnit.WEEKS,
            "day", ChronoUnit.DAYS,
            "hour", ChronoUnit.HOURS,
            "minute", ChronoUnit.MINUTES,
            "second", ChronoUnit.SECONDS,
            "millisecond", ChronoUnit.MILLIS,
            "microsecond", ChronoUnit.MICROS);

    public TableProperties
    {
        values = ImmutableMap.copyOf(values);
    }

    public boolean isTrue(String key)
    {
        return flag(key, false);
    }

    public boolean changeDataFeedEnabled()
    {
        return flag(CHANGE_DATA_FEED, isTrue("delta.enableChangeDataCapture"));
    }

    /**
     * Whether a statement may commit although rows that it would have read were appended meanwhile.
     */
    public boolean isWriteSerializable()
    {
        return "WriteSerializable".equalsIgnoreCase(values.get("delta.isolationLevel"));
    }

    public OptionalLong checkpointInterval()
    {
        return number(CHECKPOINT_INTERVAL, 1);
    }

    public boolean checkpointStatsAsJson()
    {
        return flag(CHECKPOINT_STATS_AS_JSON, true);
    }

    public boolean checkpointStatsAsStruct()
    {
        return flag(CHECKPOINT_STATS_AS_STRUCT, true);
    }

    /**
     * The version below which the log may only be cleaned up whole.
     */
    public long checkpointProtectionVersion()
    {
        return number(CHECKPOINT_PROTECTION_VERSION, 0).orElse(0);
    }

    public boolean expiredLogCleanupEnabled()
    {
        return flag(EXPIRED_LOG_CLEANUP, true);
    }

    public Duration logRetention()
    {
        return duration(LOG_RETENTION).orElse(Duration.ofDays(30));
    }

    public Duration deletedFileRetention()
    {
        return duration(DELETED_FILE_RETENTION).orElse(Duration.ofDays(7));
    }

    public Optional<Duration> transactionRetention()
    {
        return duration("delta.setTransactionRetentionDuration");
    }

    public long inCommitTimestampsSinceVersion()
    {
        return number(IN_COMMIT_TIMESTAMPS_SINCE_VERSION, 0).orElse(0);
    }

    public OptionalLong targetFileSize()
    {
        return number(TARGET_FILE_SIZE, MIN_TARGET_FILE_SIZE);
    }

    public int stringPrefixLength()
    {
        return Math.clamp(number(STRING_PREFIX_LENGTH, 0).orElse(DEFAULT_STRING_PREFIX_LENGTH), 0, Integer.MAX_VALUE);
    }

    /**
     * Parses every value that has a type, so that a bad one is refused before it is stored.
     */
    void validate()
    {
        checkpointInterval();
        logRetention();
        deletedFileRetention();
        transactionRetention();
        stringPrefixLength();
        indexedColumnCount();
    }

    long indexedColumnCount()
    {
        long count = number(INDEXED_COLUMN_COUNT, -1).orElse(32);
        return count < 0 ? Long.MAX_VALUE : count;
    }

    long maxColumnId()
    {
        return number(MAX_COLUMN_ID, 0).orElse(0);
    }

    boolean requestsColumnMapping()
    {
        return !values.getOrDefault(COLUMN_MAPPING_MODE, "none").equalsIgnoreCase("none");
    }

    ColumnMappingMode mappingMode()
    {
        return switch (values.getOrDefault(COLUMN_MAPPING_MODE, "none").toLowerCase(ENGLISH)) {
            case "none" -> ColumnMappingMode.NONE;
            case "name" -> ColumnMappingMode.NAME;
            case "id" -> ColumnMappingMode.ID;
            default -> throw invalid(COLUMN_MAPPING_MODE, "none, name or id");
        };
    }

    private boolean flag(String key, boolean defaultValue)
    {
        return values.containsKey(key) ? Boolean.parseBoolean(values.get(key).strip()) : defaultValue;
    }

    private OptionalLong number(String key, long least)
    {
        if (!values.containsKey(key)) {
            return OptionalLong.empty();
        }
        Long number = Longs.tryParse(values.get(key).strip());
        if (number == null || number < least) {
            throw invalid(key, "a whole number of at least " + least);
        }
        return OptionalLong.of(number);
    }

    private Optional<Duration> duration(String key)
    {
        if (!values.containsKey(key)) {
            return Optional.empty();
        }
        String text = values.get(key).toLowerCase(ENGLISH);
        Matcher part = DURATION_PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        while (part.find()) {
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(UNITS.get(part.group(2)).getDuration().toNanos())));
            end = part.end();
        }
        if (end == 0 || end < text.length() || nanos.signum() < 0) {
            throw invalid(key, "a duration such as 'interval 7 days'");
        }
        // Nearly 300 years is as good as for ever
        return Optional.of(Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue()));
    }

    private TrinoException invalid(String key, String expected)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Table property %s is '%s'. Set it to %s.".formatted(key, values.get(key), expected));
    }
}
