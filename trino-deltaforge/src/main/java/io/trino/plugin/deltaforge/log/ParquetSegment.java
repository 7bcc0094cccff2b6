package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ImmutableList;
import io.airlift.log.Logger;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.log.CheckpointColumns.addField;
import static io.trino.plugin.deltaforge.log.CheckpointColumns.typedStatistics;
import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.RECORD_COUNT_CHANNEL;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The row groups that start in a range of a checkpoint or a sidecar.
 *
 * @param schema the table's data columns when the checkpoint was written, which give the types of its statistics
 */
record ParquetSegment(LogFile file, long start, Optional<DeltaStruct> schema)
        implements Segment
{
    private static final Logger log = Logger.get(ParquetSegment.class);
    private static final long RANGE_BYTES = 8 * 1024 * 1024;

    static Stream<Segment> split(LogFile file, Optional<DeltaStruct> schema)
    {
        return LongStream.iterate(0, start -> start == 0 || start < file.length(), start -> start + RANGE_BYTES).mapToObj(start -> new ParquetSegment(file, start, schema));
    }

    @Override
    public Object identity()
    {
        return List.of(file, start);
    }

    @Override
    public void read(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer)
    {
        readLazily(storage, fields, page -> consumer.accept(page.getPage()));
    }

    @Override
    public void readWithStatistics(LogStorage storage, List<FieldPath> fields, Consumer<Page> consumer)
    {
        StatisticsLayout layout = new StatisticsLayout(schema.map(DeltaStruct::leaves).orElse(List.of()));
        List<FieldPath> all = ImmutableList.<FieldPath>builder().addAll(fields).add(addField("stats")).addAll(typedStatistics(layout)).build();
        int[] fieldChannels = IntStream.range(0, fields.size()).toArray();
        int[] typedChannels = IntStream.range(fields.size() + 1, all.size()).toArray();
        readLazily(storage, all, page -> {
            Block texts = page.getBlock(fields.size());
            if (texts.hasNull()) {
                Block recordCounts = page.getBlock(typedChannels[RECORD_COUNT_CHANNEL]);
                Block stored = texts;
                if (IntStream.range(0, page.getPositionCount()).anyMatch(position -> stored.isNull(position) && !recordCounts.isNull(position))) {
                    texts = fillIn(stored, layout, page.getColumns(typedChannels));
                }
            }
            consumer.accept(page.getColumns(fieldChannels).appendColumn(texts));
        });
    }

    @Override
    public Optional<Page> readTypedStatistics(LogStorage storage, List<FieldPath> columns, StatisticsLayout layout)
    {
        boolean sameTypes = columns.stream().allMatch(column -> schema
                .flatMap(struct -> struct.resolvePhysical(column.physicalNames()))
                .filter(stored -> stored.type().equals(column.type()))
                .isPresent());
        if (!sameTypes) {
            return Optional.empty();
        }
        try {
            List<Page> pages = new ArrayList<>();
            read(storage, typedStatistics(layout), pages::add);
            return Optional.of(Pages.concat(layout.types(), pages));
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(DELTAFORGE_FILESYSTEM_ERROR.toErrorCode())) {
                throw e;
            }
            log.warn("Cannot use the typed statistics in %s: %s", file.location(), e.getMessage());
            return Optional.empty();
        }
    }

    private void readLazily(LogStorage storage, List<FieldPath> fields, Consumer<SourcePage> consumer)
    {
        storage.readPages(file, ReadRequest.of(fields, ColumnMappingMode.NONE).withRange(start, RANGE_BYTES), consumer);
    }

    private static Block fillIn(Block texts, StatisticsLayout layout, Page typed)
    {
        BlockBuilder filled = VARCHAR.createBlockBuilder(null, texts.getPositionCount());
        for (int position = 0; position < texts.getPositionCount(); position++) {
            writeNativeValue(VARCHAR, filled, texts.isNull(position) ? layout.format(typed, position).map(Slices::utf8Slice).orElse(null) : VARCHAR.getSlice(texts, position));
        }
        return filled.build();
    }
}
