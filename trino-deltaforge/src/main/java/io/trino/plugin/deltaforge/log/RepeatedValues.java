package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;

import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Columns whose values repeat a lot, such as tags. Rows with equal values share one object.
 */
final class RepeatedValues
{
    private static final int VALUE_BYTES = 200;

    private RepeatedValues() {}

    static Texts texts(LogStorage storage, Segment segment, FieldPath field)
    {
        return read(storage, segment, field, Texts::new, block -> position -> text(block, position));
    }

    static Maps maps(LogStorage storage, Segment segment, FieldPath field)
    {
        return read(storage, segment, field, Maps::new, block -> {
            ColumnarMap maps = ColumnarMap.toColumnarMap(block);
            return position -> {
                if (maps.getEntryCount(position) == 0) {
                    return ImmutableMap.of();
                }
                Map<String, String> map = new LinkedHashMap<>();
                for (int entry = maps.getOffset(position); entry < maps.getOffset(position + 1); entry++) {
                    map.put(text(maps.getKeysBlock(), entry).orElse(""), text(maps.getValuesBlock(), entry).orElse(null));
                }
                return map.containsValue(null) ? Collections.unmodifiableMap(map) : ImmutableMap.copyOf(map);
            };
        });
    }

    static Optional<String> text(Block block, int position)
    {
        return block.isNull(position) ? Optional.empty() : Optional.of(VARCHAR.getSlice(block, position).toStringUtf8());
    }

    private static <T, C> C read(LogStorage storage, Segment segment, FieldPath field, BiFunction<List<T>, Long, C> column, Function<Block, IntFunction<T>> decoder)
    {
        List<T> rows = new ArrayList<>();
        Map<T, T> distinct = new HashMap<>();
        segment.read(storage, List.of(field), page -> {
            IntFunction<T> values = decoder.apply(page.getBlock(0));
            for (int position = 0; position < page.getPositionCount(); position++) {
                rows.add(distinct.computeIfAbsent(values.apply(position), Function.identity()));
            }
        });
        long valueBytes = distinct.keySet().stream().mapToLong(value -> VALUE_BYTES + 3L * value.toString().length()).sum();
        return column.apply(List.copyOf(rows), (long) rows.size() * Integer.BYTES + valueBytes);
    }

    record Texts(List<Optional<String>> rows, long retainedBytes)
            implements Retained {}

    record Maps(List<Map<String, String>> rows, long retainedBytes)
            implements Retained {}
}
