package io.trino.plugin.deltaforge.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.IntegerType;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Actions as the struct columns of a checkpoint. They have the same field names as in JSON, and convert by way of it.
 */
final class CheckpointColumns
{
    static final String TYPED_STATISTICS = "stats_parsed";

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final DeltaType MAP = new DeltaMap(STRING, STRING, true);
    private static final DeltaType LIST = new DeltaArray(STRING, true);
    private static final DeltaField DELETION_VECTOR = struct(
            "deletionVector",
            field("storageType", STRING),
            field("pathOrInlineDv", STRING),
            field("offset", INTEGER),
            field("sizeInBytes", INTEGER),
            field("cardinality", LONG));

    static final DeltaField ADD = struct(
            "add",
            field("path", STRING),
            field("partitionValues", MAP),
            field("size", LONG),
            field("modificationTime", LONG),
            field("dataChange", BOOLEAN),
            field("tags", MAP),
            DELETION_VECTOR,
            field("baseRowId", LONG),
            field("defaultRowCommitVersion", LONG),
            field("clusteringProvider", STRING),
            field("stats", STRING));

    private static final Map<ActionKind, DeltaField> COLUMNS = ImmutableMap.of(
            ActionKind.ADD, ADD,
            ActionKind.REMOVE, struct(
                    "remove",
                    field("path", STRING),
                    field("deletionTimestamp", LONG),
                    field("dataChange", BOOLEAN),
                    field("extendedFileMetadata", BOOLEAN),
                    field("partitionValues", MAP),
                    field("size", LONG),
                    DELETION_VECTOR,
                    field("baseRowId", LONG),
                    field("defaultRowCommitVersion", LONG)),
            ActionKind.METADATA, struct(
                    "metaData",
                    field("id", STRING),
                    field("name", STRING),
                    field("description", STRING),
                    struct("format", field("provider", STRING), field("options", MAP)),
                    field("schemaString", STRING),
                    field("partitionColumns", LIST),
                    field("configuration", MAP),
                    field("createdTime", LONG)),
            ActionKind.PROTOCOL, struct("protocol", field("minReaderVersion", INTEGER), field("minWriterVersion", INTEGER), field("readerFeatures", LIST), field("writerFeatures", LIST)),
            ActionKind.TRANSACTION, struct("txn", field("appId", STRING), field("version", LONG), field("lastUpdated", LONG)),
            ActionKind.DOMAIN, struct("domainMetadata", field("domain", STRING), field("configuration", STRING), field("removed", BOOLEAN)),
            ActionKind.SIDECAR, struct("sidecar", field("path", STRING), field("sizeInBytes", LONG), field("modificationTime", LONG)));

    private CheckpointColumns() {}

    static DeltaField column(ActionKind kind)
    {
        return COLUMNS.get(kind);
    }

    static FieldPath addField(String... names)
    {
        return resolve(ADD, List.of(names));
    }

    /**
     * The fields of a checkpoint that hold the channels of the layout.
     */
    static List<FieldPath> typedStatistics(StatisticsLayout layout)
    {
        DeltaField statistics = field(TYPED_STATISTICS, layout.struct());
        DeltaField add = struct(ADD.name(), statistics);
        return layout.leaves().stream()
                .map(names -> resolve(statistics, names))
                .map(path -> new FieldPath(ImmutableList.<DeltaField>builder().add(add).addAll(path.fields()).build()))
                .toList();
    }

    /**
     * Two channels for each kind: its first field, which the protocol requires, and the whole action.
     * Nearly all rows are adds, so the first spares decoding the second for most pages.
     */
    static ReadRequest request(List<ActionKind> kinds)
    {
        List<FieldPath> fields = kinds.stream()
                .map(kind -> FieldPath.of(column(kind)))
                .flatMap(action -> Stream.of(action.child(((DeltaStruct) action.type()).fields().getFirst()), action))
                .toList();
        return ReadRequest.of(fields, ColumnMappingMode.NONE);
    }

