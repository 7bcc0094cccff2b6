package io.trino.plugin.deltaforge.statistics;

import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.INTEGER;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.plugin.deltaforge.statistics.FileMatch.ALL_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.NO_ROWS;
import static io.trino.plugin.deltaforge.statistics.FileMatch.SOME_ROWS;
import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestStatistics
{
    private static final String TOP = Character.toString(Character.MAX_CODE_POINT);
    private static final String LONG_PREFIX = "p".repeat(32);
    private static final List<String> INSTANTS = List.of(
            "-0005-01-01 00:00:00",
            "0001-01-01 00:00:00",
            "1969-12-31 23:59:59.999499",
            "1969-12-31 23:59:59.999999",
            "1970-01-01 00:00:00",
            "2024-01-31 12:00:00.000100",
            "2024-01-31 12:00:00.000500",
            "2024-01-31 12:00:00.001",
            "9999-12-31 23:59:59.999999",
            "+20000-01-01 00:00:00");
    private static final Map<DeltaType, List<String>> VALUES = Map.ofEntries(
            Map.entry(BOOLEAN, List.of("true", "false")),
            Map.entry(BYTE, List.of("-128", "-1", "0", "1", "2", "127")),
            Map.entry(LONG, List.of("-9223372036854775808", "-9223372036854775807", "0", "1", "9007199254740993", "9223372036854775806", "9223372036854775807")),
            Map.entry(FLOAT, List.of("-Infinity", "-3.4028235E38", "-1.5", "0", "1.4E-45", "0.1", "3.4028235E38", "Infinity", "NaN")),
            Map.entry(DOUBLE, List.of("-Infinity", "-1E308", "-0.1", "0", "4.9E-324", "1", "2", "Infinity", "NaN")),
            Map.entry(new DeltaDecimal(18, 0), List.of("-999999999999999999", "0", "1", "1000000000000001", "999999999999999998", "999999999999999999")),
            Map.entry(new DeltaDecimal(38, 10), List.of("-" + "9".repeat(28), "-0.0000000001", "0", "3.346", "1234567890123456789.0123456789", "9".repeat(28) + ".9999999999")),
            Map.entry(DATE, List.of("-0001-01-01", "0001-01-01", "1582-10-10", "1970-01-01", "1970-01-02", "9999-12-31", "+5000000-01-01")),
            Map.entry(TIMESTAMP, INSTANTS),
            Map.entry(TIMESTAMP_NTZ, INSTANTS),
            Map.entry(STRING, Stream.of("", LONG_PREFIX, "p".repeat(31), "p".repeat(1024))
                    .flatMap(prefix -> Stream.of("\0", "a", "a\"b", "\u007F", "\u007Fz", "\uFFFD", "\uD83D\uDE00", TOP, TOP + TOP + "a").map(prefix::concat))
                    .toList()));

    @Test
    void testMatchAgreesWithRows()
    {
        VALUES.forEach((type, texts) -> {
            Random random = new Random(texts.hashCode());
            FieldPath column = column(type);
            List<Object> pool = texts.stream().map(text -> value(type, text)).toList();
            Map<FileMatch, Integer> answers = new EnumMap<>(FileMatch.class);
            for (int round = 0; round < 1500; round++) {
                List<Object> rows = Stream.generate(() -> random.nextInt(5) == 0 ? null : pool.get(random.nextInt(pool.size()))).limit(1 + random.nextInt(3)).toList();
                Domain domain = randomDomain(storedType(type), pool, random);
                String json = new StatisticsEncoder(List.of(column), random.nextBoolean() ? List.of(column) : List.of(), 32).encode(statistics(column, rows));
                FileMatch match = new DomainMatcher(type, domain).match(bounds(column, json), 0);
                long matching = rows.stream().filter(domain::includesNullableValue).count();
                assertThat(match).as("%s against %s", domain, json).isIn(SOME_ROWS, matching == 0 ? NO_ROWS : SOME_ROWS, matching == rows.size() ? ALL_ROWS : SOME_ROWS);
                answers.merge(match, 1, Integer::sum);

                // A partition value is exact, so its answer is never open
                Object first = rows.getFirst();
                String text = PartitionValues.format(type, writeNativeValue(storedType(type), first), 0);
                ColumnBounds partition = PartitionValues.bounds(column.column(), Arrays.asList(text), _ -> {});
                assertThat(new DomainMatcher(type, domain).match(partition, 0)).as("%s against %s", domain, text).isEqualTo(domain.includesNullableValue(first) ? ALL_ROWS : NO_ROWS);
            }
            assertThat(answers.values()).as("%s", type).hasSize(3).allMatch(count -> count > 50);
        });
    }

    @Test
    void testEncoding()
    {
        assertThat(encode(TIMESTAMP, "1969-12-31 23:59:59.9995", "2024-01-31 12:00:00.1239")).isEqualTo(json("\"1969-12-31T23:59:59.999Z\"", "\"2024-01-31T12:00:00.123Z\""));
        assertThat(encode(new DeltaDecimal(38, 10), "0", "1e20")).isEqualTo(json("0.0000000000", "100000000000000000000.0000000000"));
        assertThat(encode(STRING, LONG_PREFIX + "a", LONG_PREFIX + "b")).isEqualTo(json("\"" + LONG_PREFIX + "\"", "\"" + LONG_PREFIX + "\u007F\""));
        assertThat(encode(DOUBLE, "1", "NaN")).isEqualTo("{\"numRecords\":2,\"nullCount\":{\"c\":0}}");
        assertThat(encode(BOOLEAN, "true", "false")).isEqualTo("{\"numRecords\":2,\"nullCount\":{\"c\":0}}");
    }

    @Test
    void testKeysWithLongPrefixAreToldApart()
    {
        FieldPath key = column(STRING);
        String prefix = "x".repeat(500);
        String json = new StatisticsEncoder(List.of(key), List.of(key), 32).encode(statistics(key, List.of(value(STRING, prefix + "3"), value(STRING, prefix + "5"))));
        assertThat(Stream.of("2", "3", "5", "6").map(suffix -> matchValue(key, json, prefix + suffix))).containsExactly(NO_ROWS, SOME_ROWS, SOME_ROWS, NO_ROWS);
    }

    @Test
    void testBoundsOfOtherWriters()
    {
        String millisecond = json("\"2024-01-31T04:00:00.000-08:00\"", "\"2024-01-31T04:00:00.000-08:00\"");
        assertThat(matchValue(column(TIMESTAMP), millisecond, "2024-01-31 12:00:00.000999")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(TIMESTAMP), millisecond, "2024-01-31 12:00:00.001")).isEqualTo(NO_ROWS);
        assertThat(matchValue(column(TIMESTAMP), json("\"1880-01-01T00:00:00.000-07:52\"", "\"1880-01-01T00:00:00.000-07:52\""), "1880-01-01 07:52:58")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(TIMESTAMP_NTZ), json("\"2024-01-30\"", "\"2024-01-31\""), "2024-01-31 00:00:00")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(TIMESTAMP_NTZ), json("\"2024-01-30\"", "\"2024-01-31\""), "2024-02-01 00:00:00")).isEqualTo(NO_ROWS);

        assertThat(matchValue(column(new DeltaDecimal(18, 0)), json("1.0E18", "1.0E18"), "999999999999999999")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(new DeltaDecimal(18, 0)), json("1.2345678901234568E17", "1.2345678901234568E17"), "123456789012345678")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(LONG), json("9.007199254740992E15", "9.007199254740992E15"), "9007199254740993")).isEqualTo(SOME_ROWS);

        assertThat(matchValue(column(STRING), json("\"a\"", "\"" + LONG_PREFIX + "\""), LONG_PREFIX + TOP + "z")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(STRING), json("\"a\"", "\"" + LONG_PREFIX + "\uFFFD\""), LONG_PREFIX + "\uD83D\uDE00")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(STRING), json("\"a\"", "\"b\\ud83d\""), "b\uD83D\uDE00")).isEqualTo(SOME_ROWS);

        assertThat(matchValue(column(DOUBLE), json("1.0", "\"NaN\""), "3")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(DOUBLE), json("1.0", "\"NaN\""), "0.5")).isEqualTo(NO_ROWS);
        assertThat(matchValue(column(DOUBLE), json("-0.0", "-0.0"), "0")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(FLOAT), json("0.0", "1.0"), "-0.0")).isEqualTo(SOME_ROWS);
        FieldPath widened = FieldPath.of(DeltaField.of("c", DOUBLE).withMetadata("delta.typeChanges", Optional.of("[{\"fromType\":\"float\",\"toType\":\"double\"}]")));
        assertThat(matchValue(widened, json("0.1", "0.1"), Double.toString(0.1f))).isEqualTo(SOME_ROWS);
        assertThat(matchValue(widened, json("0.1", "0.1"), "0.2")).isEqualTo(NO_ROWS);
    }

    @Test
    void testDamagedStatisticsProveNothing()
    {
        FieldPath column = column(INTEGER);
        for (String json : List.of("", "null", "[1]", "{\"numRecords\":2,\"minValues\":{\"c\":7", json("null", "null"), json("\"x\"", "{\"a\":[1]}"), json("9", "7"), "{\"numRecords\":2,\"minValues\":null}")) {
            assertThat(matchValue(column, json, "5")).as(json).isEqualTo(SOME_ROWS);
        }
        assertThat(matchValue(column, json("\"x\"", "4"), "5")).isEqualTo(NO_ROWS);

        // A column that was added later, and a whole struct
        for (FieldPath absent : List.of(FieldPath.of(DeltaField.of("later", INTEGER)), column(new DeltaStruct(List.of(DeltaField.of("a", INTEGER)))))) {
            assertThat(new DomainMatcher(absent.type(), Domain.onlyNull(storedType(absent.type()))).match(bounds(absent, json("1", "2")), 0)).isEqualTo(SOME_ROWS);
        }
    }

    @Test
    void testInstantBeyondTrinosRange()
    {
        String json = json("\"2024-01-31T00:00:00.000Z\"", "\"+294247-01-10T04:00:54.775Z\"");
        assertThat(matchValue(column(TIMESTAMP), json, "9999-01-01 00:00:00")).isEqualTo(SOME_ROWS);
        assertThat(matchValue(column(TIMESTAMP), json, "2000-01-01 00:00:00")).isEqualTo(NO_ROWS);
        assertThatThrownBy(() -> value(TIMESTAMP, "+294247-01-10 04:00:54")).isInstanceOf(TrinoException.class);
    }

    @Test
    void testEmptyArraysMayBeCountedAsNulls()
    {
        assertThat(bounds(column(new DeltaArray(LONG, true)), "{\"numRecords\":2,\"nullCount\":{\"c\":2}}").hasOnlyNulls(0)).isFalse();
        assertThat(bounds(column(new DeltaArray(LONG, true)), "{\"numRecords\":2,\"nullCount\":{\"c\":0}}").hasNoNulls(0)).isTrue();
    }

    @Test
    void testExactness()
    {
        assertThat(bounds(column(LONG), json("1", "2")).isExact(0)).isTrue();
        assertThat(bounds(column(new DeltaDecimal(38, 2)), json("1.25", "2")).isExact(0)).isTrue();
        assertThat(bounds(column(new DeltaDecimal(38, 2)), json("1.25", "1E20")).isExact(0)).isFalse();
        assertThat(bounds(column(LONG), json("1", "null")).isExact(0)).isFalse();
        assertThat(bounds(column(STRING), json("\"a\"", "\"b\"")).isExact(0)).isFalse();
        assertThat(bounds(column(LONG), LooseStatistics.loosen(Optional.of(json("1", "2")), 2, 0)).isExact(0)).isFalse();
    }

    @Test
    void testLoosen()
    {
        assertThat(LooseStatistics.loosen(Optional.of("{\"numRecords\":9,\"minValues\":{\"d\":0.10000000000000000001,\"e\":7},\"nullCount\":{\"a\":7,\"s\":{\"b\":7,\"c\":1}},\"tightBounds\":true}"), 9, 2))
                .isEqualTo("{\"numRecords\":9,\"minValues\":{\"d\":0.10000000000000000001,\"e\":7},\"nullCount\":{\"a\":9,\"s\":{\"b\":9,\"c\":1}},\"tightBounds\":false}");
        assertThat(LooseStatistics.loosen(Optional.of("{\"nullCount\":{\"a\":7},\"tightBounds\":false}"), 9, 2)).isEqualTo("{\"numRecords\":9,\"nullCount\":{\"a\":7},\"tightBounds\":false}");
        assertThat(LooseStatistics.loosen(Optional.of("{broken"), 9, 0)).isEqualTo("{\"numRecords\":9,\"tightBounds\":false}");
    }

    @Test
    void testPartitionValues()
    {
        assertThat(value(TIMESTAMP, "2024-01-31T12:00:00.123456Z")).isEqualTo(value(TIMESTAMP, "2024-01-31 12:00:00.123456"));
        assertThat(value(INTEGER, "1E2")).isEqualTo(100L);
        assertThat(value(INTEGER, "")).isNull();
        assertThat(Stream.of("inf", "-inf", "nan").map(text -> value(DOUBLE, text))).containsExactly(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN);
        assertThatThrownBy(() -> value(BYTE, "128")).isInstanceOf(TrinoException.class).hasMessage("The log gives partition column c the value '128', which is not a valid tinyint");
    }

    private static Domain randomDomain(Type type, List<Object> pool, Random random)
    {
        List<Object> ordered = pool.stream().filter(value -> !isFloatingPointNaN(type, value)).toList();
        ValueSet values = ValueSet.none(type);
        for (int count = random.nextInt(4); count > 0; count--) {
            Object value = ordered.get(random.nextInt(ordered.size()));
            values = values.union(ValueSet.ofRanges(switch (random.nextInt(7)) {
                case 0 -> Range.lessThan(type, value);
                case 1 -> Range.greaterThanOrEqual(type, value);
                default -> Range.equal(type, value);
            }));
        }
        return Domain.create(random.nextBoolean() ? values : values.complement(), random.nextBoolean());
    }

    private static FileStatistics statistics(FieldPath column, List<Object> rows)
    {
        Type type = storedType(column.type());
        List<Object> values = rows.stream().filter(Objects::nonNull).toList();
        Optional<Range> bounds = values.stream().anyMatch(value -> isFloatingPointNaN(type, value))
                ? Optional.empty()
                : values.stream().map(value -> Range.equal(type, value)).reduce(Range::span);
        return new FileStatistics(rows.size(), Map.of(column, new ColumnStatistics(rows.size() - values.size(), bounds)));
    }

    private static String encode(DeltaType type, String... texts)
    {
        List<Object> rows = new ArrayList<>();
        Arrays.stream(texts).forEach(text -> rows.add(value(type, text)));
        return new StatisticsEncoder(List.of(column(type)), List.of(), 32).encode(statistics(column(type), rows));
    }

    private static FileMatch matchValue(FieldPath column, String json, String text)
    {
        return new DomainMatcher(column.type(), Domain.singleValue(storedType(column.type()), value(column.type(), text))).match(bounds(column, json), 0);
    }

    private static ColumnBounds bounds(FieldPath column, String json)
    {
        StatisticsLayout layout = new StatisticsLayout(List.of(column));
        Page page = layout.parse(writeNativeValue(VARCHAR, utf8Slice(json)));
        return layout.bounds(page, column, 32, _ -> false);
    }

    private static String json(String minimum, String maximum)
    {
        return "{\"numRecords\":2,\"minValues\":{\"c\":%s},\"maxValues\":{\"c\":%s},\"nullCount\":{\"c\":0}}".formatted(minimum, maximum);
    }

    private static Object value(DeltaType type, String text)
    {
        return PartitionValues.parse(DeltaField.of("c", type), text);
    }

    private static FieldPath column(DeltaType type)
    {
        return FieldPath.of(DeltaField.of("c", type));
    }
}
