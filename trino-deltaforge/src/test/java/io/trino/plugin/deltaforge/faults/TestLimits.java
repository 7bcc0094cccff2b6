package io.trino.plugin.deltaforge.faults;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.Iterators;
import com.sun.management.ThreadMXBean;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.StatisticsColumns;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.Limits;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.plugin.deltaforge.statistics.FileStatistics;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VARIANT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

/**
 * Input at and past the {@link Limits}, and input on which a careless parser takes quadratic time or worse.
 */
final class TestLimits
{
    // Far more than any case needs on a busy machine, and far less than it would take without its guard
    private static final Duration TIME_CAP = Duration.ofMinutes(2);
    private static final TableDefinition TABLE = create(List.of(DeltaField.of("s", STRING)));

    @Test
    void testEndlessLines()
    {
        capped(250, () -> assertThatThrownBy(() -> read("{\"add\":{\"path\":\"", "x")).hasMessageContaining("a line is longer than the limit of 64 MB"));
        capped(20, () -> assertThatThrownBy(() -> read("{\"unknown\":\"", "x")).hasMessageContaining("a line is longer than the limit of 64 MB"));
        capped(250, () -> assertThatThrownBy(() -> read("{\"commitInfo\":[", "[],")).hasMessageContaining("more than the limit of 5000000 JSON tokens"));
        capped(20, () -> assertThatThrownBy(() -> read("{\"commitInfo\":", "[")).hasMessageContaining("nesting depth (1001)"));
        capped(250, () -> assertThatThrownBy(() -> read("{\"add\":{\"size\":", "9")).isInstanceOf(JsonProcessingException.class));
    }

    @Test
    void testLongestLineThatIsWrittenIsRead()
            throws IOException
    {
        int room = Limits.LINE_BYTES - ActionJson.write(List.of(commented(0))).length;
        AtomicInteger lines = new AtomicInteger();
        byte[] line = ActionJson.write(List.of(commented(room)));
        ActionJson.read(new SequenceInputStream(new ByteArrayInputStream(line), new ByteArrayInputStream(line)), EnumSet.of(ActionKind.METADATA), _ -> lines.incrementAndGet());
        assertThat(lines).hasValue(2);
        assertThatThrownBy(() -> ActionJson.write(List.of(commented(room + 1)))).hasMessageContaining("the metaData action would take more than the 64 MB");
    }

    @Test
    void testNesting()
    {
        DeltaType type = LONG;
        for (int depth = 0; depth < Limits.TYPE_DEPTH; depth++) {
            type = depth % 2 == 0 ? new DeltaArray(type, true) : new DeltaStruct(List.of(DeltaField.of("f", type)));
        }
        DeltaField deepest = DeltaField.of("c", type);
        String json = create(List.of(deepest)).metadata().schemaString();
        assertThatThrownBy(() -> create(List.of(deepest.withType(new DeltaArray(deepest.type(), true))))).hasMessageContaining("The type of column c nests more than 100");
        capped(20, () -> assertThatThrownBy(() -> open(json.replace("\"long\"", "{\"type\":\"array\",\"elementType\":\"long\"}"))).hasMessageContaining("The type of column c nests more than 100"));
        capped(50, () -> assertThatThrownBy(() -> open("{\"type\":".repeat(1_000_000))).hasMessageContaining("nesting depth (1001)"));
        capped(50, () -> assertThat(StatisticsLayout.recordCount("{\"a\":%s,\"numRecords\":1}".formatted("[".repeat(1_000_000) + "]".repeat(1_000_000)))).isEmpty());
    }

    @Test
    void testNestingOfVariants()
    {
        String deepest = "[".repeat(Limits.JSON_DEPTH) + "]".repeat(Limits.JSON_DEPTH);
        assertThat(VARCHAR.getObjectValue(VariantJson.toSql(VARIANT, VariantJson.toStored(VARIANT, text(deepest)), VARCHAR), 0)).isEqualTo(deepest);
        capped(20, () -> assertThatThrownBy(() -> VariantJson.toStored(VARIANT, text("[".repeat(1_000_000)))).isInstanceOf(TrinoException.class).hasMessageContaining("nesting depth (1001)"));
    }

