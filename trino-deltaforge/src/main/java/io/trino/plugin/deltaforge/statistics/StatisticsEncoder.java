package io.trino.plugin.deltaforge.statistics;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Bytes;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout.Channels;

import java.util.List;
import java.util.Set;

import static io.airlift.slice.SliceUtf8.offsetOfCodePoint;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.plugin.deltaforge.statistics.StatisticsLayout.RECORD_COUNT_CHANNEL;
import static java.lang.Math.max;

/**
 * Writes the {@code stats} text of an add action. Instances are thread-safe.
 */
public final class StatisticsEncoder
{
    // Keys often share a long prefix, as URLs do, and their bounds must still tell files apart
    private static final int KEY_PREFIX_LENGTH = 1024;
    private static final Slice GREATEST_ASCII = utf8Slice("\u007F");
    private static final Slice GREATEST_CHARACTER = utf8Slice(Character.toString(Character.MAX_CODE_POINT));

    private final List<FieldPath> columns;
    private final Set<FieldPath> keys;
    private final int stringPrefixLength;
    private final StatisticsLayout layout;

    /**
     * @param columns leaves of the schema
     * @param keys those of the columns that rows are ordered by
     */
    public StatisticsEncoder(List<FieldPath> columns, List<FieldPath> keys, int stringPrefixLength)
    {
        this.columns = ImmutableList.copyOf(columns);
        this.keys = ImmutableSet.copyOf(keys);
        this.stringPrefixLength = stringPrefixLength;
        layout = new StatisticsLayout(columns);
    }

    public String encode(FileStatistics statistics)
    {
        Object[] row = layout.newRow();
        row[RECORD_COUNT_CHANNEL] = statistics.rowCount();
        for (FieldPath column : columns) {
            ColumnStatistics values = statistics.columns().get(column);
            if (values == null) {
                continue;
            }
            Channels channels = layout.channels(column);
            row[channels.nullCount()] = values.nullCount();
            values.bounds().filter(_ -> column.type().hasBounds()).ifPresent(bounds -> {
                int length = keys.contains(column) ? max(KEY_PREFIX_LENGTH, stringPrefixLength) : stringPrefixLength;
                Object low = bounds.getLowBoundedValue();
                Object high = bounds.getHighBoundedValue();
                row[channels.minimum()] = portable(column.type(), low instanceof Slice text ? text.slice(0, cut(text, length)) : low);
                row[channels.maximum()] = portable(column.type(), high instanceof Slice text ? upperBound(text, length) : high);
            });
        }
        return layout.format(row);
    }

    private static Object portable(DeltaType type, Object value)
    {
        return JsonValues.isPortable(type, value) ? value : null;
    }

    /**
     * Readers trust a maximum, so a cut one ends in a character greater than the first that it drops.
     */
    private static Slice upperBound(Slice text, int length)
    {
        int end = cut(text, length);
        int step = GREATEST_CHARACTER.length();
        while (end + step <= text.length() && text.equals(end, step, GREATEST_CHARACTER, 0, step)) {
            end += step;
        }
        if (end == text.length()) {
            return text;
        }
        Slice last = text.getUnsignedByte(end) < 0x7F ? GREATEST_ASCII : GREATEST_CHARACTER;
        Slice bound = wrappedBuffer(Bytes.concat(text.getBytes(0, end), last.getBytes()));
        // Only bytes that are no valid UTF-8 exceed the greatest character
        return bound.compareTo(text) > 0 ? bound : text;
    }

    private static int cut(Slice text, int codePoints)
    {
        int offset = offsetOfCodePoint(text, codePoints);
        return offset < 0 ? text.length() : Math.min(offset, text.length());
    }
}
