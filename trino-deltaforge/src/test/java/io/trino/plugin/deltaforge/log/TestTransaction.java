package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.CommitResult.Committed;
import io.trino.plugin.deltaforge.log.CommitResult.Rejected;
import io.trino.plugin.deltaforge.log.CommitResult.Unknown;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.trino.plugin.deltaforge.log.TestingTable.LOCATION;
import static io.trino.plugin.deltaforge.log.TestingTable.OPERATION;
import static io.trino.plugin.deltaforge.log.TestingTable.SCHEMA;
import static io.trino.plugin.deltaforge.log.TestingTable.candidates;
import static io.trino.plugin.deltaforge.log.TestingTable.file;
import static io.trino.plugin.deltaforge.log.TestingTable.files;
import static io.trino.plugin.deltaforge.log.TestingTable.logFile;
import static io.trino.plugin.deltaforge.log.TestingTable.paths;
import static io.trino.plugin.deltaforge.log.table.WriteKind.APPEND;
import static io.trino.plugin.deltaforge.log.table.WriteKind.DELETE;
import static io.trino.plugin.deltaforge.log.table.WriteKind.METADATA;
import static io.trino.plugin.deltaforge.log.table.WriteKind.REWRITE;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTransaction
{
    private static final DeletionVectorDescriptor VECTOR = new DeletionVectorDescriptor("u", "01*zhl@^&yH)+oP+?.Z!", OptionalInt.of(1), 38, 3);

    @Test
    void testLines()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1));
        rewrite(table, "a", "b").commit(new Operation("OPTIMIZE", Map.of("predicate", "[]"), Map.of("numAddedFiles", 1L))).versionOrThrow();
        String text = new String(table.storage.newInputFile(logFile("00000000000000000002.json")).newStream().readAllBytes(), UTF_8);
        assertThat(text.replaceAll("\\d{13}", "T").replaceAll("[-\\w]{36}", "U")).isEqualTo(
                """
                {"commitInfo":{"timestamp":T,"operation":"OPTIMIZE","operationParameters":{"predicate":"[]"},"readVersion":1,"isolationLevel":"SnapshotIsolation",\
                "isBlindAppend":false,"operationMetrics":{"numAddedFiles":"1"},"engineInfo":"Trino-deltaforge","txnId":"U"}}
                {"remove":{"path":"a","deletionTimestamp":T,"dataChange":false,"extendedFileMetadata":true,"partitionValues":{},"size":101}}
                {"add":{"path":"b","partitionValues":{},"size":1,"modificationTime":2,"dataChange":false,"stats":"{\\"numRecords\\":10}"}}
                """);
    }

    @Test
    void testRacingAppends()
            throws Exception
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.ROW_TRACKING, "true", TableProperties.IN_COMMIT_TIMESTAMPS, "true"));
        try (ExecutorService executor = Executors.newFixedThreadPool(8)) {
            List<Future<Long>> versions = executor.invokeAll(IntStream.range(0, 60).<Callable<Long>>mapToObj(id -> () -> table.append(file("f" + id, id))).toList());
            assertThat(versions).map(Future::get).containsExactlyInAnyOrderElementsOf(LongStream.rangeClosed(1, 60).boxed().toList());
        }
        List<AddFile> files = files(table.uncached().latest());
        assertThat(files).hasSize(60).allMatch(file -> file.baseRowId().orElseThrow() == 10 * (file.defaultRowCommitVersion().orElseThrow() - 1));
        List<HistoryEntry> history = table.log.history(0, Long.MAX_VALUE).toList().reversed();
        assertThat(history).hasSize(61).map(HistoryEntry::timestamp).isSorted().doesNotHaveDuplicates();
        assertThat(history).allMatch(entry -> table.log.snapshotAt(entry.timestamp()).version() == entry.version());
        assertThat(table.logNames()).contains("60.checkpoint.parquet");
    }

    @Test
    void testTimeTravelAcrossInCommitTimestamps()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1));
        table.alter(definition -> definition.withConfiguration(Map.of(TableProperties.IN_COMMIT_TIMESTAMPS, "true")));
        HistoryEntry enabling = table.log.history(2, 2).findFirst().orElseThrow();
        assertThat(table.log.latest().definition().properties().values())
                .containsEntry(TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_VERSION, "2")
                .containsEntry(TableProperties.IN_COMMIT_TIMESTAMPS_SINCE_TIME, Long.toString(enabling.timestamp().toEpochMilli()));
        table.write("00000000000000000003.json", "{\"commitInfo\":{\"inCommitTimestamp\":4000000000000}}");
        table.append();

        assertThat(table.log.snapshotAt(table.log.history(0, 0).findFirst().orElseThrow().timestamp()).version()).isZero();
        assertThat(LongStream.of(-1, 0, 1).mapToObj(offset -> table.log.snapshotAt(Instant.ofEpochMilli(4_000_000_000_000L + offset)).version())).containsExactly(2L, 3L, 4L);
        assertThatThrownBy(() -> table.log.snapshotAt(Instant.EPOCH)).hasMessageContaining("has no version at or before 1970");
        assertThatThrownBy(() -> table.log.snapshotAt(5)).hasMessageContaining("The latest version is 4");
    }

    @Test
    void testAppendAndRewriteSurviveEachOtherAndKeyChanges()
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.INDEXED_COLUMN_COUNT, "1"));
        table.append(file("a", 1), file("b", 2));
        Transaction append = table.log.latest().newTransaction(APPEND).add(List.of(file("c", 3)));
        Transaction rewrite = rewrite(table, "a", "a2");

        table.append(file("d", 4));
        table.alter(definition -> definition.withClusteringKeys(List.of("name")));
        rewrite(table, "b", "b2").commit(OPERATION).versionOrThrow();

        assertThat(rewrite.commit(OPERATION)).isEqualTo(new Committed(5));
        assertThat(append.commit(OPERATION)).isEqualTo(new Committed(6));
        assertThat(paths(table.log.latest())).containsExactlyInAnyOrder("a2", "b2", "c", "d");
        assertThat(table.uncached().latest().definition().properties().values()).containsEntry(TableProperties.STATISTICS_COLUMNS, "id,name");
    }

    @Test
    void testRewriteDoesNotBringDeletedRowsBack()
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.DELETION_VECTORS, "true", TableProperties.ROW_TRACKING, "true"));
        table.append(file("a", 1));
        Transaction rewrite = rewrite(table, "a", "b");
        AddFile old = files(table.log.latest()).getFirst();
        table.log.latest().newTransaction(DELETE).remove(List.of(old)).add(List.of(old.withDeletionVector(VECTOR, 10))).commit(OPERATION).versionOrThrow();
        assertRejected(rewrite, "removed or changed the file a");

        table.alter(definition -> definition.withConfiguration(Map.of(TableProperties.DELETION_VECTORS, "false")));
        table.log.latest().writeCheckpoint();
        FileBatch batch = table.uncached().latest().files(List.of()).findFirst().orElseThrow();
        int position = batch.livePositions()[0];
        assertThat(batch.file(position).deletionVector()).contains(VECTOR);
        assertThat(batch.file(position).baseRowId()).isEqualTo(old.baseRowId());
        assertThat(List.of(batch.recordCount(position), batch.deletedRows(position))).containsExactly(10L, 3L);
    }

    @Test
    void testReads()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1), file("b", 2));
        Snapshot start = table.log.latest();
        FieldPath id = FieldPath.of(SCHEMA.fields().getFirst());
        table.append(file("c", 3));
        rewrite(table, "b", "b2").commit(OPERATION).versionOrThrow();

        assertRejected(start.newTransaction(DELETE).readMatching(batch -> candidates(batch, id, 3L).length > 0), "version 2 (WRITE) added rows");
        assertRejected(start.newTransaction(DELETE).readWholeTable(), "added rows");
        assertRejected(start.newTransaction(APPEND).readFiles(List.of(file("b", 2))), "the file b");
        assertThat(start.newTransaction(DELETE).readMatching(batch -> candidates(batch, id, 1L).length > 0).remove(List.of(file("a", 1))).commit(OPERATION)).isEqualTo(new Committed(4));
    }

    @Test
    void testDefinitionConflicts()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1));
        Snapshot start = table.log.latest();
        table.alter(definition -> definition.withConfiguration(Map.of(TableProperties.APPEND_ONLY, "true")));
        assertRejected(start.newTransaction(METADATA).setDefinition(start.definition().withClusteringKeys(List.of("id"))), "changed the table's definition");
        assertRejected(start.newTransaction(DELETE).remove(List.of(file("a", 1))), "append-only");

        table.alter(definition -> definition.withSchema(new DeltaStruct(List.of(DeltaField.of("other", LONG)))));
        assertRejected(start.newTransaction(APPEND).add(List.of(file("b", 1))), "changed the table's columns");

        TableDefinition other = TableDefinition.create(SCHEMA, List.of(), Map.of(), Optional.empty());
        assertRejected(table.log.create(other), "already exists");
        table.storage.deleteDirectory(LOCATION);
        assertRejected(start.newTransaction(APPEND), "There is no Delta table");
        table.log.create(other).commit(OPERATION).versionOrThrow();
        table.append();
        assertRejected(start.newTransaction(APPEND), "the table was replaced");
    }

    @Test
    void testIdentityValuesAreHandedOutOnce()
    {
        DeltaField id = DeltaField.of("id", LONG).withMetadata("delta.identity.start", Optional.of("1")).withMetadata("delta.identity.step", Optional.of("1"));
        TestingTable table = TestingTable.create(TableDefinition.create(new DeltaStruct(List.of(id)), List.of(), Map.of(), Optional.empty()));
        Snapshot start = table.log.latest();
        start.newTransaction(APPEND).add(List.of(file("a", 1))).useIdentityValues(10).commit(OPERATION).versionOrThrow();
        assertRejected(start.newTransaction(APPEND).add(List.of(file("b", 1))).useIdentityValues(5), "took values of an identity column");

        start.newTransaction(APPEND).add(List.of(file("explicit", 99))).useIdentityValues(0).commit(OPERATION).versionOrThrow();
        assertThat(table.log.latest().definition().schema().fields().getFirst().metadata()).containsEntry("delta.identity.highWaterMark", "10");
    }

    @Test
    void testErrorAfterTheCommitWasWritten()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.fault = (method, request) -> {
            Object result = request.send();
            if (method.equals("createExclusive")) {
                throw new IOException("timed out");
            }
            return result;
        };
        assertThat(table.append(file("a", 1))).isEqualTo(1);
        assertThat(table.log.latest().version()).isEqualTo(1);
    }

    @Test
    void testErrorWhileAnotherWriterWins()
    {
        TestingTable table = TestingTable.create(Map.of());
        AtomicBoolean failed = new AtomicBoolean();
        table.fault = (method, request) -> {
            if (method.equals("createExclusive") && !failed.getAndSet(true)) {
                table.writeCommit(1, file("theirs", 1));
                throw new IOException("timed out");
            }
            return request.send();
        };
        assertThat(table.append(file("ours", 1))).isEqualTo(2);
        assertThat(paths(table.log.latest())).containsExactly("theirs", "ours");
    }

    @Test
    void testUnknownAndRefusedCommits()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.fault = failing("createExclusive", new IOException("timed out"));
        assertThat(table.log.latest().newTransaction(APPEND).commit(OPERATION)).isInstanceOf(Unknown.class);
        table.fault = failing("createExclusive", new AccessDeniedException("read-only"));
        assertRejected(table.log.latest().newTransaction(APPEND), "storage refused");
    }

    @Test
    void testFailedCheckpointLeavesNothing()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "1"));
        table.fault = failing("renameFile", new IOException("disk full"));
        assertThat(table.append(file("a", 1))).isEqualTo(1);
        assertThat(table.logNames()).containsExactlyInAnyOrder("0.json", "1.json");
    }

    private static TestingTable.Fault failing(String failingMethod, IOException failure)
    {
        return (method, request) -> {
            if (method.equals(failingMethod)) {
                throw failure;
            }
            return request.send();
        };
    }

    private static Transaction rewrite(TestingTable table, String from, String to)
    {
        Snapshot snapshot = table.log.latest();
        return snapshot.newTransaction(REWRITE)
                .remove(files(snapshot).stream().filter(file -> file.path().equals(from)).toList())
                .add(List.of(AddFile.of(to, Map.of(), 1, 2, "{\"numRecords\":10}")));
    }

    private static void assertRejected(Transaction transaction, String message)
    {
        assertThat(transaction.commit(OPERATION)).isInstanceOfSatisfying(Rejected.class, rejected -> assertThat(rejected.cause()).hasMessageContaining(message));
    }
}
