package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.LogCache.Key;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.RepeatedValues.Maps;
import io.trino.plugin.deltaforge.log.RepeatedValues.Texts;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Suppliers.memoize;
import static com.google.common.collect.Lists.transform;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.plugin.deltaforge.log.CheckpointColumns.addField;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.RECORD_COUNT_CHANNEL;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The decoded columns of a segment. Each is loaded when first used, shared through the cache, and held
 * here for as long as this caller needs it.
 */
final class SegmentColumns
{
    private final LogStorage storage;
    private final Segment segment;
    private final Supplier<Sizes> sizes;
    private final Supplier<RecordCounts> recordCounts;
    private final Supplier<FileIdentities> identities;
    private final Supplier<Texts> providers;
    private final Supplier<Maps> tags;
    private final Supplier<Maps> partitionValues;

    SegmentColumns(LogStorage storage, Segment segment)
    {
        this.storage = storage;
        this.segment = segment;
        sizes = memoize(() -> cached(Sizes.class, "", this::readSizes));
        recordCounts = memoize(() -> cached(RecordCounts.class, "", () -> RecordCounts.of(readStatistics(List.of(), new StatisticsLayout(List.of())))));
        identities = memoize(() -> cached(FileIdentities.class, "", this::readIdentities));
        providers = memoize(() -> cached(Texts.class, "", () -> RepeatedValues.texts(storage, segment, addField("clusteringProvider"))));
        tags = memoize(() -> maps("tags"));
        partitionValues = memoize(() -> maps("partitionValues"));
    }

    Sizes sizes()
    {
        return sizes.get();
    }

    RecordCounts recordCounts()
    {
        return recordCounts.get();
    }

    FileIdentities identities()
    {
        return identities.get();
    }

    Texts providers()
    {
        return providers.get();
    }

    Maps tags()
    {
        return tags.get();
    }

    Maps partitionValues()
    {
        return partitionValues.get();
    }

    /**
     * Lets a new commit find the files that it names without comparing paths.
     */
    PathHashes pathHashes()
    {
        return cached(PathHashes.class, "", () -> {
            IntArrayList hashes = new IntArrayList();
            segment.read(storage, List.of(addField("path")), page -> {
                Block paths = page.getBlock(0);
                for (int position = 0; position < paths.getPositionCount(); position++) {
                    hashes.add(paths.isNull(position) ? 0 : LogPaths.canonical(VARCHAR.getSlice(paths, position).toStringUtf8()).hashCode());
                }
            });
            return new PathHashes(hashes.toIntArray());
        });
    }

    ForeignPaths foreignPaths()
    {
        return cached(ForeignPaths.class, "", () -> ForeignPaths.read(storage, segment));
    }

    Bounds partitionBounds(DeltaField column)
    {
        return cached(Bounds.class, column, () -> {
            BitSet invalid = new BitSet();
            List<String> texts = transform(partitionValues().rows(), values -> PartitionValues.text(column, values));
            return new Bounds(PartitionValues.bounds(column, texts, invalid::set), invalid);
        });
    }

    /**
     * Decodes all columns that are not cached in one pass over the statistics.
     */
    Map<FieldPath, ColumnBounds> bounds(List<FieldPath> columns, int stringPrefixLength)
    {
        Map<FieldPath, ColumnBounds> bounds = new HashMap<>();
        if (collectCached(columns, stringPrefixLength, bounds).isEmpty()) {
            return bounds;
        }
        return storage.cache().exclusively(key(Bounds.class, ""), () -> {
            List<FieldPath> missing = collectCached(columns, stringPrefixLength, bounds);
            if (missing.isEmpty()) {
                return bounds;
            }
            StatisticsLayout layout = new StatisticsLayout(missing);
            Page statistics = readStatistics(missing, layout);
            storage.cache().put(key(RecordCounts.class, ""), RecordCounts.of(statistics));
            Sizes files = sizes();
            List<ColumnBounds> decoded = storage.workers().map(missing, column -> layout.bounds(statistics, column, stringPrefixLength, position -> files.deletedRows(position) > 0)).toList();
            for (int index = 0; index < missing.size(); index++) {
                storage.cache().put(boundsKey(missing.get(index), stringPrefixLength), new Bounds(decoded.get(index), new BitSet()));
                bounds.put(missing.get(index), decoded.get(index));
            }
            return bounds;
        });
    }

    private List<FieldPath> collectCached(List<FieldPath> columns, int stringPrefixLength, Map<FieldPath, ColumnBounds> found)
    {
        columns.forEach(column -> storage.cache().find(boundsKey(column, stringPrefixLength)).ifPresent(bounds -> found.put(column, bounds.values())));
        return columns.stream().filter(column -> !found.containsKey(column)).toList();
    }

