package io.trino.plugin.deltaforge.scan;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * Rows and predicates drawn from the values at which bounds go wrong.
 */
final class RandomSql
{
    private static final String LONG_TEXT = "p".repeat(40);
    private static final List<String> TIMES = List.of(
            "0001-01-01 00:00:00",
            "1969-12-31 23:59:59.999999",
            "1970-01-01 00:00:00",
            "2024-03-31 23:59:59.9995",
            "2024-04-01 00:00:00",
            "2024-04-01 00:00:00.0001",
            "2024-04-01 00:00:00.0005",
            "2024-04-07 23:00:00",
            "2024-06-30 12:00:00",
            "9999-12-31 23:59:59.999999");

    /**
     * @param values ascending
     */
    record Column(String name, String type, List<String> values)
    {
        String literal(String value)
        {
            return type.equals("varbinary") ? "X'%s'".formatted(value) : "CAST('%s' AS %s)".formatted(value, type);
        }
    }

    static final List<Column> COLUMNS = List.of(
            new Column("b", "boolean", List.of("false", "true")),
            new Column("t", "tinyint", List.of("-128", "-1", "0", "1", "127")),
            new Column("i", "integer", List.of("-2147483648", "-5", "0", "3", "4", "2147483647")),
            new Column("l", "bigint", List.of("-9223372036854775808", "-1", "0", "9007199254740992", "9007199254740993", "9223372036854775807")),
            new Column("r", "real", List.of("-Infinity", "-0.1", "-0.0", "0.0", "0.1", "3.4028235E38", "Infinity", "NaN")),
            new Column("d", "double", List.of("-Infinity", "-1.5", "-0.0", "0.0", "4.9E-324", "1.0", "2.0", "Infinity", "NaN")),
            new Column("n", "decimal(18,0)", List.of("-999999999999999999", "0", "999999999999999998", "999999999999999999")),
            new Column("w", "decimal(38,10)", List.of("-9999999999999999999999999999.9999999999", "-0.0000000001", "0", "1.5", "9999999999999999999999999999.9999999999")),
            new Column("v", "varchar", List.of("", "a", "a%", "ab", LONG_TEXT, LONG_TEXT + "a", LONG_TEXT + "b", LONG_TEXT.repeat(60), "é", "\uFFFD", "\uD83D\uDE00", "\uDBFF\uDFFF".repeat(70))),
            new Column("x", "varbinary", List.of("", "00", "7f", "80", "ffff")),
            new Column("dt", "date", List.of("0001-01-01", "1582-10-10", "1969-12-31", "2024-04-01", "2024-04-07", "2024-04-08", "9999-12-31")),
            new Column("ts", "timestamp(6)", TIMES),
            new Column("tz", "timestamp(6) with time zone", TIMES.stream().map(time -> time + " UTC").toList()),
            new Column("s.a", "integer", List.of("1", "2", "3", "4")));

    private final Random random;

    RandomSql(long seed)
    {
        random = new Random(seed);
    }

    static String columnDefinitions()
    {
        return "id integer, " + COLUMNS.stream().map(column -> column.name().equals("s.a") ? "s ROW(a integer)" : column.name() + " " + column.type()).collect(joining(", "));
    }

    /**
     * Rows whose values lie close together in each column, so that bounds have something to tell.
     */
    String rows(int firstId, int count)
    {
        List<Supplier<String>> columns = COLUMNS.stream().map(this::nearbyValues).toList();
        return IntStream.range(firstId, firstId + count)
                .mapToObj(id -> columns.stream().map(Supplier::get).collect(joining(", ", "(" + id + ", ", ")")))
                .collect(joining(", ", "VALUES ", ""));
    }

    private Supplier<String> nearbyValues(Column column)
    {
        int start = random.nextInt(column.values().size());
        List<String> values = column.values().subList(start, Math.min(column.values().size(), start + 1 + random.nextInt(3)));
        double nulls = pick(List.of(0.0, 0.0, 0.0, 0.3, 0.3, 1.0));
        return () -> {
            String value = random.nextDouble() < nulls ? "NULL" : column.literal(pick(values));
            return column.name().equals("s.a") && (!value.equals("NULL") || random.nextBoolean()) ? "ROW(" + value + ")" : value;
        };
    }

    String predicate(int depth)
    {
        if (depth == 0) {
            return condition();
        }
        return switch (random.nextInt(6)) {
            case 0 -> "NOT (%s)".formatted(predicate(depth - 1));
            case 1, 2 -> "(%s AND %s)".formatted(predicate(depth - 1), predicate(depth - 1));
            case 3, 4 -> "(%s OR %s)".formatted(predicate(depth - 1), predicate(depth - 1));
            default -> condition();
        };
    }

    Column column()
    {
        return pick(COLUMNS);
    }

    String sortOrder()
    {
        return pick(List.of("ASC NULLS LAST", "ASC NULLS FIRST", "DESC NULLS LAST", "DESC NULLS FIRST"));
    }

    int limit()
    {
        return pick(List.of(1, 2, 5, 20));
    }

    private String condition()
    {
        Column column = column();
        return switch (random.nextInt(9)) {
            case 0 -> column.name() + pick(List.of(" IS NULL", " IS NOT NULL"));
            // Trino itself compares a short list of reals by their bits, and so finds NaN in it
            case 1 -> inList(column.name().equals("r") ? COLUMNS.getFirst() : column);
            case 2 -> "%s BETWEEN %s AND %s".formatted(column.name(), value(column), value(column));
            case 3 -> pick(List.of("v LIKE 'a%'", "v LIKE 'a!%%' ESCAPE '!'", "v LIKE '" + LONG_TEXT + "_'", "v LIKE 'é%'", "starts_with(v, '\uD83D\uDE00')", "is_nan(d)", "b", "i % 2 = 0"));
            case 4 -> timeCondition();
            default -> column.name() + operator() + value(column);
        };
    }

    private String inList(Column column)
    {
        return Stream.generate(() -> value(column)).limit(3).collect(joining(", ", column.name() + " IN (", pick(List.of(")", ")", ", NULL)"))));
    }

    private String timeCondition()
    {
        String column = pick(List.of("tz", "tz", "ts", "CAST(tz AS timestamp(3))", "(tz AT TIME ZONE 'Asia/Tokyo')"));
        String time = "TIMESTAMP '%s%s'".formatted(pick(TIMES.subList(1, TIMES.size() - 1)), column.contains("timestamp") || column.equals("ts") ? "" : " UTC");
        String unit = pick(List.of("second", "minute", "hour", "day", "week", "month", "quarter", "year"));
        return switch (random.nextInt(3)) {
            case 0 -> "CAST(%s AS date)%sCAST(%s AS date)".formatted(column, operator(), time);
            case 1 -> "year(%s)%syear(%s)".formatted(column, operator(), time);
            default -> "date_trunc('%s', %s)%sdate_trunc('%s', %s)".formatted(unit, column, operator(), unit, time);
        };
    }

    private String operator()
    {
        return pick(List.of(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ", " IS DISTINCT FROM ", " IS NOT DISTINCT FROM "));
    }

    private String value(Column column)
    {
        return column.literal(pick(column.values()));
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