    @Test
    void testColumnCount()
    {
        List<DeltaField> columns = IntStream.rangeClosed(0, Limits.FIELDS).mapToObj(index -> DeltaField.of("c" + index, LONG)).toList();
        capped(100, () -> assertThatThrownBy(() -> create(columns)).hasMessageContaining("has 100001 columns and struct fields, and the limit is 100000"));
        String json = columns.stream().map(column -> "{\"name\":\"%s\",\"type\":\"long\"}".formatted(column.name())).collect(joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
        capped(200, () -> assertThatThrownBy(() -> open(json)).hasMessageContaining("the limit is 100000"));
    }

    /**
     * The field of a wide struct is the worst case, since its path holds the struct.
     */
    @Test
    void testWorkGrowsAsTheColumnsDo()
    {
        LongUnaryOperator allocated = count -> capped(1000, () -> {
            TableDefinition table = create(List.of(DeltaField.of("s", new DeltaStruct(LongStream.range(0, count).mapToObj(index -> DeltaField.of("c" + index, LONG)).toList()))));
            String all = StatisticsColumns.toProperty(table, table.schema().leaves().stream().map(FieldNames::format).toList());
            TableDefinition changed = table.withConfiguration(Map.of(TableProperties.STATISTICS_COLUMNS, all)).withSchema(table.schema());
            assertThat(changed.statisticsEncoder().encode(new FileStatistics(1, Map.of()))).isEqualTo("{\"numRecords\":1}");
        });
        assertThat(allocated.applyAsLong(5000)).isLessThan(15 * allocated.applyAsLong(500));
    }

    @Test
    void testLongTexts()
    {
        String digits = "9".repeat(10_000_000);
        capped(100, () -> assertThatThrownBy(() -> PartitionValues.parse(DeltaField.of("p", LONG), digits)).hasMessageContaining("not a valid bigint"));
        capped(100, () -> assertThatThrownBy(() -> TABLE.withClusteringKeys(List.of(" ".repeat(1_000_000) + "`"))).hasMessageContaining("no such column"));
        capped(100, () -> assertThatThrownBy(() -> TABLE.withConfiguration(Map.of(TableProperties.LOG_RETENTION, " ".repeat(1_000_000)))).hasMessageContaining("Set it to a duration"));
        capped(100, () -> assertThatThrownBy(() -> check(digits, "")).hasMessageContaining("it is longer than 1000000 characters"));
        capped(250, () -> assertThatThrownBy(() -> check("CAST(s AS bigint) > 0", digits)).hasMessageContaining("a number has more than 1000 digits"));
        capped(100, () -> assertThatThrownBy(() -> rules("\\'".repeat(400_000)).checkEvaluable()).hasMessageContaining("is not supported"));
    }

    @Test
    void testExpressionsThatRepeatTheirOperand()
    {
        for (String template : List.of("nullif(%s, false)", "(%s BETWEEN true AND true)", "(%s IN (false, true))", "CASE %s WHEN false THEN false WHEN true THEN true END")) {
            String text = Stream.iterate("(s = 'a')", template::formatted).skip(90).findFirst().orElseThrow();
            capped(50, () -> check(text, "a"));
        }
    }

    @Test
    void testPatternsThatBacktrack()
    {
        String value = "a".repeat(100_000);
        capped(50, () -> check("s NOT LIKE '%sb'".formatted("%a".repeat(30)), value));
        capped(50, () -> assertThatThrownBy(() -> check("s RLIKE '%sb'".formatted(".*a".repeat(30)), value)).hasMessageContaining("matching the pattern takes too many steps"));
        capped(50, () -> assertThatThrownBy(() -> check("s RLIKE '^(a|bc)*$'", value.repeat(10))).hasMessageContaining("the value is too long for the pattern"));
    }

    /**
     * Returns the bytes that the work allocates, which bound the memory that it can hold.
     */
    private static long capped(long megabytes, Runnable work)
    {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long bytes = assertTimeoutPreemptively(TIME_CAP, () -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            work.run();
            return threads.getCurrentThreadAllocatedBytes() - before;
        });
        assertThat(bytes >> 20).as("megabytes allocated").isLessThan(megabytes);
        return bytes;
    }

    private static void read(String start, String repeated)
            throws IOException
    {
        byte[] part = repeated.repeat(10_000).getBytes(UTF_8);
        Stream<InputStream> parts = Stream.iterate(start.getBytes(UTF_8), _ -> part).map(ByteArrayInputStream::new);
        // Closing it would close each part
        InputStream endless = new SequenceInputStream(Iterators.asEnumeration(parts.iterator()))
        {
            @Override
            public void close() {}
        };
        ActionJson.read(endless, EnumSet.allOf(ActionKind.class), _ -> {});
    }

    private static Metadata commented(int length)
    {
        return TABLE.metadata().withDescription(Optional.of("x".repeat(length)));
    }

    private static TableDefinition create(List<DeltaField> columns)
    {
        return TableDefinition.create(new DeltaStruct(columns), List.of(), Map.of(), Optional.empty());
    }

    private static TableDefinition open(String schema)
    {
        return new TableDefinition(TABLE.protocol(), TABLE.metadata().withSchema(schema, List.of()), Optional.empty());
    }

    private static TableRules rules(String constraint)
    {
        return new TableRules(TABLE.schema(), Map.of("delta.constraints.c", constraint));
    }

    private static void check(String constraint, String value)
    {
        new NewRows(rules(constraint), Instant.EPOCH, _ -> () -> 0).inserted(new Page(text(value)));
    }

    private static Block text(String value)
    {
        return writeNativeValue(VARCHAR, utf8Slice(value));
    }
}
