package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.SegmentColumns.Bounds;
import io.trino.plugin.deltaforge.log.SegmentColumns.Sizes;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.table.TableProperties.DEFAULT_STRING_PREFIX_LENGTH;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;

/**
 * Some of a snapshot's files, as columns that are read from the log when first used. Only the
 * {@link #livePositions} are files of the table. A batch holds the columns that it has used, so
 * keep only as many batches as needed. Instances are thread-safe.
 */
public final class FileBatch
{
    private final LogStorage storage;
    private final TableDefinition definition;
    private final Segment segment;
    private final SegmentColumns columns;
    private final Sizes sizes;
    private final BitSet live;
    private final Map<FieldPath, ColumnBounds> bounds = new ConcurrentHashMap<>();

    FileBatch(LogStorage storage, TableDefinition definition, Segment segment, BitSet excluded)
    {
        this.storage = storage;
        this.definition = definition;
        this.segment = segment;
        columns = new SegmentColumns(storage, segment);
        sizes = columns.sizes();
        live = (BitSet) sizes.adds().clone();
        live.andNot(excluded);
    }

    /**
     * The number of positions, live or not.
     */
    public int count()
    {
        return sizes.bytes().length;
    }

    public int liveCount()
    {
        return live.cardinality();
    }

    public boolean isLive(int position)
    {
        return live.get(position);
    }

    /**
     * A new array, in ascending order.
     */
    public int[] livePositions()
    {
        int[] positions = new int[liveCount()];
        int count = 0;
        for (int start = live.nextSetBit(0); start >= 0; ) {
            int end = live.nextClearBit(start);
            for (int position = start; position < end; position++) {
                positions[count++] = position;
            }
            start = live.nextSetBit(end);
        }
        return positions;
    }

    public long size(int position)
    {
        return sizes.bytes()[position];
    }

    /**
     * All rows of the data file, deleted ones included, or {@link ColumnBounds#UNKNOWN}.
     */
    public long recordCount(int position)
    {
        long count = columns.recordCounts().values()[position];
        return count < deletedRows(position) ? UNKNOWN : count;
    }

    /**
     * The rows that are not deleted, or {@link ColumnBounds#UNKNOWN}.
     */
    public long liveRows(int position)
    {
        long count = recordCount(position);
        return count == UNKNOWN ? UNKNOWN : count - deletedRows(position);
    }

    public long deletedRows(int position)
    {
        return sizes.deletedRows(position);
    }

    public Optional<String> clusteringProvider(int position)
    {
        return columns.providers().rows().get(position);
    }

    /**
     * The paths of live files and of their deletion vectors that are absolute, or lead out of the table's directory. No other path is kept in memory.
     */
    public Stream<String> foreignPaths()
    {
        return columns.foreignPaths().entries().stream().filter(entry -> live.get(entry.position())).map(ForeignPaths.Entry::path);
    }

    /**
     * Files of a batch that have equal tags share one map.
     */
    public Map<String, String> tags(int position)
    {
        return columns.tags().rows().get(position);
    }

    /**
     * The log's texts by physical name; see {@link PartitionValues}.
     */
    public Map<String, String> partitionValues(int position)
    {
        return definition.partitionColumns().isEmpty() ? Map.of() : columns.partitionValues().rows().get(position);
    }

    /**
     * For a partition column the bounds are its exact values.
     */
    public ColumnBounds bounds(FieldPath column)
    {
        loadBounds(List.of(column));
        return bounds.get(column);
    }

    /**
     * The file without its statistics, which is enough to read it or to remove it.
     */
    public AddFile file(int position)
    {
        FileIdentities identities = columns.identities();
        return new AddFile(
                identities.path(position).orElseThrow(() -> storage.damaged(segment.file(), "an add action has no path", null)),
                partitionValues(position),
                size(position),
                identities.modificationTime(position),
                false,
                Optional.empty(),
                tags(position),
                identities.deletionVector(position),
                identities.baseRowId(position),
                identities.defaultRowCommitVersion(position),
                clusteringProvider(position));
    }

    /**
     * Whole actions, as adding a file again needs them. Each call reads the batch's statistics from storage.
     */
    public List<AddFile> filesWithStatistics(int[] positions)
    {
        Map<Integer, AddFile> files = new HashMap<>();
        Arrays.stream(positions).forEach(position -> files.put(position, file(position)));
        readWithStatistics(List.of(), (page, first) -> {
            for (int row = 0; row < page.getPositionCount(); row++) {
                AddFile file = files.get(first + row);
                if (file != null) {
                    files.put(first + row, file.withStats(RepeatedValues.text(page.getBlock(0), row)));
                }
            }
        });
        return Arrays.stream(positions).mapToObj(files::get).toList();
    }

    /**
     * Gives each page with the position of its first row.
     */
    void readWithStatistics(List<FieldPath> fields, ObjIntConsumer<Page> consumer)
    {
        int[] next = {0};
        segment.readWithStatistics(storage, fields, page -> {
            consumer.accept(page, next[0]);
            next[0] += page.getPositionCount();
        });
        if (next[0] != count()) {
            throw storage.replacedWhileRead();
        }
    }

    /**
     * Decodes the bounds of several columns together, which is faster than one by one.
     */
    public void loadBounds(Collection<FieldPath> wanted)
    {
        List<FieldPath> dataColumns = new ArrayList<>();
        for (FieldPath column : wanted) {
            if (bounds.containsKey(column)) {
                continue;
            }
            if (definition.partitionColumns().contains(column.column())) {
                bounds.put(column, partitionBounds(column));
            }
            else {
                dataColumns.add(column);
            }
        }
        if (!dataColumns.isEmpty()) {
            // Files written before the property was raised still have bounds of the default length
            bounds.putAll(columns.bounds(dataColumns, Math.min(DEFAULT_STRING_PREFIX_LENGTH, definition.properties().stringPrefixLength())));
        }
    }

    /**
     * A removed file may have a value of an earlier type. In a live one that is an error.
     */
    private ColumnBounds partitionBounds(FieldPath column)
    {
        Bounds values = columns.partitionBounds(column.column());
        values.invalid().stream().filter(live::get).forEach(position -> file(position).partitionValue(column.column(), storage.table()));
        return values.values();
    }
}
