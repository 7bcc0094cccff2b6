package io.trino.plugin.deltaforge.faults;

import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaDecimal;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaMap;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.plugin.deltaforge.statistics.LooseStatistics;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.plugin.deltaforge.statistics.StatisticsLayout;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BINARY;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BYTE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DATE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.DOUBLE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.FLOAT;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.VARIANT;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

/**
 * The parsers of the texts that a log or a statement holds. Whole lines are in {@code TestDamagedLog}, and vectors in {@code TestDeletionVectors}.
 */
final class TestFuzzedText
{
    private static final DeltaStruct SCALARS = new DeltaStruct(List.of(
            DeltaField.of("b", BYTE),
            DeltaField.of("n", LONG),
            DeltaField.of("f", FLOAT),
            DeltaField.of("x", DOUBLE),
            DeltaField.of("m", new DeltaDecimal(9, 2)),
            DeltaField.of("w", new DeltaDecimal(38, 10)),
            DeltaField.of("s", STRING),
            DeltaField.of("d", DATE),
            DeltaField.of("t", TIMESTAMP),
            DeltaField.of("u", TIMESTAMP_NTZ),
            DeltaField.of("y", BOOLEAN),
            DeltaField.of("z", BINARY)));
    private static final List<String> VALUES = List.of("-128", "7", "0.1", "-1.5E300", "12.34", "1e20", "text", "2024-01-31", "1901-01-31T12:00:00.123-08:00", "2024-01-31 12:00:00.5", "true", "a");

    @Test
    void testStatistics()
    {
        String bounds = "{'b':1,'n':2,'f':0.1,'x':'NaN','m':1.25,'w':1E20,'s':'a','d':'2024-01-31','t':'1901-01-31T12:00:00.123-08:00','u':'2024-01-31T12:00:00.123'}";
        String seed = "{'numRecords':5,'minValues':%1$s,'maxValues':%1$s,'nullCount':{'b':0,'s':5},'tightBounds':true}".formatted(bounds).replace('\'', '"');
        StatisticsLayout layout = new StatisticsLayout(SCALARS.leaves());
        Fuzzer.run(List.of(seed), json -> {
            // Statistics are optional, so no text is an error
            assertThatCode(() -> {
                Page page = layout.parse(writeNativeValue(VARCHAR, utf8Slice(json)));
                layout.format(page, 0);
                for (FieldPath column : SCALARS.leaves()) {
                    ColumnBounds parsed = layout.bounds(page, column, 32, _ -> false);
                    parsed.minimums();
                    parsed.maximums();
                }
            }).doesNotThrowAnyException();
            assertThat(StatisticsLayout.recordCount(LooseStatistics.loosen(Optional.of(json), 9, 1))).hasValue(9);
        });
    }

    @Test
    void testPartitionValues()
    {
        for (DeltaField column : SCALARS.fields()) {
            Type type = storedType(column.type());
            Fuzzer.run(List.of(VALUES.get(SCALARS.indexOf(column))), text -> {
                Object value = PartitionValues.parse(column, text);
                assertThat(PartitionValues.parse(column, PartitionValues.format(column.type(), writeNativeValue(type, value), 0))).isEqualTo(value);
            });
        }
    }

    @Test
    void testSchemas()
    {
        DeltaField widened = DeltaField.of("n", LONG).withMetadata(SchemaJson.TYPE_CHANGES, Optional.of("[{\"fromType\":\"integer\",\"toType\":\"long\"}]"));
        DeltaStruct schema = new DeltaStruct(List.of(
                widened.withComment(Optional.of("c")),
                DeltaField.of("p", new DeltaStruct(List.of(DeltaField.of("m", new DeltaDecimal(9, 2)), DeltaField.of("v", VARIANT)))),
                DeltaField.of("q", new DeltaMap(STRING, new DeltaArray(DATE, false), true))));
        for (String mode : List.of("none", "id")) {
            TableDefinition valid = TableDefinition.create(schema, List.of(), Map.of(TableProperties.COLUMN_MAPPING_MODE, mode, TableProperties.TYPE_WIDENING, "true"), Optional.empty());
            // Physical names are random
            AtomicInteger names = new AtomicInteger();
            String seed = Pattern.compile("col-[-\\w]+").matcher(valid.metadata().schemaString()).replaceAll(_ -> "c" + names.incrementAndGet());
            Fuzzer.run(List.of(seed), json -> {
                TableDefinition table;
                try {
                    table = new TableDefinition(valid.protocol(), valid.metadata().withSchema(json, List.of()), Optional.empty());
                }
                catch (IllegalArgumentException _) {
                    // The log names the table, and makes this a Trino error
                    return;
                }
                table.schema().fields().forEach(column -> storedType(column.type()));
                new StatisticsLayout(table.statisticsColumns()).struct();
                table.checkWritable(WriteKind.APPEND);
                assertThat(SchemaJson.parse(SchemaJson.format(table.schema()), table.mappingMode())).isEqualTo(table.schema());
            });
        }
    }

