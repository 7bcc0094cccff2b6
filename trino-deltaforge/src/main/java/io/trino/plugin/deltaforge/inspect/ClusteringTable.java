package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.Layout.KeyQuality;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.optimize.TableLayout;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.predicate.TupleDomain;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row for each key: how much of the table a filter on one value of it has to open.
 */
record ClusteringTable(Snapshot snapshot)
        implements MetadataTable<ClusteringTable.Key>
{
    static final List<Column<Key>> COLUMNS = ImmutableList.of(
            Column.text("column_name", key -> FieldNames.format(key.field())),
            Column.bigint("file_count", Key::files),
            Column.bigint("files_without_bounds", Key::filesWithoutBounds),
            Column.fraction("mean_depth", key -> key.quality().meanDepth()),
            Column.bigint("max_depth", key -> (long) key.quality().maxDepth()),
            Column.fraction("read_share", key -> key.quality().readShare()),
            Column.fraction("ideal_read_share", key -> key.quality().idealReadShare()));

    record Key(FieldPath field, long files, long filesWithoutBounds, KeyQuality quality) {}

    static Iterator<Key> measure(Snapshot snapshot, List<FieldPath> keys)
    {
        if (keys.isEmpty()) {
            return Collections.emptyIterator();
        }
        TableLayout table = TableLayout.load(snapshot, keys);
        long files = table.batches().stream().mapToLong(batch -> batch.positions().length).sum();
        return IntStream.range(0, keys.size()).mapToObj(key -> new Key(keys.get(key), files, filesWithoutBounds(table, keys.get(key)), table.layout().quality(key))).iterator();
    }

    @Override
    public List<Column<Key>> columns()
    {
        return COLUMNS;
    }

    @Override
    public Iterator<Key> rows(TableRights rights, TupleDomain<Integer> constraint)
    {
        List<FieldPath> keys = snapshot.definition().clusteringKeys();
        rights.checkCanSee(keys.stream().map(FieldPath::column).toList());
        return measure(snapshot, keys);
    }

    private static long filesWithoutBounds(TableLayout table, FieldPath key)
    {
        long count = 0;
        for (TableLayout.Files files : table.batches()) {
            ColumnBounds bounds = files.batch().bounds(key);
            count += Arrays.stream(files.positions()).filter(position -> !bounds.hasOnlyNulls(position) && (bounds.minimum(position) == null || bounds.maximum(position) == null)).count();
        }
        return count;
    }
}
