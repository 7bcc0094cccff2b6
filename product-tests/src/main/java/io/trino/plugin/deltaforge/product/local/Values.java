package io.trino.plugin.deltaforge.product.local;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;

/**
 * One exact text for a value, whichever engine returned it.
 */
final class Values
{
    private Values() {}

    /**
     * @param unwrap turns the engine's own structs, arrays and maps into lists and maps
     */
    static String text(Object value, UnaryOperator<Object> unwrap)
    {
        if (value == null) {
            return null;
        }
        return switch (unwrap.apply(value)) {
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case BigDecimal decimal -> decimal.toPlainString();
            case Date date -> date.toLocalDate().toString();
            case Timestamp timestamp -> timestamp.toLocalDateTime().toString();
            case ZonedDateTime timestamp -> timestamp.toInstant().toString();
            case List<?> list -> list.stream()
                    .map(element -> nestedText(element, unwrap))
                    .collect(joining(", ", "[", "]"));
            case Map<?, ?> map -> map.entrySet().stream()
                    .map(entry -> nestedText(entry.getKey(), unwrap) + "=" + nestedText(entry.getValue(), unwrap))
                    .sorted()
                    .collect(joining(", ", "{", "}"));
            case Object other -> other.toString();
        };
    }

    private static String nestedText(Object value, UnaryOperator<Object> unwrap)
    {
        if (value != null && unwrap.apply(value) instanceof String string) {
            return "'" + string.replace("'", "''") + "'";
        }
        // JDBC drops the zone of a timestamp inside another value
        return text(value instanceof Instant instant ? LocalDateTime.ofInstant(instant, UTC) : value, unwrap);
    }
}
