package io.trino.plugin.deltaforge.log;

import com.google.common.reflect.Reflection;
import io.airlift.units.DataSize;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionKind;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ApplicationTransaction;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.action.DomainMetadata;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.SchemaJson;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.Invocations.forward;
import static io.trino.plugin.deltaforge.log.TestingTable.LOCATION;
import static io.trino.plugin.deltaforge.log.TestingTable.OPERATION;
import static io.trino.plugin.deltaforge.log.TestingTable.SCHEMA;
import static io.trino.plugin.deltaforge.log.TestingTable.file;
import static io.trino.plugin.deltaforge.log.TestingTable.files;
import static io.trino.plugin.deltaforge.log.TestingTable.logFile;
import static io.trino.plugin.deltaforge.log.TestingTable.paths;
import static io.trino.plugin.deltaforge.log.TestingTable.select;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestReplay
{
    @Test
    void testAgreesWithModel()
    {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            TestingTable table = TestingTable.create(Map.of(
                    TableProperties.DELETION_VECTORS, "true",
                    TableProperties.CHECKPOINT_STATS_AS_JSON, Boolean.toString(seed % 3 != 0),
                    TableProperties.CHECKPOINT_STATS_AS_STRUCT, Boolean.toString(seed % 3 != 1)));
            Map<String, AddFile> live = new LinkedHashMap<>();
            Set<FileKey> tombstones = new HashSet<>();
            List<List<AddFile>> versions = new ArrayList<>(List.of(List.of()));
            for (int version = 1; version <= 40; version++) {
                List<Action> actions = randomCommit(random, version, live, tombstones);
                table.writeCommit(version, actions.toArray(Action[]::new));
                versions.add(List.copyOf(live.values()));
                if (random.nextInt(3) == 0) {
                    continue;
                }
                TableLog log = random.nextInt(3) == 0 ? table.uncached() : table.log;
                Snapshot snapshot = log.latest();
                assertThat(files(snapshot)).as("seed %s version %s", seed, version).containsExactlyInAnyOrderElementsOf(live.values());
                long id = random.nextInt(5);
                assertThat(select(snapshot, "id", id)).containsExactlyInAnyOrderElementsOf(live.values().stream().filter(file -> file.size() == 100 + id).map(AddFile::path).toList());
                List<FileKey> removed = new ArrayList<>();
                snapshot.forEachTombstone(tombstone -> removed.add(FileKey.of(tombstone)));
                assertThat(removed).containsExactlyInAnyOrderElementsOf(tombstones);
                int earlier = random.nextInt(version);
                assertThat(files(log.snapshotAt(earlier))).containsExactlyInAnyOrderElementsOf(versions.get(earlier));
                if (random.nextInt(4) == 0) {
                    snapshot.writeCheckpoint();
                }
            }
        }
    }

    private static List<Action> randomCommit(Random random, int version, Map<String, AddFile> live, Set<FileKey> tombstones)
    {
        List<Action> actions = new ArrayList<>();
        for (int name : random.ints(0, 15).distinct().limit(random.nextInt(5)).toArray()) {
            AddFile fresh = file("a b/%:" + name, random.nextInt(5)).withDataChange(false);
            AddFile old = live.remove(fresh.path());
            AddFile next = fresh;
            if (old != null) {
                next = switch (random.nextInt(3)) {
                    case 0 -> null;
                    case 1 -> old.withDeletionVector(new DeletionVectorDescriptor("u", "vector", OptionalInt.of(version), 38, 3), 10);
                    default -> old.withClustering(Optional.of("provider"), Collections.singletonMap("tag", random.nextBoolean() ? null : "v" + version)).withRowIds(name, version);
                };
                if (next == null || !FileKey.of(next).equals(FileKey.of(old))) {
                    actions.add(old.toRemove(System.currentTimeMillis(), true));
                    tombstones.add(FileKey.of(old));
                }
            }
            if (next != null) {
                actions.add(next);
                live.put(next.path(), next);
                tombstones.remove(FileKey.of(next));
            }
        }
        Collections.shuffle(actions, random);
        return actions;
    }

    @Test
    void testWarmQueriesReadOnlyNewCommits()
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "2"));
        table.append(file("a", 1), file("b", 2));
        table.append(file("c", 3));
        table.write("00000000000000000000.json", "never read again");
        TableLog log = TestingTable.newLogs(new LogConfig().getCacheMaxRetainedSize()).open(table.recording(), LOCATION);
        assertThat(select(log.latest(), "id", 2L)).containsExactly("b");

        table.requests.clear();
        assertThat(select(log.latest(), "id", 1L)).containsExactly("a");
        assertThat(table.requests).hasSize(3);

        // The first commit after a checkpoint has its paths read, once
        table.writeCommit(3, file("e", 5));
        assertThat(select(log.latest(), "id", 5L)).containsExactly("e");
        table.writeCommit(4, file("a", 1).toRemove(1, true), file("d", 1));
        table.requests.clear();
        assertThat(select(log.latest(), "id", 1L)).containsExactly("d");
        assertThat(table.requests).hasSize(4);
    }

    @Test
    void testLazyLoadsUseTheCallersFileSystem()
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "1"));
        table.append(file("a", 1));
        TableLogs logs = TestingTable.newLogs(new LogConfig().getCacheMaxRetainedSize());
        table.requests.clear();
        logs.open(table.recording(), LOCATION).latest().definition();
        assertThat(table.requests).filteredOn(request -> request.endsWith(".parquet")).hasSize(1);

        table.requests.clear();
        assertThat(select(logs.open(table.storage, LOCATION).latest(), "id", 1L)).containsExactly("a");
        assertThat(table.requests).isEmpty();
    }

    @Test
    void testTableCreatedAgainInPlace()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1));
        assertThat(paths(table.log.latest())).containsExactly("a");

        table.storage.deleteDirectory(LOCATION);
        assertThat(table.log.findLatest()).isEmpty();
        table.uncached().create(TableDefinition.create(SCHEMA, List.of(), Map.of(), Optional.empty())).commit(OPERATION).versionOrThrow();
        table.writeCommit(1, file("b", 1));
        assertThat(paths(table.log.latest())).containsExactly("b");
    }

    @Test
    void testCleanupKeepsEverythingInTheCheckpoint()
            throws IOException
    {
        TestingTable table = TestingTable.create(TableDefinition.create(SCHEMA, List.of(), Map.of(TableProperties.CHECKPOINT_INTERVAL, "3"), Optional.empty()).withClusteringKeys(List.of("name")));
        AddFile marked = file("a", 1).withClustering(Optional.of("deltaforge"), Map.of("k", "v")).withDataChange(false);
        table.append(marked);
        table.writeCommit(2, new DomainMetadata("other", "{}", false), new DomainMetadata("gone", "{}", true), new ApplicationTransaction("stream", 7, OptionalLong.empty()));
        for (int version = 3; version <= 7; version++) {
            table.append();
        }
        TableDefinition definition = table.log.latest().definition();

        cleanUp(table, definition, Duration.ofDays(29));
        cleanUp(table, definition.withConfiguration(Map.of(TableProperties.EXPIRED_LOG_CLEANUP, "false")), Duration.ofDays(40));
        cleanUp(table, definition.withConfiguration(Map.of("delta.requireCheckpointProtectionBeforeVersion", "7")), Duration.ofDays(40));
        assertThat(table.logNames()).contains("0.json");
        cleanUp(table, definition, Duration.ofDays(40));
        assertThat(table.logNames()).containsExactlyInAnyOrder("6.checkpoint.parquet", "6.json", "7.json", "_last_checkpoint");

        Snapshot snapshot = table.log.latest();
        assertThat(snapshot.definition()).isEqualTo(definition);
        assertThat(files(snapshot)).containsExactly(marked);
        assertThat(snapshot.actions().domains()).containsOnlyKeys("other", "delta.clustering");
        assertThat(snapshot.actions().transactions().get("stream").version()).isEqualTo(7);
        assertThatThrownBy(() -> table.log.snapshotAt(5)).hasMessageContaining("The earliest version is 6");
    }

    @Test
    void testCleanupOutOfOrderLeavesNoStaleVersionInAnObjectStore()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "2"));
        TrinoFileSystem bucket = Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> {
            arguments[0] = Location.of(arguments[0].toString().replace("s3://bucket", "memory://"));
            return forward(table.storage, method, arguments);
        });
        TableLog idle = TestingTable.newLogs(DataSize.of(1, DataSize.Unit.MEGABYTE)).open(bucket, Location.of("s3://bucket/table"));
        assertThat(idle.latest().version()).isZero();

        table.append(file("a", 1));
        table.append(file("b", 2));
        table.storage.deleteFile(TestingTable.logFile(LogStorage.versionName(1) + ".json"));
        assertThat(idle.latest().version()).isEqualTo(2);
    }

    private static void cleanUp(TestingTable table, TableDefinition definition, Duration later)
    {
        new LogCleanup(TestingTable.logStorage(table.storage, LOCATION), definition).run(Instant.now().plus(later));
    }

    @Test
    void testDamagedHintAndCheckpoint()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "2"));
        IntStream.rangeClosed(1, 5).forEach(id -> table.append(file("f" + id, id)));
        for (String hint : List.of("", "{\"version\":", "{\"version\":99}", "{\"version\":2}")) {
            table.write("_last_checkpoint", hint);
            assertThat(paths(table.uncached().latest())).hasSize(5);
        }
        table.write("00000000000000000005.checkpoint.0000000001.0000000002.parquet", "one of two parts");
        table.write("00000000000000000004.checkpoint.parquet", "damaged");
        assertThat(paths(table.uncached().latest())).hasSize(5);

        table.storage.deleteFile(logFile("00000000000000000003.json"));
        assertThatThrownBy(() -> table.uncached().latest()).hasMessageContaining("00000000000000000004.checkpoint.parquet");
    }

    @Test
    void testSchemaReplacedAfterCheckpoint()
    {
        for (String json : List.of("true", "false")) {
            TableDefinition before = TableDefinition.create(SCHEMA, List.of("name"), Map.of(TableProperties.CHECKPOINT_STATS_AS_JSON, json), Optional.empty());
            TestingTable table = TestingTable.create(before);
            AddFile old = AddFile.of("old", Map.of("name", "text"), 1, 1, file("", 1).stats().orElseThrow());
            table.append(old, AddFile.of("kept", Map.of("name", "8"), 1, 1, "{\"numRecords\":1}"));
            table.log.latest().writeCheckpoint();
            String swapped = SchemaJson.format(new DeltaStruct(List.of(DeltaField.of("id", STRING), DeltaField.of("name", LONG))));
            table.writeCommit(
                    2,
                    before.metadata().withSchema(swapped, List.of("name")),
                    old.toRemove(1, true),
                    AddFile.of("new", Map.of("name", "7"), 1, 1, "{\"numRecords\":1,\"minValues\":{\"id\":\"x\"},\"maxValues\":{\"id\":\"x\"}}"));
            for (int round = 0; round < 2; round++) {
                Snapshot snapshot = table.uncached().latest();
                assertThat(select(snapshot, "id", utf8Slice("y"))).containsExactly("kept");
                assertThat(select(snapshot, "name", 7L)).containsExactly("new");
                snapshot.writeCheckpoint();
            }
        }
    }

    @Test
    void testMicrosecondsSurviveTypedStatistics()
    {
        DeltaField column = DeltaField.of("at", TIMESTAMP);
        TestingTable table = TestingTable.create(TableDefinition.create(new DeltaStruct(List.of(column)), List.of(), Map.of(TableProperties.CHECKPOINT_STATS_AS_JSON, "false"), Optional.empty()));
        table.append(AddFile.of("a", Map.of(), 1, 1, "{\"numRecords\":1,\"minValues\":{\"at\":\"2024-01-01T00:00:00.000Z\"},\"maxValues\":{\"at\":\"2024-01-01T00:00:00.000Z\"}}"));
        for (int round = 0; round < 3; round++) {
            Snapshot snapshot = table.uncached().latest();
            assertThat(select(snapshot, "at", PartitionValues.parse(column, "2024-01-01 00:00:00.000500"))).containsExactly("a");
            assertThat(select(snapshot, "at", PartitionValues.parse(column, "2024-01-01 00:00:00.001"))).isEmpty();
            snapshot.writeCheckpoint();
            table.append();
        }
    }

    @Test
    void testLargeCheckpointIsWrittenAndReadInPieces()
    {
        TestingTable table = TestingTable.create(Map.of());
        Random random = new Random(1);
        byte[] noise = new byte[15_000];
        table.append(IntStream.range(0, 1000).mapToObj(id -> {
            random.nextBytes(noise);
            return file("f" + id, id).withStats(file("", id).stats().map(json -> json.replaceFirst("}$", ",\"other\":\"" + HexFormat.of().formatHex(noise) + "\"}")));
        }).toArray(AddFile[]::new));
        table.log.latest().writeCheckpoint();

        Snapshot snapshot = table.uncached().latest();
        assertThat(snapshot.files(List.of()).map(FileBatch::liveCount)).hasSizeGreaterThan(1).allMatch(count -> count < 700);
        assertThat(files(snapshot)).isEqualTo(files(table.log.latest())).hasSize(1000);
        assertThat(select(snapshot, "id", 999L)).containsExactly("f999");
    }

    @Test
    void testPaths()
    {
        assertThat(file("p=a%3Ab/x y+#?é:.parquet", 1).path()).isEqualTo("p=a%253Ab/x%20y+%23%3F%C3%A9%3A.parquet");
        assertThat(file("p=a%3Ab/x y+#?é:.parquet", 1).location(LOCATION)).hasToString("memory:///table/p=a%3Ab/x y+#?é:.parquet");
        assertThat(LogPaths.resolve(LOCATION, "file:/other/a%20b")).hasToString("file:///other/a b");
        assertThat(LogPaths.resolve(LOCATION, "s3://bucket/100%")).hasToString("s3://bucket/100%");
        assertThat(LogPaths.resolve(LOCATION, "t=12:30/a")).hasToString("memory:///table/t=12:30/a");
        assertThat(LogPaths.canonical("/a/b")).isEqualTo(LogPaths.canonical("file:///a/b"));
    }

    @Test
    void testUnknownActionsAndFields()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.write("00000000000000000001.json",
                """
                {"future":{"a":[1]}}

                {"add":{"path":"a","size":1,"dataChange":true,"partitionValues":null,"tags":null,"stats":null,"future":1},"remove":null}
                {"commitInfo":{"operation":7,"operationParameters":{"auto":false}}}""");
        assertThat(paths(table.log.latest())).containsExactly("a");
        List<Action> actions = new ArrayList<>();
        table.log.forEachAction(1, EnumSet.allOf(ActionKind.class), actions::add);
        assertThat(actions).map(ActionKind::of).containsExactly(ActionKind.ADD, ActionKind.COMMIT_INFO);
        assertThat(table.log.latest().commitInfo().orElseThrow().operationParameters()).isEqualTo(Map.of("auto", "false"));

        table.write("00000000000000000002.json", "{\"add\":{\"path\":\"b\"");
        assertThatThrownBy(table.log::latest).hasMessageContaining("00000000000000000002.json is damaged");
    }
}
