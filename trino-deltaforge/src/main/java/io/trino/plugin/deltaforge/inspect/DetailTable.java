package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Ordering;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableFeature;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.spi.predicate.TupleDomain;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import static com.google.common.base.Suppliers.memoize;
import static java.util.Locale.ENGLISH;

/**
 * One row, with the columns of Spark's DESCRIBE DETAIL. The row stands for the sums over the files, which only some columns need.
 */
record DetailTable(Snapshot snapshot)
        implements MetadataTable<Supplier<FileTotals>>
{
    @Override
    public List<Column<Supplier<FileTotals>>> columns()
    {
        TableDefinition table = snapshot.definition();
        Metadata metadata = table.metadata();
        return ImmutableList.of(
                Column.text("format", _ -> "delta"),
                Column.text("id", _ -> metadata.id()),
                Column.text("name", _ -> metadata.name().orElse(null)),
                Column.text("description", _ -> metadata.description().orElse(null)),
                Column.text("location", _ -> snapshot.location().toString()),
                Column.bigint("version", _ -> snapshot.version()),
                Column.time("created_at", _ -> Column.boxed(metadata.createdTime())),
                Column.time("last_modified", _ -> snapshot.history(snapshot.version(), snapshot.version()).findFirst().map(entry -> entry.timestamp().toEpochMilli()).orElse(null)),
                Column.texts("partition_columns", _ -> table.partitionColumns().stream().map(column -> column.name().toLowerCase(ENGLISH)).toList()),
                Column.texts("clustering_columns", _ -> table.clusteringKeys().stream().map(FieldNames::format).toList()),
                total("num_files", FileTotals::files),
                total("size_in_bytes", FileTotals::bytes),
                total("num_records", FileTotals::liveRows),
                Column.textMap("properties", _ -> metadata.configuration()),
                Column.bigint("min_reader_version", _ -> (long) table.protocol().minReaderVersion()),
                Column.bigint("min_writer_version", _ -> (long) table.protocol().minWriterVersion()),
                Column.texts("table_features", _ -> features(table)));
    }

    @Override
    public Iterator<Supplier<FileTotals>> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        return Iterators.singletonIterator(memoize(() -> {
            FileTotals totals = new FileTotals();
            snapshot.files(List.of()).forEach(batch -> Arrays.stream(batch.livePositions()).forEach(position -> totals.add(batch, position)));
            return totals;
        }));
    }

    private static Column<Supplier<FileTotals>> total(String name, ToLongFunction<FileTotals> value)
    {
        return Column.<Supplier<FileTotals>>count(name, totals -> value.applyAsLong(totals.get())).revealing(List.of());
    }

    // An older protocol lists no features, and implies them by its version
    private static List<String> features(TableDefinition table)
    {
        return Ordering.natural().sortedCopy(table.protocol().writerFeatures()
                .orElseGet(() -> Arrays.stream(TableFeature.values()).filter(table::supports).map(TableFeature::logName).toList()));
    }
}
