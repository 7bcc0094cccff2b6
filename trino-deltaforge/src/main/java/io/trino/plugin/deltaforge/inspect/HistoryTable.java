package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.HistoryEntry;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.spi.type.BigintType.BIGINT;

/**
 * A row for each commit that the log still has, newest first.
 */
record HistoryTable(Snapshot snapshot)
        implements MetadataTable<HistoryEntry>
{
    private static final int VERSION_COLUMN = 0;

    @Override
    public List<Column<HistoryEntry>> columns()
    {
        return ImmutableList.of(
                Column.bigint("version", HistoryEntry::version),
                Column.time("timestamp", entry -> entry.timestamp().toEpochMilli()),
                Column.text("user_id", field(info -> info.text("userId"))),
                Column.text("user_name", field(info -> info.text("userName"))),
                Column.text("operation", field(CommitInfo::operation)),
                // A predicate can quote values of any column
                map("operation_parameters", CommitInfo::operationParameters).revealing(snapshot.definition().schema().fields()),
                Column.text("cluster_id", field(info -> info.text("clusterId"))),
                Column.bigint("read_version", field(info -> Optional.ofNullable(Column.boxed(info.readVersion())))),
                Column.text("isolation_level", field(info -> info.text("isolationLevel"))),
                Column.flag("is_blind_append", field(CommitInfo::isBlindAppend)),
                map("operation_metrics", CommitInfo::operationMetrics).revealing(List.of()));
    }

    @Override
    public Iterator<HistoryEntry> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        ValueSet versions = constraint.getDomain(VERSION_COLUMN, BIGINT).getValues();
        if (versions.isNone()) {
            return Collections.emptyIterator();
        }
        Range span = versions.getRanges().getSpan();
        return snapshot.history((long) span.getLowValue().orElse(0L), (long) span.getHighValue().orElse(Long.MAX_VALUE)).iterator();
    }

    private static Column<HistoryEntry> map(String name, Function<CommitInfo, Map<String, String>> value)
    {
        return Column.textMap(name, entry -> entry.commitInfo().map(value).orElse(ImmutableMap.of()));
    }

    private static <T> Function<HistoryEntry, T> field(Function<CommitInfo, Optional<T>> value)
    {
        return entry -> entry.commitInfo().flatMap(value).orElse(null);
    }
}
