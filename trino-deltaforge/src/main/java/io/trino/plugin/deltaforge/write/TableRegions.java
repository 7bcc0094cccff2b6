package io.trino.plugin.deltaforge.write;

import com.google.common.base.Suppliers;
import io.trino.plugin.deltaforge.clustering.KeyValues;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.DomainMatcher;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Finds how wide new rows are in their table. A day's load is already narrow in time, so its cuts belong to the other keys.
 * The worker reads the log itself, because bounds are data and a handle is shown to a user who may only insert.
 */
final class TableRegions
{
    private static final int SAMPLE_ROWS = 1024;
    // A few late rows, and the value that one load shares with the next, do not make a load wide
    private static final double TRIMMED = 0.05;

    private final List<FieldPath> keys;
    private final Supplier<Optional<Snapshot>> table;

    TableRegions(List<FieldPath> keys, Supplier<Optional<Snapshot>> table)
    {
        this.keys = keys;
        this.table = Suppliers.memoize(table::get);
    }

    /**
     * @param rows some or all of the new rows
     */
    Region find(Keys rows, long rowCount)
    {
        if (keys.size() < 2 || table.get().isEmpty()) {
            return Region.wholeTable();
        }
        Keys sample = rows.sample(SAMPLE_ROWS);
        List<DomainMatcher> matchers = IntStream.range(0, keys.size()).mapToObj(key -> new DomainMatcher(keys.get(key).type(), usualValues(sample, key))).toList();
        double[] rowsInRange = new double[keys.size()];
        Arrays.fill(rowsInRange, (double) rowCount);
        try (Stream<FileBatch> batches = table.get().orElseThrow().files(keys)) {
            batches.forEach(batch -> {
                for (int key = 0; key < rowsInRange.length; key++) {
                    for (int position : matchers.get(key).candidates(batch.bounds(keys.get(key)), batch.livePositions())) {
                        rowsInRange[key] += Math.max(0, batch.recordCount(position));
                    }
                }
            });
        }
        return Region.of(rowsInRange);
    }

    private static Domain usualValues(Keys sample, int key)
    {
        Type type = sample.types().get(key);
        Block block = sample.columns().getBlock(key);
        KeyValues values = sample.values(key);
        int[] ascending = Arrays.stream(values.sortedPositions())
                .filter(position -> !values.isNull(position) && !isFloatingPointNaN(type, readNativeValue(type, block, position)))
                .toArray();
        if (ascending.length == 0) {
            return Domain.all(type);
        }
        int trimmed = (int) (TRIMMED * ascending.length);
        Object low = readNativeValue(type, block, ascending[trimmed]);
        Object high = readNativeValue(type, block, ascending[ascending.length - 1 - trimmed]);
        return Domain.create(ValueSet.ofRanges(Range.range(type, low, true, high, true)), false);
    }
}
