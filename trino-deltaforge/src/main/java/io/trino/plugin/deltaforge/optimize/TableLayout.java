package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.KeyScale;
import io.trino.plugin.deltaforge.clustering.KeyValues;
import io.trino.plugin.deltaforge.clustering.Layout;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The live files of a table and their boxes on some keys, from the log alone. Files are numbered batch by batch, in the order of their positions.
 */
public record TableLayout(List<Files> batches, Layout layout)
{
    // Stands in for a count that the log lacks; it only weighs files against each other
    private static final long BYTES_PER_ROW = 50;

    /**
     * @param firstNumber the number that the layout has for the file at the first position
     */
    public record Files(FileBatch batch, int[] positions, int firstNumber) {}

    public static TableLayout load(Snapshot snapshot, List<FieldPath> keys)
    {
        ImmutableList.Builder<Files> builder = ImmutableList.builder();
        int count = 0;
        try (Stream<FileBatch> stream = snapshot.files(keys)) {
            for (FileBatch batch : stream.toList()) {
                int[] positions = batch.livePositions();
                builder.add(new Files(batch, positions, count));
                count += positions.length;
            }
        }
        List<Files> batches = builder.build();

        long[] sizes = new long[count];
        for (Files files : batches) {
            for (int i = 0; i < files.positions().length; i++) {
                sizes[files.firstNumber() + i] = files.batch().size(files.positions()[i]);
            }
        }
        return new TableLayout(batches, new Layout(keys.parallelStream().map(key -> scale(batches, sizes, key)).toList(), sizes));
    }

    public static long estimateLiveRows(FileBatch batch, int position)
    {
        long rows = batch.recordCount(position);
        return Math.max(0, (rows < 0 ? Math.ceilDiv(batch.size(position), BYTES_PER_ROW) : rows) - batch.deletedRows(position));
    }

    private static KeyScale scale(List<Files> batches, long[] sizes, FieldPath key)
    {
        long[] valueCounts = new long[sizes.length];
        for (Files files : batches) {
            ColumnBounds bounds = files.batch().bounds(key);
            for (int i = 0; i < files.positions().length; i++) {
                int position = files.positions()[i];
                long rows = files.batch().recordCount(position);
                long values = rows < 0 ? sizes[files.firstNumber() + i] / BYTES_PER_ROW : rows - Math.max(0, bounds.nullCount(position));
                valueCounts[files.firstNumber() + i] = bounds.hasOnlyNulls(position) ? 0 : Math.max(1, values);
            }
        }

        Type type = TrinoTypes.storedType(key.type());
        BlockBuilder bounds = type.createBlockBuilder(null, 2 * sizes.length);
        for (Function<ColumnBounds, Block> side : List.<Function<ColumnBounds, Block>>of(ColumnBounds::minimums, ColumnBounds::maximums)) {
            for (Files files : batches) {
                Block live = side.apply(files.batch().bounds(key)).getPositions(files.positions(), 0, files.positions().length);
                bounds.appendBlockRange(live, 0, live.getPositionCount());
            }
        }
        return new KeyScale(KeyValues.of(type, bounds.build()), valueCounts);
    }
}
