package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A run of rows in the log that can be read again and again, any fields of their add actions at a time.
 * A row that holds another action has nulls.
 */
sealed interface Segment
        permits JsonSegment, ParquetSegment
{
    LogFile file();

    /**
     * Equal for segments with the same rows.
     */
    Object identity();

    /**
     * @param fields from {@link CheckpointColumns#addField}, other than the statistics
     */
    void read(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer);

    /**
     * As {@link #read}, with a last channel for the statistics as JSON, however they are stored.
     */
    void readWithStatistics(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer);

    /**
     * The statistics of all rows without parsing, if they are stored in the types that the columns have now.
     */
    Optional<Page> readTypedStatistics(LogStorage storage, List<FieldPath> columns, StatisticsLayout layout);
}
