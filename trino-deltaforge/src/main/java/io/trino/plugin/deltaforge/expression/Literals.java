package io.trino.plugin.deltaforge.expression;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;

/**
 * A value as SQL text, in both dialects.
 */
final class Literals
{
    private static final Pattern QUOTED = Pattern.compile("(?s)([^']*+)'(.*)'");

    private Literals() {}

    static String toTrino(DeltaType type, Object value)
    {
        return switch (value) {
            case null -> "NULL";
            case String text -> "'%s'".formatted(text.replace("'", "''"));
            case Slice bytes -> "X'%s'".formatted(HexFormat.of().formatHex(bytes.getBytes()));
            case BigDecimal _ -> "DECIMAL '%s'".formatted(Casts.format(value));
            case Double number -> type == FLOAT ? "REAL '%s'".formatted(number.floatValue()) : "DOUBLE '%s'".formatted(number);
            case LocalDate date -> "DATE '%s'".formatted(date);
            case LocalDateTime _ -> "TIMESTAMP '%s%s'".formatted(Casts.format(value), type == TIMESTAMP ? " UTC" : "");
            default -> value.toString();
        };
    }

    static String toSpark(DeltaType type, Object value)
    {
        return switch (value) {
            case String text -> "'%s'".formatted(text.replace("\\", "\\\\").replace("'", "\\'"));
            case BigDecimal decimal -> decimal.toPlainString();
            case Double number -> type == FLOAT ? "CAST('%s' AS FLOAT)".formatted(number.floatValue()) : "CAST('%s' AS DOUBLE)".formatted(number);
            case LocalDateTime _ when type == DeltaPrimitive.TIMESTAMP_NTZ -> "TIMESTAMP_NTZ '%s'".formatted(Casts.format(value));
            case null, default -> toTrino(type, value);
        };
    }

    /**
     * Reads a literal as Trino prints it.
     *
     * @param zone of a zoned timestamp whose text names none
     */
    static Object fromTrino(DeltaType type, String literal, ZoneId zone)
    {
        if (literal.equalsIgnoreCase("NULL")) {
            return null;
        }
        Matcher quoted = QUOTED.matcher(literal);
        boolean isQuoted = quoted.matches();
        String text = isQuoted ? quoted.group(2).replace("''", "'") : literal;
        if (isQuoted && quoted.group(1).equals("X")) {
            checkArgument(type == BINARY, "only a varbinary column takes bytes");
            return Slices.wrappedBuffer(HexFormat.of().parseHex(text));
        }
        return type == TIMESTAMP ? Casts.parseTime(text, type, zone) : Casts.parse(text, type);
    }
}
