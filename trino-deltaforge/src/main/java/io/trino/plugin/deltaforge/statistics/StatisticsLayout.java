package io.trino.plugin.deltaforge.statistics;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsNode.Branch;
import io.trino.plugin.deltaforge.statistics.StatisticsNode.Leaf;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.EXACT;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.MAY_HIDE_NAN;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.NO_NULLS;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.ONLY_NULLS;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static io.trino.plugin.deltaforge.statistics.JsonValues.JSON;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.typeHasNaN;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.math.RoundingMode.CEILING;
import static java.math.RoundingMode.FLOOR;

/**
 * The statistics of some columns as a page, with a row for each file and a channel for each of {@link #leaves}.
 * JSON and a checkpoint's {@code stats_parsed} both convert to and from such a page, which holds values as
 * they were recorded. Only {@link #bounds} makes them safe to rely on.
 */
public final class StatisticsLayout
{
    public static final int RECORD_COUNT_CHANNEL = 0;

    static final String RECORD_COUNT = "numRecords";
    static final String NULL_COUNT = "nullCount";
    static final String TIGHT_BOUNDS = "tightBounds";

    private final Branch root = new Branch();
    private final List<List<String>> leaves = new ArrayList<>();
    private final List<Type> types = new ArrayList<>();
    private final Map<FieldPath, Channels> channels = new HashMap<>();
    private final int tightChannel;

    public StatisticsLayout(Collection<FieldPath> columns)
    {
        addLeaf(RECORD_COUNT, List.of(), DeltaPrimitive.LONG, FLOOR);
        for (FieldPath column : columns) {
            // A struct has no statistics of its own, and a null leaf does not imply a null parent
            if (!(column.type() instanceof DeltaStruct)) {
                channels.computeIfAbsent(column, this::addColumn);
            }
        }
        tightChannel = channels.isEmpty() ? -1 : addLeaf(TIGHT_BOUNDS, List.of(), DeltaPrimitive.BOOLEAN, FLOOR);
    }

    public static OptionalLong recordCount(String statistics)
    {
        StatisticsLayout layout = new StatisticsLayout(List.of());
        Object[] row = layout.newRow();
        layout.parse(utf8Slice(statistics), row);
        return row[RECORD_COUNT_CHANNEL] instanceof Long count && count >= 0 ? OptionalLong.of(count) : OptionalLong.empty();
    }

    /**
     * The type of {@code stats_parsed}.
     */
    public DeltaStruct struct()
    {
        return root.type();
    }

    /**
     * The names that lead to each channel within {@link #struct}.
     */
    public List<List<String>> leaves()
    {
        return ImmutableList.copyOf(leaves);
    }

    public List<Type> types()
    {
        return ImmutableList.copyOf(types);
    }

    public Block toStruct(Page statistics)
    {
        return root.toBlock(statistics);
    }

    /**
     * Parses a block of JSON texts. Whatever is missing or malformed is null.
     */
    public Page parse(Block texts)
    {
        PageBuilder page = new PageBuilder(texts.getPositionCount(), types);
        Object[] row = newRow();
        for (int position = 0; position < texts.getPositionCount(); position++) {
            Arrays.fill(row, null);
            if (!texts.isNull(position)) {
                parse(VARCHAR.getSlice(texts, position), row);
            }
            page.declarePosition();
            for (int channel = 0; channel < row.length; channel++) {
                writeNativeValue(types.get(channel), page.getBlockBuilder(channel), row[channel]);
            }
        }
        return page.build();
    }

    public Optional<String> format(Page statistics, int position)
    {
        Object[] row = newRow();
        Arrays.setAll(row, channel -> readNativeValue(types.get(channel), statistics.getBlock(channel), position));
        return root.hasValue(row) ? Optional.of(format(row)) : Optional.empty();
    }