    static void toActions(List<ActionKind> kinds, SourcePage page, Consumer<Action> consumer)
            throws JsonProcessingException
    {
        for (int index = 0; index < kinds.size(); index++) {
            if (Nulls.hasOnlyNulls(page.getBlock(2 * index))) {
                continue;
            }
            ActionKind kind = kinds.get(index);
            Block block = page.getBlock(2 * index + 1);
            for (int position = 0; position < block.getPositionCount(); position++) {
                if (!block.isNull(position)) {
                    consumer.accept(ActionJson.fromTree(kind, toJson(column(kind).type(), block, position)));
                }
            }
        }
    }

    static void write(Action action, BlockBuilder builder)
    {
        write(column(ActionKind.of(action)).type(), ActionJson.toTree(action), builder);
    }

    private static JsonNode toJson(DeltaType type, Block block, int blockPosition)
    {
        if (block.isNull(blockPosition)) {
            return NODES.nullNode();
        }
        ValueBlock values = block.getUnderlyingValueBlock();
        int position = block.getUnderlyingValuePosition(blockPosition);
        return switch (type) {
            case DeltaStruct struct -> {
                List<DeltaField> fields = struct.fields();
                SqlRow row = ((RowBlock) values).getRow(position);
                ObjectNode node = NODES.objectNode();
                for (int index = 0; index < fields.size(); index++) {
                    node.set(fields.get(index).name(), toJson(fields.get(index).type(), row.getRawFieldBlock(index), row.getRawIndex()));
                }
                yield node;
            }
            case DeltaMap _ -> {
                SqlMap map = ((MapBlock) values).getMap(position);
                ObjectNode node = NODES.objectNode();
                for (int entry = map.getRawOffset(); entry < map.getRawOffset() + map.getSize(); entry++) {
                    node.set(toJson(STRING, map.getRawKeyBlock(), entry).asText(), toJson(STRING, map.getRawValueBlock(), entry));
                }
                yield node;
            }
            case DeltaArray _ -> {
                Block elements = ((ArrayBlock) values).getArray(position);
                ArrayNode node = NODES.arrayNode();
                for (int element = 0; element < elements.getPositionCount(); element++) {
                    node.add(toJson(STRING, elements, element));
                }
                yield node;
            }
            case BOOLEAN -> NODES.booleanNode(BooleanType.BOOLEAN.getBoolean(values, position));
            case INTEGER -> NODES.numberNode(IntegerType.INTEGER.getInt(values, position));
            case LONG -> NODES.numberNode(BigintType.BIGINT.getLong(values, position));
            default -> NODES.textNode(VARCHAR.getSlice(values, position).toStringUtf8());
        };
    }

    private static void write(DeltaType type, JsonNode node, BlockBuilder builder)
    {
        if (node.isNull() || node.isMissingNode()) {
            builder.appendNull();
            return;
        }
        switch (type) {
            case DeltaStruct struct -> ((RowBlockBuilder) builder).buildEntry(builders -> {
                List<DeltaField> fields = struct.fields();
                for (int index = 0; index < fields.size(); index++) {
                    write(fields.get(index).type(), node.path(fields.get(index).name()), builders.get(index));
                }
            });
            case DeltaMap _ -> ((MapBlockBuilder) builder).buildEntry((keys, values) -> node.forEachEntry((key, value) -> {
                VARCHAR.writeString(keys, key);
                write(STRING, value, values);
            }));
            case DeltaArray _ -> ((ArrayBlockBuilder) builder).buildEntry(elements -> node.forEach(element -> write(STRING, element, elements)));
            case BOOLEAN -> BooleanType.BOOLEAN.writeBoolean(builder, node.booleanValue());
            case INTEGER -> IntegerType.INTEGER.writeInt(builder, node.intValue());
            case LONG -> BigintType.BIGINT.writeLong(builder, node.longValue());
            default -> VARCHAR.writeString(builder, node.asText());
        }
    }

    private static FieldPath resolve(DeltaField root, List<String> names)
    {
        FieldPath path = FieldPath.of(root);
        for (String name : names) {
            path = path.child(((DeltaStruct) path.type()).field(name).orElseThrow());
        }
        return path;
    }

    private static DeltaField struct(String name, DeltaField... fields)
    {
        return field(name, new DeltaStruct(List.of(fields)));
    }

    private static DeltaField field(String name, DeltaType type)
    {
        return DeltaField.of(name, type);
    }
}
