package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.Descriptor;

import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The changes that some commits made, both ends included, shown in the columns of the last.
 */
public record FeedHandle(String location, long firstVersion, long lastVersion, List<ScanColumn> columns)
        implements ConnectorTableFunctionHandle
{
    public FeedHandle
    {
        columns = ImmutableList.copyOf(columns);
    }

    public static FeedHandle of(Snapshot last, long firstVersion)
    {
        return new FeedHandle(last.location().toString(), firstVersion, last.version(), ScanColumn.visibleColumns(last.definition()));
    }

    public Descriptor describe(SqlTypes types)
    {
        return Descriptor.descriptor(
                Stream.concat(columns.stream().map(column -> column.name().toLowerCase(ENGLISH)), Stream.of(ChangeType.COLUMN.name(), "_commit_version", "_commit_timestamp")).toList(),
                Stream.concat(columns.stream().map(types::of), Stream.of(VARCHAR, BIGINT, TIMESTAMP_TZ_MILLIS)).toList());
    }
}