    @Test
    void testDurations()
    {
        Fuzzer.run(List.of("interval 1 week", "2 DAYS -3 hours 1.5 seconds"), text -> {
            Duration retention = new TableProperties(Map.of(TableProperties.LOG_RETENTION, text)).logRetention();
            assertThat(Instant.EPOCH.minus(retention).toEpochMilli()).isNotPositive();
        });
    }

    @Test
    void testKeyNames()
    {
        DeltaStruct inner = new DeltaStruct(List.of(DeltaField.of("İ", LONG), DeltaField.of("o`d.d", LONG), DeltaField.of("x", LONG)));
        DeltaStruct schema = new DeltaStruct(List.of(DeltaField.of("x", LONG), DeltaField.of("p", inner), DeltaField.of("p.x", LONG)));
        TableDefinition table = TableDefinition.create(schema, List.of(), Map.of(), Optional.empty());
        Fuzzer.run(List.of("X", "p . İ", "\"p\".`o``d.d`", "`p.x`"), name -> {
            assertThat(table.withConfiguration(Map.of(TableProperties.STATISTICS_COLUMNS, name)).statisticsColumns()).isSubsetOf(schema.leaves());
            TableDefinition clustered = table.withClusteringKeys(List.of(name));
            assertThat(table.withClusteringKeys(clustered.clusteringKeys().stream().map(FieldNames::format).toList())).isEqualTo(clustered);
        });
    }

    @Test
    void testExpressions()
    {
        Map<DeltaType, List<String>> seeds = Map.of(
                BOOLEAN, List.of(
                        "n BETWEEN b AND 10 OR s LIKE 'a%\\\\_' AND NOT y",
                        "(m IN (1, 2.5, NULL)) IS NOT TRUE AND s RLIKE '^[a-z]+$' OR z <=> X'0A'",
                        "CASE n WHEN 1 THEN isnan(f) ELSE d > DATE '2024-01-01' END"),
                new DeltaDecimal(20, 4), List.of("round(w / m, 2) % 7BD + pmod(n, 3Y) - floor(f)", "coalesce(nullif(abs(b + 1), 1), greatest(m, -2L), '1'::int)"),
                STRING, List.of("substring(upper(s), -2, n) || date_format(t, 'yyyy-MM') || CAST(m AS string) || '\\u0041'"),
                TIMESTAMP, List.of("if(year(u) > 1, date_trunc('week', t), date_add(d, 1))", "CAST(d + 1 AS timestamp)"));
        seeds.forEach((type, texts) -> Fuzzer.run(texts, text -> {
            DeltaField generated = DeltaField.of("g", type).withMetadataText(TableRules.GENERATION_EXPRESSION, Optional.of(text));
            DeltaStruct schema = new DeltaStruct(Stream.concat(SCALARS.fields().stream(), Stream.of(generated)).toList());
            Page row = new Page(schema.fields().stream()
                    .map(column -> writeNativeValue(storedType(column.type()), column.equals(generated) ? null : PartitionValues.parse(column, VALUES.get(schema.indexOf(column)))))
                    .toArray(Block[]::new));
            TableRules rules = new TableRules(schema, Map.of());
            rules.checkSurvives(schema);
            ColumnDefaults.describe(DeltaField.of("c", type).withMetadataText(ColumnDefaults.KEY, Optional.of(text)));
            new NewRows(rules, Instant.EPOCH, _ -> () -> 0).inserted(row);
        }));
    }
}
