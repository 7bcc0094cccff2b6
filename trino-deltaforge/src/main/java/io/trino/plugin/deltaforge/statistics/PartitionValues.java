package io.trino.plugin.deltaforge.statistics;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;

import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_INVALID_LOG;
import static io.trino.plugin.deltaforge.schema.Micros.toDateTime;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.EXACT;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.NO_NULLS;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.ONLY_NULLS;
import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;
import static io.trino.plugin.deltaforge.statistics.ValueText.parseTimestamp;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Locale.ROOT;

/**
 * The log's text for partition values. Null stands for SQL's null, as text and as a value.
 */
public final class PartitionValues
{
    private static final DateTimeFormatter ZONED = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", ROOT);
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", ROOT);

    private PartitionValues() {}

    /**
     * The column's text among a file's partition values.
     */
    public static String text(DeltaField column, Map<String, String> partitionValues)
    {
        if (partitionValues.containsKey(column.physicalName())) {
            return partitionValues.get(column.physicalName());
        }
        String name = DeltaStruct.fold(column.physicalName());
        return partitionValues.keySet().stream().filter(key -> DeltaStruct.fold(key).equals(name)).findFirst().map(partitionValues::get).orElse(null);
    }

    /**
     * Returns a native value of the column's stored type. A timestamp that names no offset is read as UTC.
     */
    public static Object parse(DeltaField column, String text)
    {
        if (text == null || text.isEmpty()) {
            return null;
        }
        try {
            return parse(column.type(), text);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(DELTAFORGE_INVALID_LOG, "The log gives partition column %s the value '%s', which is not a valid %s".formatted(column.name(), text, storedType(column.type())), e);
        }
    }

    /**
     * The values of one file. They are equal for all files of a partition, however the log spells them.
     */
    public static List<Optional<?>> parseAll(List<DeltaField> columns, Map<String, String> partitionValues)
    {
        return columns.stream().<Optional<?>>map(column -> Optional.ofNullable(parse(column, text(column, partitionValues)))).toList();
    }

    /**
     * Refuses a value that would read back as another.
     */
    public static String format(DeltaType type, Block block, int position)
    {
        Object value = readNativeValue(storedType(type), block, position);
        if (value == null) {
            return null;
        }
        return switch (type) {
            case DeltaDecimal decimal -> ValueText.formatDecimal(value, decimal);
            case DeltaPrimitive.BOOLEAN, DeltaPrimitive.BYTE, DeltaPrimitive.SHORT, DeltaPrimitive.INTEGER, DeltaPrimitive.LONG, DeltaPrimitive.DOUBLE -> value.toString();
            case DeltaPrimitive.FLOAT -> Float.toString(Float.intBitsToFloat((int) (long) value));
            case DeltaPrimitive.STRING, DeltaPrimitive.BINARY -> formatText((Slice) value);
            case DeltaPrimitive.DATE -> LocalDate.ofEpochDay((long) value).toString();
            case DeltaPrimitive.TIMESTAMP -> ZONED.format(toDateTime(LongOrder.ZONED_TIMESTAMP.key(value)));
            case DeltaPrimitive.TIMESTAMP_NTZ -> LOCAL.format(toDateTime((long) value));
            default -> throw new TrinoException(NOT_SUPPORTED, "A partition column cannot have type " + storedType(type));
        };
    }

    /**
     * Exact bounds from one text for each file. A text that cannot be parsed is reported and gets unknown bounds.
     */
    public static ColumnBounds bounds(DeltaField column, List<String> texts, IntConsumer invalidPositions)
    {
        BoundsBuilder bounds = new BoundsBuilder(column.type(), texts.size());
        Map<String, Object> parsed = new HashMap<>();
        for (int position = 0; position < texts.size(); position++) {
            try {
                Object value = parsed.computeIfAbsent(texts.get(position), text -> parse(column, text));
                bounds.add(value, value, value == null ? UNKNOWN : 0, value == null ? ONLY_NULLS : NO_NULLS | EXACT);
            }
            catch (TrinoException _) {
                invalidPositions.accept(position);
                bounds.add(null, null, UNKNOWN, 0);
            }
        }
        return bounds.build();
    }

    private static Object parse(DeltaType type, String text)
    {
        return switch (type) {
            case DeltaDecimal decimal -> ValueText.parseDecimal(text, decimal, RoundingMode.HALF_UP);
            case DeltaPrimitive.BOOLEAN -> {
                checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "not a boolean");
                yield Boolean.parseBoolean(text);
            }
            case DeltaPrimitive.BYTE -> (long) ValueText.parseNumber(text).byteValueExact();
            case DeltaPrimitive.SHORT -> (long) ValueText.parseNumber(text).shortValueExact();
            case DeltaPrimitive.INTEGER -> (long) ValueText.parseNumber(text).intValueExact();
            case DeltaPrimitive.LONG -> ValueText.parseNumber(text).longValueExact();
            case DeltaPrimitive.FLOAT -> (long) Float.floatToIntBits(Float.parseFloat(javaSpelling(text)));
            case DeltaPrimitive.DOUBLE -> Double.parseDouble(javaSpelling(text));
            case DeltaPrimitive.STRING, DeltaPrimitive.BINARY -> utf8Slice(text);
            case DeltaPrimitive.DATE -> ValueText.parseDate(text);
            case DeltaPrimitive.TIMESTAMP -> LongOrder.ZONED_TIMESTAMP.value(parseTimestamp(text).utcMicros());
            case DeltaPrimitive.TIMESTAMP_NTZ -> parseTimestamp(text).localMicros();
            default -> throw new IllegalArgumentException("not a partition type");
        };
    }

    // Spark reads these, and writers in Rust and Python print them
    private static String javaSpelling(String number)
    {
        return switch (number.toLowerCase(ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            case "nan" -> "NaN";
            default -> number;
        };
    }

    private static String formatText(Slice bytes)
    {
        if (bytes.length() == 0) {
            throw new TrinoException(NOT_SUPPORTED, "A partition value cannot be empty, because every Delta reader takes that for NULL. Write NULLIF(value, '') if you mean NULL, or else another value.");
        }
        String text = bytes.toStringUtf8();
        if (!utf8Slice(text).equals(bytes)) {
            throw new TrinoException(NOT_SUPPORTED, "A partition value must be valid UTF-8, because the log stores it as text. Encode the value first, for example with to_hex.");
        }
        return text;
    }
}
