package io.trino.plugin.deltaforge.log;

import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.faults.Fuzzer;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.CommitInfo;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.TableProperties;
import io.trino.plugin.deltaforge.parquet.ParquetCodec;
import io.trino.plugin.deltaforge.parquet.ParquetFileWriter;
import io.trino.plugin.deltaforge.parquet.RowGroupEncoder;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.BlockBuilder;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.log.TestingTable.LOCATION;
import static io.trino.plugin.deltaforge.log.TestingTable.file;
import static io.trino.plugin.deltaforge.log.TestingTable.files;
import static io.trino.plugin.deltaforge.log.TestingTable.logFile;
import static io.trino.plugin.deltaforge.log.TestingTable.paths;
import static io.trino.plugin.deltaforge.log.TestingTable.select;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestDamagedLog
{
    private static final String COMMIT = "00000000000000000001.json";
    private static final String VECTOR = "'deletionVector':{'storageType':'u','pathOrInlineDv':'01*zhl@^&yH)+oP+?.Z!','offset':1,'sizeInBytes':38,'cardinality':3}";

    @Test
    void testFuzzedLines()
    {
        List<String> seeds = Stream.of(
                        "{'add':{'path':'a%20b','partitionValues':{},'size':9,'modificationTime':1,'dataChange':true,'tags':{'k':'v'},'baseRowId':0," + VECTOR + ",'stats':'{}'}}",
                        "{'commitInfo':{'inCommitTimestamp':5,'operationMetrics':{'n':'1'}}}\n{'remove':{'path':'file:/a','deletionTimestamp':1,'dataChange':true,'size':9}}\n{'cdc':{'path':'c','size':1}}",
                        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['deletionVectors'],'writerFeatures':['deletionVectors']}}\n{'txn':{'appId':'a','version':1}}",
                        "{'domainMetadata':{'domain':'delta.clustering','configuration':'{\\'clusteringColumns\\':[[\\'id\\']]}','removed':false}}")
                .map(TestDamagedLog::json)
                .toList();
        TestingTable table = TestingTable.create(Map.of());
        Fuzzer.run(seeds, lines -> {
            table.requests.clear();
            table.write(COMMIT, lines);
            try {
                Snapshot snapshot = table.log.latest();
                files(snapshot).forEach(file -> file.location(LOCATION));
                select(snapshot, "id", 1L);
                snapshot.forEachTombstone(_ -> {});
                snapshot.history(0, 1).forEach(entry -> entry.commitInfo().ifPresent(CommitInfo::operationMetrics));
            }
            catch (TrinoException e) {
                assertThat(e).hasMessageContaining(LOCATION.toString());
                throw e;
            }
        });
    }

    @Test
    void testMissingFieldsAreNotTakenForZero()
    {
        Map.of(
                        "", "it is empty",
                        "{'add':{'path':'a','dataChange':true}}", "an action has no size",
                        "{'add':{'path':'a','size':1}}", "an action has no dataChange",
                        "{'add':{'path':'a','size':9223372036854775807,'dataChange':true}}", "the size of a is 9223372036854775807",
                        "{'add':{'path':'a','size':1,'dataChange':true," + VECTOR.replace("cardinality", "other") + "}}", "an action has no cardinality",
                        "{'remove':{'path':'a','dataChange':null}}", "an action has no dataChange",
                        "{'txn':{'appId':'a'}}", "an action has no version",
                        "{'protocol':{'minWriterVersion':2}}", "the protocol lacks a reader or a writer version")
                .forEach((line, problem) -> {
                    TestingTable table = TestingTable.create(Map.of());
                    table.write(COMMIT, json(line));
                    assertThatThrownBy(() -> files(table.log.latest())).hasMessageContaining(COMMIT + " is damaged (" + problem);
                });
    }

    @Test
    void testPathIsLiveOnlyWithItsNewestVector()
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.DELETION_VECTORS, "true"));
        table.append(file("a", 1));
        for (int version = 2; version < 5; version++) {
            DeletionVectorDescriptor vector = new DeletionVectorDescriptor("u", "vector", OptionalInt.of(version), 38, version);
            table.writeCommit(version, file("a", 1).withDeletionVector(vector, 10));
            assertThat(files(table.log.latest())).map(AddFile::deletionVector).containsExactly(Optional.of(vector));
            assertThat(files(table.uncached().latest())).hasSize(1);
            if (version == 3) {
                table.log.latest().writeCheckpoint();
            }
        }
    }

    @Test
    void testMoreDeletedRowsThanRowsIsNoCount()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.writeCommit(1, file("a", 1).withDeletionVector(new DeletionVectorDescriptor("u", "vector", OptionalInt.of(1), 38, 11), 10));
        assertThat(table.log.latest().files(List.of()).map(batch -> batch.liveRows(0))).containsExactly(ColumnBounds.UNKNOWN);
    }

    @Test
    void testCheckpointWithoutAField()
            throws IOException
    {
        assertThatThrownBy(() -> paths(checkpointWithout("size").uncached().latest())).hasMessageContaining("part.parquet is damaged (an add action has no valid size");
        assertThatThrownBy(() -> paths(checkpointWithout("storageType").uncached().latest())).hasMessageContaining("part.parquet is damaged (a field of a deletion vector is missing");
        assertThat(paths(checkpointWithout("tags").uncached().latest())).containsExactly("a");
    }

    @Test
    void testSidecarOfAbsurdSizeIsPassedOver()
    {
        TestingTable table = TestingTable.create(Map.of());
        table.append(file("a", 1));
        writeCheckpoint(table, Long.MAX_VALUE);
        assertThat(paths(table.uncached().latest())).containsExactly("a");
    }

    @Test
    void testCleanupSparesCommitsIfTheCheckpointIsDamaged()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "1"));
        table.append(file("a", 1).withClustering(Optional.of("provider"), Map.of()));
        Location checkpoint = logFile("00000000000000000001.checkpoint.parquet");
        String bytes = new String(table.storage.newInputFile(checkpoint).newStream().readAllBytes(), ISO_8859_1);
        // Only the pages of one field, whatever else spells the value
        int footer = bytes.indexOf("clusteringProvider");
        table.storage.newOutputFile(checkpoint).createOrOverwrite((bytes.substring(0, footer).replace("provider", "provided") + bytes.substring(footer)).getBytes(ISO_8859_1));
        LogCleanup cleanup = new LogCleanup(TestingTable.logStorage(table.storage, LOCATION), table.uncached().latest().definition());
        assertThatThrownBy(() -> cleanup.run(Instant.now().plus(Duration.ofDays(40)))).hasMessageContaining(checkpoint.fileName());
        assertThat(table.logNames()).contains("0.json");
    }

    @Test
    void testCheckpointWrittenAgain()
            throws IOException
    {
        TestingTable table = TestingTable.create(Map.of(TableProperties.CHECKPOINT_INTERVAL, "1"));
        table.append(file("a", 1));
        TableLog reader = TestingTable.newLogs(new LogConfig().getCacheMaxRetainedSize()).open(table.storage, LOCATION);
        assertThat(reader.latest().hasFiles()).isTrue();

        Location checkpoint = logFile("00000000000000000001.checkpoint.parquet");
        TestingTable other = TestingTable.create(table.log.latest().definition().withConfiguration(Map.of(TableProperties.CHECKPOINT_STATS_AS_JSON, "false")));
        other.append(file("a", 1));
        table.storage.newOutputFile(checkpoint).createOrOverwrite(other.storage.newInputFile(checkpoint).newStream().readAllBytes());
        assertThat(select(reader.latest(), "id", 1L)).containsExactly("a");
    }

    private static TestingTable checkpointWithout(String name)
            throws IOException
    {
        DeltaField column = without(CheckpointColumns.ADD, name);
        BlockBuilder adds = storedType(CheckpointColumns.ADD.type()).createBlockBuilder(null, 1);
        CheckpointColumns.write(file("a", 1).withDeletionVector(new DeletionVectorDescriptor("u", "vector", OptionalInt.of(1), 38, 3), 10), adds);
        RowGroupEncoder encoder = TestingTable.PARQUET.encoder(new DeltaStruct(List.of(column)), ParquetCodec.SNAPPY);
        TestingTable table = TestingTable.create(Map.of());
        try (OutputStream output = table.storage.newOutputFile(logFile("_sidecars/part.parquet")).create()) {
            ParquetFileWriter writer = new ParquetFileWriter(output, encoder);
            writer.append(encoder.encode(new Page(adds.build()), new int[0]));
            writeCheckpoint(table, writer.finish().size());
        }
        return table;
    }

    // Under another name, a field is as good as missing
    private static DeltaField without(DeltaField field, String name)
    {
        if (field.type() instanceof DeltaStruct struct) {
            return field.withType(new DeltaStruct(struct.fields().stream().map(child -> without(child, name)).toList()));
        }
        return field.name().equals(name) ? DeltaField.of("other", field.type()) : field;
    }

    private static void writeCheckpoint(TestingTable table, long sidecarSize)
    {
        TableDefinition definition = table.log.latest().definition();
        table.write(
                "00000000000000000001.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
                new String(ActionJson.write(List.of(definition.protocol(), definition.metadata())), UTF_8) + json("{'sidecar':{'path':'part.parquet','sizeInBytes':%s}}".formatted(sidecarSize)));
    }

    private static String json(String text)
    {
        return text.replace('\'', '"');
    }
}
