package io.trino.plugin.deltaforge.statistics;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;

import java.io.IOException;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The tree of names in a file's statistics. Each leaf has a channel, which is its index in a row of native values.
 */
sealed interface StatisticsNode
{
    DeltaType type();

    void read(JsonParser parser, Object[] row)
            throws IOException;

    void write(JsonGenerator json, Object[] row)
            throws IOException;

    boolean hasValue(Object[] row);

    Block toBlock(Page leaves);

    record Leaf(int channel, DeltaType type, RoundingMode outward)
            implements StatisticsNode
    {
        @Override
        public void read(JsonParser parser, Object[] row)
                throws IOException
        {
            row[channel] = JsonValues.read(parser, type, outward);
        }

        @Override
        public void write(JsonGenerator json, Object[] row)
                throws IOException
        {
            JsonValues.write(json, type, row[channel]);
        }

        @Override
        public boolean hasValue(Object[] row)
        {
            return row[channel] != null;
        }

        @Override
        public Block toBlock(Page leaves)
        {
            return leaves.getBlock(channel);
        }
    }

    final class Branch
            implements StatisticsNode
    {
        private final Map<String, StatisticsNode> children = new LinkedHashMap<>();

        void put(List<String> names, Leaf leaf)
        {
            if (names.size() == 1) {
                children.put(names.getFirst(), leaf);
                return;
            }
            ((Branch) children.computeIfAbsent(names.getFirst(), _ -> new Branch())).put(names.subList(1, names.size()), leaf);
        }

        @Override
        public DeltaStruct type()
        {
            return new DeltaStruct(children.entrySet().stream().map(child -> DeltaField.of(child.getKey(), child.getValue().type())).toList());
        }

        @Override
        public void read(JsonParser parser, Object[] row)
                throws IOException
        {
            if (parser.currentToken() != JsonToken.START_OBJECT) {
                parser.skipChildren();
                return;
            }
            boolean root = parser.getParsingContext().getParent().inRoot();
            int missing = children.size();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                StatisticsNode child = children.get(name);
                if (child == null) {
                    parser.skipChildren();
                    continue;
                }
                child.read(parser, row);
                missing--;
                // A record count comes first, so counting rows reads only a few bytes for each file
                if (root && missing == 0) {
                    return;
                }
            }
        }

        @Override
        public void write(JsonGenerator json, Object[] row)
                throws IOException
        {
            json.writeStartObject();
            for (Map.Entry<String, StatisticsNode> child : children.entrySet()) {
                if (child.getValue().hasValue(row)) {
                    json.writeFieldName(child.getKey());
                    child.getValue().write(json, row);
                }
            }
            json.writeEndObject();
        }

        @Override
        public boolean hasValue(Object[] row)
        {
            return children.values().stream().anyMatch(child -> child.hasValue(row));
        }

        @Override
        public Block toBlock(Page leaves)
        {
            return RowBlock.fromFieldBlocks(leaves.getPositionCount(), children.values().stream().map(child -> child.toBlock(leaves)).toArray(Block[]::new));
        }
    }
}
