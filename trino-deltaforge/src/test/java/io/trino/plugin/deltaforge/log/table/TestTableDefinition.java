package io.trino.plugin.deltaforge.log.table;

import io.airlift.json.JsonCodec;
import io.trino.plugin.deltaforge.log.action.Metadata;
import io.trino.plugin.deltaforge.log.action.Protocol;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.DeltaArray;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.table.TableProperties.COLUMN_MAPPING_MODE;
import static io.trino.plugin.deltaforge.log.table.TableProperties.INDEXED_COLUMN_COUNT;
import static io.trino.plugin.deltaforge.log.table.TableProperties.LOG_RETENTION;
import static io.trino.plugin.deltaforge.log.table.TableProperties.MAX_COLUMN_ID;
import static io.trino.plugin.deltaforge.log.table.TableProperties.STATISTICS_COLUMNS;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.BOOLEAN;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP_NTZ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTableDefinition
{
    private static final DeltaStruct SCHEMA = struct(
            DeltaField.of("Id", LONG),
            DeltaField.of("flag", BOOLEAN),
            DeltaField.of("Address", struct(DeltaField.of("Zip", STRING), DeltaField.of("o`dd.", STRING))),
            DeltaField.of("a.b", LONG),
            DeltaField.of("items", new DeltaArray(struct(DeltaField.of("x", LONG)), true)));

    @Test
    void testProtocols()
    {
        assertThat(create(Map.of()).protocol()).isEqualTo(protocol(1, 2, null, null));
        assertThat(create(Map.of(TableProperties.CHANGE_DATA_FEED, "TRUE")).protocol()).isEqualTo(protocol(1, 4, null, null));
        assertThat(create(Map.of(COLUMN_MAPPING_MODE, "name")).protocol()).isEqualTo(protocol(2, 5, null, null));
        assertThat(create(Map.of()).withClusteringKeys(List.of("id")).protocol()).isEqualTo(protocol(1, 7, null, "appendOnly invariants domainMetadata clustering"));
        assertThat(create(Map.of()).withSchema(struct(DeltaField.of("at", new DeltaArray(TIMESTAMP_NTZ, true)))).protocol()).isEqualTo(protocol(3, 7, "timestampNtz", "appendOnly invariants timestampNtz"));
        assertThat(create(Map.of(COLUMN_MAPPING_MODE, "id")).withConfiguration(Map.of(TableProperties.DELETION_VECTORS, "true")).protocol())
                .isEqualTo(protocol(3, 7, "columnMapping deletionVectors", "appendOnly invariants checkConstraints changeDataFeed generatedColumns columnMapping deletionVectors"));
    }

    @Test
    void testColumnMappingIsDeclaredToReaders()
    {
        // As Databricks writes it for identity columns
        TableDefinition table = withProtocol(protocol(1, 6, null, null));
        String legacy = "appendOnly invariants checkConstraints changeDataFeed generatedColumns identityColumns domainMetadata clustering";
        assertThat(table.withConfiguration(Map.of(COLUMN_MAPPING_MODE, "name")).protocol()).isEqualTo(protocol(2, 6, null, null));
        assertThat(table.withClusteringKeys(List.of("id")).protocol()).isEqualTo(protocol(1, 7, null, legacy));
        assertThat(table.withClusteringKeys(List.of("id")).withConfiguration(Map.of(COLUMN_MAPPING_MODE, "name")).protocol()).isEqualTo(protocol(2, 7, null, legacy + " columnMapping"));

        // A mapping that only one side was told of is honoured, and the next change tells the other
        Map.of(protocol(1, 6, null, null), protocol(2, 6, null, null), protocol(2, 7, null, "invariants"), protocol(2, 7, null, "invariants columnMapping")).forEach((before, after) -> {
            TableDefinition mapped = new TableDefinition(before, create(Map.of(COLUMN_MAPPING_MODE, "name")).metadata(), Optional.empty());
            assertThat(mapped.mappingMode()).isEqualTo(ColumnMappingMode.NAME);
            assertThat(mapped.withComment(Optional.of("c")).protocol()).isEqualTo(after);
        });
    }

    @Test
    void testListOfFeaturesCoversAllThatIsUsed()
    {
        TableDefinition bare = withProtocol(protocol(1, 7, null, "appendOnly"));
        assertThat(bare.withSchema(struct(DeltaField.of("n", LONG).withNullable(false))).protocol()).isEqualTo(protocol(1, 7, null, "appendOnly invariants"));

        Metadata local = create(Map.of()).withSchema(struct(DeltaField.of("at", TIMESTAMP_NTZ))).metadata();
        TableDefinition legacy = new TableDefinition(protocol(1, 2, null, null), local, Optional.empty());
        assertThat(legacy.withComment(Optional.of("c")).protocol()).isEqualTo(legacy.protocol());
        assertThat(legacy.withClusteringKeys(List.of("at")).protocol()).isEqualTo(protocol(3, 7, "timestampNtz", "appendOnly invariants domainMetadata clustering timestampNtz"));

        TableDefinition idle = new TableDefinition(protocol(1, 2, null, null), create(Map.of(TableProperties.CHANGE_DATA_FEED, "true")).metadata(), Optional.empty());
        assertThatThrownBy(() -> idle.withClusteringKeys(List.of("id"))).hasMessageContaining("a property turns on the Delta feature changeDataFeed, which the protocol lacks");
        assertThat(idle.withConfiguration(Map.of(TableProperties.CHANGE_DATA_FEED, "false")).withClusteringKeys(List.of("id")).clusteringKeys()).hasSize(1);
    }

    @Test
    void testRecordedTypeChanges()
    {
        BiFunction<String, String, TableDefinition> changed = (from, to) -> TableDefinition.create(
                struct(DeltaField.of("c", STRING).withMetadata(SchemaJson.TYPE_CHANGES, Optional.of("[{\"fromType\":\"%s\",\"toType\":\"%s\"}]".formatted(from, to)))),
                List.of(),
                Map.of(TableProperties.TYPE_WIDENING, "true"),
                Optional.empty());
        assertThat(List.of(changed.apply("integer", "decimal(12,2)"), changed.apply("varchar(3)", "string"))).allMatch(table -> table.uses(TableFeature.TYPE_WIDENING));
        assertThatThrownBy(() -> changed.apply("long", "double")).hasMessageContaining("the type of c was changed from long to double");
    }

    @Test
    void testUserDefinedTypeIsKept()
    {
        String vector = "{\"type\":\"udt\",\"class\":\"Vector\",\"sqlType\":%s}".formatted(SchemaJson.format(struct(DeltaField.of("size", LONG))));
        TableDefinition table = withSchemaText(SchemaJson.format(struct(DeltaField.of("v", new DeltaArray(STRING, true)))).replace("\"string\"", vector));
        assertThat(new SchemaChanges(table).addColumn(DeltaField.of("n", LONG), 0).metadata().schemaString()).contains(vector).doesNotContain("deltaforge");
        assertThatThrownBy(() -> table.withConfiguration(Map.of(COLUMN_MAPPING_MODE, "name"))).hasMessageContaining("v would lose the user-defined type");
    }

    @Test
    void testFieldsThatCannotBeToldApart()
    {
        assertThatThrownBy(() -> withSchemaText(SchemaJson.format(struct(DeltaField.of("a", LONG), DeltaField.of("A", LONG))))).hasMessage("field A has the name of another field");
        TableDefinition mapped = create(Map.of(COLUMN_MAPPING_MODE, "id"));
        Map.of("col-[-\\w]+", "physical name", "(?<=\\.id\":)\\d+", "id").forEach((pattern, what) -> assertThatThrownBy(() -> SchemaJson.parse(mapped.metadata().schemaString().replaceAll(pattern, "1"), ColumnMappingMode.ID))
                .hasMessageContaining("has the %s of another field", what));
    }

    @Test
    void testRefusals()
    {
        assertThatThrownBy(() -> withProtocol(protocol(3, 7, "catalogManaged", "catalogManaged"))).hasMessageContaining("Cannot read the table: it needs the Delta feature catalogManaged");
        assertThatThrownBy(() -> withProtocol(protocol(1, 7, null, "liquid")).checkWritable(WriteKind.METADATA)).hasMessageContaining("feature liquid");
        withProtocol(protocol(1, 7, null, "generatedColumns checkConstraints icebergCompatV2")).checkWritable(WriteKind.APPEND);

        TableDefinition constrained = create(Map.of("delta.constraints.positive", "hash(id) > 0"));
        assertThatThrownBy(() -> constrained.checkWritable(WriteKind.APPEND)).hasMessageContaining("hash(id) > 0");
        constrained.checkWritable(WriteKind.REWRITE);
        constrained.checkWritable(WriteKind.DELETE);

        assertThatThrownBy(() -> TableDefinition.create(struct(DeltaField.of("a b", LONG)), List.of(), Map.of(), Optional.empty())).hasMessageContaining("column_mapping_mode");
        assertThatThrownBy(() -> create(Map.of(COLUMN_MAPPING_MODE, "name")).withConfiguration(Map.of(COLUMN_MAPPING_MODE, "none"))).hasMessageContaining("from NAME to NONE");
    }

    @Test
    void testClusteringKeys()
    {
        TableDefinition plain = create(Map.of());
        assertThat(plain.withClusteringKeys(List.of())).isEqualTo(plain);
        TableDefinition clustered = plain.withClusteringKeys(List.of("ID", "address.ZIP", "a.b", "\"address\".`o``dd.`"));
        assertThat(clustered.clusteringDomain()).contains("{\"clusteringColumns\":[[\"Id\"],[\"Address\",\"Zip\"],[\"a.b\"],[\"Address\",\"o`dd.\"]],\"domainName\":\"delta.clustering\"}");
        assertThat(clustered.metadata()).isEqualTo(plain.metadata());
        List<String> shown = clustered.clusteringKeys().stream().map(FieldNames::format).toList();
        assertThat(shown).containsExactly("id", "address.zip", "`a.b`", "address.`o``dd.`");
        assertThat(plain.withClusteringKeys(shown)).isEqualTo(clustered);
        assertThat(clustered.withClusteringKeys(List.of()).clusteringDomain()).contains("{\"clusteringColumns\":[],\"domainName\":\"delta.clustering\"}");

        JsonCodec<TableDefinition> codec = JsonCodec.jsonCodec(TableDefinition.class);
        assertThat(codec.fromJson(codec.toJson(clustered))).isEqualTo(clustered);
    }

    @Test
    void testUnsuitableKeys()
    {
        Map.of(
                        List.of("nope"), "no such column. Choose from: id, address.zip",
                        List.of("address."), "no such column",
                        List.of("items.x"), "no such column",
                        List.of("address"), "it is a row, and only its fields have min/max statistics. Choose from: address.zip",
                        List.of("flag"), "type boolean has no min/max statistics",
                        List.of("id", "`ID`"), "listed more than once",
                        Collections.nCopies(10, "id"), "the limit is 9")
                .forEach((keys, message) -> assertThatThrownBy(() -> create(Map.of()).withClusteringKeys(keys)).hasMessageContaining(message));
        assertThatThrownBy(() -> TableDefinition.create(SCHEMA, List.of("FLAG"), Map.of(), Optional.empty()).withClusteringKeys(List.of("id"))).hasMessageContaining("Cannot cluster a partitioned table");
    }

    @Test
    void testKeysGetStatistics()
    {
        assertThat(create(Map.of(INDEXED_COLUMN_COUNT, "3")).statisticsColumns()).map(FieldPath::toString).containsExactly("Id", "flag", "Address.Zip");
        assertThat(create(Map.of(INDEXED_COLUMN_COUNT, "3")).withClusteringKeys(List.of("a.b")).properties().values()).containsEntry(STATISTICS_COLUMNS, "Id,Address.Zip,`a.b`");
        assertThat(create(Map.of(STATISTICS_COLUMNS, " address , `A.b`")).withClusteringKeys(List.of("address.zip", "id")).properties().values()).containsEntry(STATISTICS_COLUMNS, "Address,`a.b`,Id");
    }

    @Test
    void testColumnMapping()
    {
        TableDefinition table = create(Map.of(COLUMN_MAPPING_MODE, "name", STATISTICS_COLUMNS, "id")).withClusteringKeys(List.of("id"));
        assertThat(Fields.all(table.schema()).map(field -> field.id().orElseThrow())).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7, 8);
        DeltaField key = table.schema().fields().getFirst();
        assertThat(table.clusteringDomain().orElseThrow()).contains(key.physicalName()).contains("col-");

        TableDefinition changed = table.withSchema(struct(new DeltaField("renamed", LONG, true, key.physicalName(), key.id(), key.metadata()), DeltaField.of("flag", LONG)));
        assertThat(changed.clusteringKeys()).map(FieldNames::format).containsExactly("renamed");
        assertThat(changed.schema().fields().getLast().id()).hasValue(9);
        assertThat(changed.properties().values()).containsEntry(MAX_COLUMN_ID, "9").containsEntry(STATISTICS_COLUMNS, "renamed");
        assertThatThrownBy(() -> table.withSchema(struct(DeltaField.of("id", LONG)))).hasMessageContaining("Cannot drop id: it is a clustering key");

        TableDefinition upgraded = create(Map.of()).withConfiguration(Map.of(COLUMN_MAPPING_MODE, "name"));
        assertThat(Fields.all(upgraded.schema())).allMatch(field -> field.physicalName().equals(field.name()) && field.metadata().containsKey(SchemaJson.COLUMN_ID));
    }

    @Test
    void testDurations()
    {
        assertThat(Stream.of("interval 1 week", "INTERVAL 6 Days 24 hours", "168 hours", "+8 days -24 hours").map(text -> create(Map.of(LOG_RETENTION, text)).properties().logRetention())).containsOnly(Duration.ofDays(7));
        for (String text : List.of("interval 1 month", "-1 day", "1 day later", "")) {
            assertThatThrownBy(() -> create(Map.of(LOG_RETENTION, text))).hasMessageContaining("Set it to a duration");
        }
    }

    private static TableDefinition create(Map<String, String> configuration)
    {
        return TableDefinition.create(SCHEMA, List.of(), configuration, Optional.empty());
    }

    private static TableDefinition withSchemaText(String json)
    {
        return new TableDefinition(Protocols.INITIAL, create(Map.of()).metadata().withSchema(json, List.of()), Optional.empty());
    }

    private static TableDefinition withProtocol(Protocol protocol)
    {
        return new TableDefinition(protocol, create(Map.of()).metadata(), Optional.empty());
    }

    private static Protocol protocol(int reader, int writer, String readerFeatures, String writerFeatures)
    {
        return new Protocol(reader, writer, Optional.ofNullable(readerFeatures).map(names -> List.of(names.split(" "))), Optional.ofNullable(writerFeatures).map(names -> List.of(names.split(" "))));
    }

    private static DeltaStruct struct(DeltaField... fields)
    {
        return new DeltaStruct(List.of(fields));
    }
}
