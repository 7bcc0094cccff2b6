package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.log.CheckpointColumns.ADD;
import static io.trino.plugin.deltaforge.log.CheckpointColumns.TYPED_STATISTICS;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * The rows of a checkpoint that we write for a table. Instances are thread-safe.
 */
final class CheckpointRows
{
    /**
     * The fields of an add that pass from the log to the checkpoint as they are.
     */
    static final List<FieldPath> COPIED_FIELDS = ((DeltaStruct) ADD.type()).fields().stream()
            .filter(field -> !field.name().equals("stats") && !field.name().equals("dataChange"))
            .map(FieldPath.of(ADD)::child)
            .toList();

    private static final List<ActionKind> KINDS = List.of(ActionKind.TRANSACTION, ActionKind.ADD, ActionKind.REMOVE, ActionKind.METADATA, ActionKind.PROTOCOL, ActionKind.DOMAIN);

    private final boolean jsonStatistics;
    private final Optional<StatisticsLayout> typedStatistics;
    private final List<DeltaField> typedPartitions;
    private final DeltaStruct columns;
    private final List<Type> types;

    CheckpointRows(TableDefinition table)
    {
        boolean typed = table.properties().checkpointStatsAsStruct();
        jsonStatistics = table.properties().checkpointStatsAsJson();
        typedStatistics = typed ? Optional.of(new StatisticsLayout(table.statisticsColumns())) : Optional.empty();
        typedPartitions = typed ? table.partitionColumns() : List.of();

        List<DeltaField> fields = new ArrayList<>(COPIED_FIELDS.stream().map(path -> path.fields().getLast()).toList());
        fields.add(CheckpointColumns.addField("dataChange").fields().getLast());
        if (jsonStatistics) {
            fields.add(CheckpointColumns.addField("stats").fields().getLast());
        }
        if (!typedPartitions.isEmpty()) {
            fields.add(DeltaField.of("partitionValues_parsed", new DeltaStruct(typedPartitions.stream().map(column -> DeltaField.of(column.physicalName(), column.type())).toList())));
        }
        typedStatistics.ifPresent(layout -> fields.add(DeltaField.of(TYPED_STATISTICS, layout.struct())));
        columns = new DeltaStruct(KINDS.stream().map(kind -> kind == ActionKind.ADD ? ADD.withType(new DeltaStruct(fields)) : CheckpointColumns.column(kind)).toList());
        types = columns.fields().stream().map(column -> storedType(column.type())).toList();
    }

    DeltaStruct columns()
    {
        return columns;
    }

    List<Type> types()
    {
        return types;
    }

    /**
     * @param actions of any kind but add
     */
    Page ofActions(List<Action> actions)
    {
        PageBuilder page = new PageBuilder(actions.size(), types);
        for (Action action : actions) {
            page.declarePosition();
            for (int channel = 0; channel < KINDS.size(); channel++) {
                if (KINDS.get(channel) == ActionKind.of(action)) {
                    CheckpointColumns.write(action, page.getBlockBuilder(channel));
                }
                else {
                    page.getBlockBuilder(channel).appendNull();
                }
            }
        }
        return page.build();
    }

    /**
     * @param files the {@link #COPIED_FIELDS}, then the statistics as JSON
     */
    Page ofFiles(Page files, List<Map<String, String>> partitionValues)
    {
        int count = files.getPositionCount();
        List<Block> fields = new ArrayList<>();
        for (int channel = 0; channel < COPIED_FIELDS.size(); channel++) {
            fields.add(files.getBlock(channel));
        }
        fields.add(RunLengthEncodedBlock.create(BOOLEAN, false, count));
        Block statistics = files.getBlock(COPIED_FIELDS.size());
        if (jsonStatistics) {
            fields.add(statistics);
        }
        if (!typedPartitions.isEmpty()) {
            fields.add(RowBlock.fromFieldBlocks(count, typedPartitions.stream().map(column -> parse(column, partitionValues)).toArray(Block[]::new)));
        }
        typedStatistics.ifPresent(layout -> fields.add(layout.toStruct(layout.parse(statistics))));

        Block[] blocks = new Block[KINDS.size()];
        Arrays.setAll(blocks, channel -> KINDS.get(channel) == ActionKind.ADD ? RowBlock.fromFieldBlocks(count, fields.toArray(Block[]::new)) : RunLengthEncodedBlock.create(types.get(channel), null, count));
        return new Page(count, blocks);
    }

    private static Block parse(DeltaField column, List<Map<String, String>> partitionValues)
    {
        Type type = storedType(column.type());
        BlockBuilder block = type.createBlockBuilder(null, partitionValues.size());
        partitionValues.forEach(values -> writeNativeValue(type, block, PartitionValues.parse(column, PartitionValues.text(column, values))));
        return block.build();
    }
}
