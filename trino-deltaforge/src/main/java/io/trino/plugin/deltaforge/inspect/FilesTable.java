package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.trino.plugin.deltaforge.clustering.Layout;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.optimize.TableLayout;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.write.FileMarks;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.base.Suppliers.memoize;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * A row for each live file. Bounds are decoded batch by batch, and only if the query uses them.
 */
final class FilesTable
        implements MetadataTable<FilesTable.File>
{
    private final Snapshot snapshot;
    private final List<FieldPath> keys;
    private final FileColumns columns;
    private final Supplier<Layout> layout;

    /**
     * @param number as in {@link TableLayout}
     */
    record File(FileBatch batch, Supplier<List<ColumnBounds>> bounds, int position, int number) {}

    FilesTable(Snapshot snapshot)
    {
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        keys = snapshot.definition().clusteringKeys();
        columns = new FileColumns(snapshot.definition());
        layout = memoize(() -> TableLayout.load(snapshot, keys).layout());
    }

    @Override
    public List<Column<File>> columns()
    {
        // A file's origin does not depend on the target size
        FileMarks marks = new FileMarks(keys, 0);
        return ImmutableList.of(
                Column.text("path", file -> file.batch().file(file.position()).location(snapshot.location()).toString()),
                Column.bigint("size", file -> file.batch().size(file.position())),
                Column.time("modification_time", file -> file.batch().file(file.position()).modificationTime()),
                columns.partitionColumn(file -> columns.partitionOf(file.batch(), file.position())),
                Column.count("record_count", file -> file.batch().recordCount(file.position())),
                Column.bigint("deleted_rows", file -> file.batch().deletedRows(file.position())),
                bound("min_values", ColumnBounds::minimum),
                bound("max_values", ColumnBounds::maximum),
                statistic("null_counts", _ -> BIGINT, file -> (index, block) -> writeNativeValue(BIGINT, block, Column.known(file.bounds().get().get(index).nullCount(file.position())))),
                Column.text("clustering_provider", file -> file.batch().clusteringProvider(file.position()).orElse(null)),
                Column.label("clustering_state", file -> keys.isEmpty() ? null : marks.origin(file.batch().clusteringProvider(file.position()), file.batch().tags(file.position()))),
                Column.<File>fraction("health", file -> keys.isEmpty() ? null : layout.get().health(file.number())).revealing(keys.stream().map(FieldPath::column).toList()));
    }

    @Override
    public Iterator<File> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        // Paths spell out partition values
        rights.checkCanSee(snapshot.definition().partitionColumns());
        AtomicInteger next = new AtomicInteger();
        return Iterators.concat(Iterators.transform(snapshot.files(List.of()).iterator(), batch -> {
            Supplier<List<ColumnBounds>> bounds = memoize(() -> columns.bounds(batch));
            return Arrays.stream(batch.livePositions()).mapToObj(position -> new File(batch, bounds, position, next.getAndIncrement())).iterator();
        }));
    }

    private Column<File> bound(String name, BiFunction<ColumnBounds, Integer, Object> side)
    {
        return statistic(name, Function.identity(), file -> (index, block) -> columns.writeBound(index, block, side.apply(file.bounds().get().get(index), file.position())));
    }

    private Column<File> statistic(String name, Function<Type, Type> typeOfValue, Function<File, FieldRow.ValueWriter> values)
    {
        FieldRow fields = columns.bounded();
        return Column.<File>of(name, fields.type(typeOfValue), (file, block) -> fields.write(block, values.apply(file))).revealing(fields.columns());
    }
}