    /**
     * @param stringPrefixLength the length from which a writer may have cut a string
     * @param hasDeletedRows tells the files whose extremes may be gone
     */
    public ColumnBounds bounds(Page statistics, FieldPath column, int stringPrefixLength, IntPredicate hasDeletedRows)
    {
        Type type = storedType(column.type());
        Channels source = channels.getOrDefault(column, new Channels(-1, -1, -1));
        Widening widening = Widening.of(column, stringPrefixLength);
        BoundsBuilder bounds = new BoundsBuilder(column.type(), statistics.getPositionCount());
        int typeFlags = typeHasNaN(type) ? MAY_HIDE_NAN : 0;
        // A writer that copies the count from a Parquet footer takes empty collections and null elements for nulls
        boolean overcounted = column.type() instanceof DeltaArray || column.type() instanceof DeltaMap;
        for (int position = 0; position < statistics.getPositionCount(); position++) {
            Object minimum = value(statistics, source.minimum(), position);
            Object maximum = value(statistics, source.maximum(), position);
            Object low = minimum == null ? null : widening.minimum().apply(minimum);
            Object high = maximum == null ? null : widening.maximum().apply(maximum);

            long rows = count(statistics, RECORD_COUNT_CHANNEL, position);
            long nulls = count(statistics, source.nullCount(), position);
            if (rows != UNKNOWN && (nulls > rows || (nulls == rows && (overcounted || minimum != null || maximum != null)))) {
                nulls = UNKNOWN;
            }
            int flags = typeFlags | (nulls == 0 ? NO_NULLS : 0) | (nulls == rows && rows != UNKNOWN ? ONLY_NULLS : 0);
            if (widening.keepsValues() && low != null && low.equals(minimum) && high != null && high.equals(maximum) && isTight(statistics, position) && !hasDeletedRows.test(position)) {
                flags |= EXACT;
            }
            bounds.add(low, high, nulls, flags);
        }
        return bounds.build();
    }

    Object[] newRow()
    {
        return new Object[types.size()];
    }

    Channels channels(FieldPath column)
    {
        return channels.get(column);
    }

    String format(Object[] row)
    {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            root.write(json, row);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void parse(Slice text, Object[] row)
    {
        try (JsonParser parser = JSON.createParser(text.byteArray(), text.byteArrayOffset(), text.length())) {
            parser.nextToken();
            root.read(parser, row);
        }
        catch (IOException _) {
            // Statistics are optional, so damaged ones only cost speed
            Arrays.fill(row, null);
        }
    }

    private Object value(Page statistics, int channel, int position)
    {
        return channel < 0 ? null : readNativeValue(types.get(channel), statistics.getBlock(channel), position);
    }

    private static long count(Page statistics, int channel, int position)
    {
        return channel < 0 || statistics.getBlock(channel).isNull(position) ? UNKNOWN : Math.max(UNKNOWN, BIGINT.getLong(statistics.getBlock(channel), position));
    }

    private boolean isTight(Page statistics, int position)
    {
        Block tight = statistics.getBlock(tightChannel);
        return tight.isNull(position) || BOOLEAN.getBoolean(tight, position);
    }

    private Channels addColumn(FieldPath column)
    {
        List<String> names = column.physicalNames();
        boolean bounded = column.type().hasBounds();
        return new Channels(
                bounded ? addLeaf("minValues", names, column.type(), FLOOR) : -1,
                bounded ? addLeaf("maxValues", names, column.type(), CEILING) : -1,
                addLeaf(NULL_COUNT, names, DeltaPrimitive.LONG, FLOOR));
    }

    private int addLeaf(String section, List<String> names, DeltaType type, RoundingMode outward)
    {
        List<String> path = ImmutableList.<String>builder().add(section).addAll(names).build();
        int channel = leaves.size();
        root.put(path, new Leaf(channel, type, outward));
        leaves.add(path);
        types.add(storedType(type));
        return channel;
    }

    /**
     * A channel that does not exist is negative.
     */
    record Channels(int minimum, int maximum, int nullCount) {}
}
