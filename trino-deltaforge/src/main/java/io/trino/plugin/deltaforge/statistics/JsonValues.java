package io.trino.plugin.deltaforge.statistics;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.statistics.ValueText.Timestamp;

import java.io.IOException;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.base.util.JsonUtils.jsonFactoryBuilder;
import static io.trino.plugin.deltaforge.schema.Micros.toDateTime;
import static io.trino.plugin.deltaforge.statistics.ValueText.parseTimestamp;
import static java.time.ZoneOffset.UTC;
import static java.util.Locale.ROOT;

/**
 * One value of the statistics as a JSON token.
 */
final class JsonValues
{
    static final JsonFactory JSON = jsonFactoryBuilder()
            .streamReadConstraints(Limits.json().maxTokenCount(Limits.JSON_TOKENS).build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final DateTimeFormatter MILLISECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", ROOT);
    private static final long MICROS_PER_MINUTE = 60_000_000;
    // The last offset with seconds went out of use in 1972
    private static final long END_OF_ODD_OFFSETS = parseTimestamp("1973-01-01").localMicros();

    private JsonValues() {}

    /**
     * Returns a native value, or null for a token that does not fit the type.
     *
     * @param outward the safe direction when the text is not exactly a value
     */
    static Object read(JsonParser parser, DeltaType type, RoundingMode outward)
            throws IOException
    {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() || token == JsonToken.VALUE_NULL) {
            parser.skipChildren();
            return null;
        }
        try {
            if (type instanceof DeltaDecimal decimal) {
                return ValueText.parseDecimal(parser.getText(), decimal, outward);
            }
            return switch ((DeltaPrimitive) type) {
                case BOOLEAN -> token.isBoolean() ? parser.getBooleanValue() : null;
                case BYTE -> readInteger(parser, Byte.MAX_VALUE);
                case SHORT -> readInteger(parser, Short.MAX_VALUE);
                case INTEGER -> readInteger(parser, Integer.MAX_VALUE);
                case LONG -> readInteger(parser, Long.MAX_VALUE);
                case FLOAT -> (long) Float.floatToIntBits(Float.parseFloat(parser.getText()));
                case DOUBLE -> Double.parseDouble(parser.getText());
                case STRING -> token == JsonToken.VALUE_STRING ? readText(parser.getText()) : null;
                case DATE -> ValueText.parseDate(parser.getText());
                case TIMESTAMP -> readInstant(parseTimestamp(parser.getText()), outward);
                case TIMESTAMP_NTZ -> readLocal(parseTimestamp(parser.getText()));
                case BINARY, VARIANT, VOID -> null;
            };
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
            return null;
        }
    }

    /**
     * Whether every reader understands the value. Leaving a bound out is always safe.
     */
    static boolean isPortable(DeltaType type, Object value)
    {
        return switch (type) {
            case DeltaPrimitive.FLOAT -> Float.isFinite(Float.intBitsToFloat((int) (long) value));
            case DeltaPrimitive.DOUBLE -> Double.isFinite((double) value);
            case DeltaPrimitive.DATE -> hasFourDigits(LocalDate.ofEpochDay((long) value).getYear());
            case DeltaPrimitive.TIMESTAMP, DeltaPrimitive.TIMESTAMP_NTZ -> hasFourDigits(toDateTime(LongOrder.of(type).orElseThrow().key(value)).getYear());
            case DeltaPrimitive.STRING -> utf8Slice(((Slice) value).toStringUtf8()).equals(value);
            default -> true;
        };
    }

    static void write(JsonGenerator json, DeltaType type, Object value)
            throws IOException
    {
        switch (type) {
            case DeltaDecimal decimal -> json.writeNumber(ValueText.formatDecimal(value, decimal));
            case DeltaPrimitive.BOOLEAN -> json.writeBoolean((boolean) value);
            // With all digits of the double, so that the bound still holds if the column is widened
            case DeltaPrimitive.FLOAT -> json.writeNumber((double) Float.intBitsToFloat((int) (long) value));
            case DeltaPrimitive.DOUBLE -> json.writeNumber((double) value);
            case DeltaPrimitive.STRING -> json.writeString(((Slice) value).toStringUtf8());
            case DeltaPrimitive.DATE -> json.writeString(LocalDate.ofEpochDay((long) value).toString());
            case DeltaPrimitive.TIMESTAMP -> json.writeString(MILLISECONDS.format(toDateTime(LongOrder.ZONED_TIMESTAMP.key(value))) + "Z");
            case DeltaPrimitive.TIMESTAMP_NTZ -> json.writeString(MILLISECONDS.format(toDateTime((long) value)));
            default -> json.writeNumber((long) value);
        }
    }

    private static Long readInteger(JsonParser parser, long greatest)
            throws IOException
    {
        // A token with a fraction or an exponent went through a double, and may have lost digits
        if (parser.currentToken() != JsonToken.VALUE_NUMBER_INT || parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
            return null;
        }
        long value = parser.getLongValue();
        return value >= ~greatest && value <= greatest ? value : null;
    }

    private static Slice readText(String text)
    {
        // Rejects half of a surrogate pair, which has no place in the order of UTF-8
        return Utf8.encodedLength(text) == 0 ? EMPTY_SLICE : utf8Slice(text);
    }

    private static Object readInstant(Timestamp timestamp, RoundingMode outward)
    {
        if (timestamp.offset().isEmpty()) {
            return null;
        }
        long micros = timestamp.utcMicros();
        // The text drops the seconds of a historic offset
        if (micros < END_OF_ODD_OFFSETS && !timestamp.offset().get().equals(UTC)) {
            micros = Math.addExact(micros, outward == RoundingMode.FLOOR ? -MICROS_PER_MINUTE : MICROS_PER_MINUTE);
        }
        return LongOrder.ZONED_TIMESTAMP.value(micros);
    }

    private static Long readLocal(Timestamp timestamp)
    {
        return timestamp.offset().orElse(UTC).equals(UTC) ? timestamp.localMicros() : null;
    }

    private static boolean hasFourDigits(int year)
    {
        return year >= 1 && year <= 9999;
    }
}
