package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.RowType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;

import static com.google.common.base.Suppliers.memoize;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * A row for each partition, and none for a table without partitions. The columns are always exactly those of an Iceberg
 * table: SQLAlchemy takes any others for the names of partition columns, and BI tools then filter the table by them.
 */
final class PartitionsTable
        implements MetadataTable<PartitionsTable.Row>
{
    // Bounds are summed up for this many partitions at a time, so that memory does not grow with partitions times columns
    private static final int PARTITIONS_PER_PASS = 16 * 1024;

    private final Snapshot snapshot;
    private final FileColumns columns;

    record Partition(int number, List<Optional<?>> values, FileTotals totals) {}

    record Row(Partition partition, Supplier<List<BoundsSummary>> summaries, int slot) {}

    PartitionsTable(Snapshot snapshot)
    {
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        columns = new FileColumns(snapshot.definition());
    }

    @Override
    public List<Column<Row>> columns()
    {
        RowType data = columns.bounded().type(type -> RowType.rowType(RowType.field("min", type), RowType.field("max", type), RowType.field("null_count", BIGINT)));
        return ImmutableList.of(
                columns.partitionColumn(row -> row.partition().values()),
                Column.count("record_count", row -> row.partition().totals().liveRows()),
                Column.bigint("file_count", row -> row.partition().totals().files()),
                Column.bigint("total_size", row -> row.partition().totals().bytes()),
                Column.of("data", data, this::writeData).revealing(columns.bounded().columns()));
    }

    @Override
    public Iterator<Row> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        if (snapshot.definition().partitionColumns().isEmpty()) {
            return Collections.emptyIterator();
        }
        rights.checkCanSee(snapshot.definition().partitionColumns());
        Map<List<Optional<?>>, Partition> partitions = new LinkedHashMap<>();
        IntList partitionOfFile = new IntArrayList();
        snapshot.files(List.of()).forEach(batch -> {
            for (int position : batch.livePositions()) {
                Partition partition = partitions.computeIfAbsent(columns.partitionOf(batch, position), values -> new Partition(partitions.size(), values, new FileTotals()));
                partition.totals().add(batch, position);
                partitionOfFile.add(partition.number());
            }
        });
        return Iterators.concat(Iterators.transform(Iterators.partition(partitions.values().iterator(), PARTITIONS_PER_PASS), pass -> {
            int first = pass.getFirst().number();
            Supplier<List<BoundsSummary>> summaries = memoize(() -> summarize(partitionOfFile, first, pass.size()));
            return pass.stream().map(partition -> new Row(partition, summaries, partition.number() - first)).iterator();
        }));
    }

    private List<BoundsSummary> summarize(IntList partitionOfFile, int firstPartition, int count)
    {
        List<BoundsSummary> summaries = columns.boundTypes().stream().map(type -> new BoundsSummary(type, count)).toList();
        PrimitiveIterator.OfInt partitions = partitionOfFile.intIterator();
        snapshot.files(List.of()).forEach(batch -> {
            Supplier<List<ColumnBounds>> bounds = memoize(() -> columns.bounds(batch));
            for (int position : batch.livePositions()) {
                int slot = partitions.nextInt() - firstPartition;
                if (slot >= 0 && slot < count) {
                    for (int index = 0; index < summaries.size(); index++) {
                        summaries.get(index).add(slot, bounds.get().get(index), position);
                    }
                }
            }
        });
        return summaries;
    }

    private void writeData(Row row, BlockBuilder block)
    {
        columns.bounded().write(block, (index, field) -> ((RowBlockBuilder) field).buildEntry(parts -> {
            BoundsSummary summary = row.summaries().get().get(index);
            columns.writeBound(index, parts.get(0), summary.minimum(row.slot()));
            columns.writeBound(index, parts.get(1), summary.maximum(row.slot()));
            writeNativeValue(BIGINT, parts.get(2), Column.known(summary.nullCount(row.slot())));
        }));
    }
}