    private Page readStatistics(List<FieldPath> columns, StatisticsLayout layout)
    {
        Optional<Page> typed = segment.readTypedStatistics(storage, columns, layout);
        // Whether a checkpoint has typed statistics shows only in its rows
        if (typed.isPresent() && sizes().adds().stream().noneMatch(typed.get().getBlock(RECORD_COUNT_CHANNEL)::isNull)) {
            return typed.get();
        }
        List<Page> pages = new ArrayList<>();
        Workers.Pipeline<Page> parsing = storage.workers().pipeline(pages::add);
        segment.readWithStatistics(storage, List.of(), page -> parsing.submit(() -> layout.parse(page.getBlock(0))));
        parsing.finish();
        Page statistics = Pages.concat(layout.types(), pages);
        if (statistics.getPositionCount() != sizes().bytes().length) {
            throw storage.replacedWhileRead();
        }
        return statistics;
    }

    private Sizes readSizes()
    {
        Page page = read(List.of(addField("size"), addField("deletionVector", "cardinality"), addField("dataChange")));
        BitSet adds = new BitSet(page.getPositionCount());
        for (int position = 0; position < page.getPositionCount(); position++) {
            // Either field shows an add, so that one without a size is not passed over. The path would cost far more to read.
            adds.set(position, !page.getBlock(0).isNull(position) || !page.getBlock(2).isNull(position));
        }
        Sizes files = new Sizes(adds, toLongs(page.getBlock(0), UNKNOWN), Nulls.hasOnlyNulls(page.getBlock(1)) ? new long[0] : toLongs(page.getBlock(1), 0));
        if (!adds.stream().allMatch(position -> Limits.isFileSize(files.bytes()[position]) && files.deletedRows(position) >= 0)) {
            throw storage.damaged(segment.file(), "an add action has no valid size or count of deleted rows", null);
        }
        return files;
    }

    private FileIdentities readIdentities()
    {
        FileIdentities files = new FileIdentities(read(FileIdentities.FIELDS));
        if (!files.hasWholeVectors()) {
            throw storage.damaged(segment.file(), "a field of a deletion vector is missing or negative", null);
        }
        return files;
    }

    private Page read(List<FieldPath> fields)
    {
        List<Page> pages = new ArrayList<>();
        segment.read(storage, fields, pages::add);
        return Nulls.compact(Pages.concat(transform(fields, field -> storedType(field.type())), pages));
    }

    private Maps maps(String field)
    {
        return cached(Maps.class, field, () -> RepeatedValues.maps(storage, segment, addField(field)));
    }

    private <T extends Retained> T cached(Class<T> type, Object detail, Supplier<T> loader)
    {
        return storage.cache().get(key(type, detail), loader);
    }

    private Key<Bounds> boundsKey(FieldPath column, int stringPrefixLength)
    {
        return key(Bounds.class, List.of(column, stringPrefixLength));
    }

    private <T extends Retained> Key<T> key(Class<T> type, Object detail)
    {
        return new Key<>(type, segment.identity(), detail);
    }

    private static long[] toLongs(Block block, long missing)
    {
        long[] values = new long[block.getPositionCount()];
        Arrays.setAll(values, position -> block.isNull(position) ? missing : BIGINT.getLong(block, position));
        return values;
    }

    /**
     * @param adds the rows that hold an add action
     * @param cardinalities empty if no file has a deletion vector
     */
    record Sizes(BitSet adds, long[] bytes, long[] cardinalities)
            implements Retained
    {
        long deletedRows(int position)
        {
            return cardinalities.length == 0 ? 0 : cardinalities[position];
        }

        @Override
        public long retainedBytes()
        {
            return adds.size() / Byte.SIZE + sizeOf(bytes) + sizeOf(cardinalities);
        }
    }

    record RecordCounts(long[] values)
            implements Retained
    {
        static RecordCounts of(Page statistics)
        {
            return new RecordCounts(toLongs(statistics.getBlock(RECORD_COUNT_CHANNEL), UNKNOWN));
        }

        @Override
        public long retainedBytes()
        {
            return sizeOf(values);
        }
    }

    record PathHashes(int[] values)
            implements Retained
    {
        @Override
        public long retainedBytes()
        {
            return sizeOf(values);
        }
    }

    /**
     * @param invalid the files whose partition value does not fit the column's type
     */
    record Bounds(ColumnBounds values, BitSet invalid)
            implements Retained
    {
        @Override
        public long retainedBytes()
        {
            return values.retainedBytes();
        }
    }
}
