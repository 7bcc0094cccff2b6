package io.trino.plugin.deltaforge.log;

import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.log.LogCache.Key;
import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

import static io.trino.plugin.deltaforge.log.CheckpointColumns.ADD;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The adds of a commit or of a JSON checkpoint. Their statistics can be large, so those are never kept.
 */
record JsonSegment(LogFile file)
        implements Segment
{
    @Override
    public Object identity()
    {
        return file;
    }

    @Override
    public void read(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer)
    {
        Block adds = actions(storage).adds();
        consumer.accept(new Page(adds.getPositionCount(), fields.stream().map(field -> field.extract(adds)).toArray(Block[]::new)));
    }

    @Override
    public void readWithStatistics(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer)
    {
        read(storage, fields, rows -> {
            PageBuilder texts = new PageBuilder(List.of(VARCHAR));
            int[] emitted = {0};
            Runnable flush = () -> {
                consumer.accept(rows.getRegion(emitted[0], texts.getPositionCount()).appendColumn(texts.build().getBlock(0)));
                emitted[0] += texts.getPositionCount();
                texts.reset();
            };
            storage.readActions(file, EnumSet.of(ActionKind.ADD), add -> {
                texts.declarePosition();
                writeNativeValue(VARCHAR, texts.getBlockBuilder(0), ((AddFile) add).stats().map(Slices::utf8Slice).orElse(null));
                if (texts.isFull()) {
                    flush.run();
                }
            });
            flush.run();
        });
    }

    @Override
    public Optional<Page> readTypedStatistics(LogStorage storage, List<FieldPath> columns, StatisticsLayout layout)
    {
        return Optional.empty();
    }

    FileActions actions(LogStorage storage)
    {
        return storage.cache().get(new Key<>(FileActions.class, file), () -> {
            BlockBuilder adds = storedType(ADD.type()).createBlockBuilder(null, 1);
            List<FileKey> keys = new ArrayList<>();
            BitSet isAdd = new BitSet();
            storage.readActions(file, EnumSet.of(ActionKind.ADD, ActionKind.REMOVE), action -> {
                if (action instanceof AddFile add) {
                    isAdd.set(keys.size());
                    CheckpointColumns.write(add.withStats(Optional.empty()), adds);
                }
                keys.add(FileKey.of(action));
            });
            return new FileActions(this, adds.build(), keys, isAdd);
        });
    }

    /**
     * @param keys of the adds and removes, in the order of their lines
     * @param isAdd which of the keys have a row in {@code adds}
     */
    record FileActions(JsonSegment segment, Block adds, List<FileKey> keys, BitSet isAdd)
            implements Retained
    {
        /**
         * Returns the adds that a later action supersedes, and enters the keys of this commit among those of later ones.
         */
        BitSet supersede(LaterActions later)
        {
            BitSet superseded = new BitSet();
            int position = adds.getPositionCount();
            for (int line = keys.size() - 1; line >= 0; line--) {
                FileKey key = keys.get(line);
                if (isAdd.get(line)) {
                    position--;
                    superseded.set(position, later.supersede(key));
                    later.enterAdd(key);
                }
                else {
                    later.enterRemove(key);
                }
            }
            return superseded;
        }

        @Override
        public long retainedBytes()
        {
            return adds.getRetainedSizeInBytes() + keys.stream().mapToLong(key -> 70 + key.path().length() + key.deletionVector().length()).sum();
        }
    }
}
