package io.trino.plugin.deltaforge.log;

import com.google.common.reflect.Reflection;
import io.airlift.units.DataSize;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.plugin.deltaforge.log.action.Action;
import io.trino.plugin.deltaforge.log.action.ActionJson;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ParquetReaderConfig;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.statistics.DomainMatcher;
import io.trino.spi.predicate.Domain;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static io.trino.plugin.deltaforge.Invocations.forward;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.LONG;
import static io.trino.plugin.deltaforge.schema.DeltaPrimitive.STRING;
import static io.trino.plugin.deltaforge.schema.TrinoTypes.storedType;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A table in memory, whose storage records requests and can be made to fail.
 */
final class TestingTable
{
    static final Location LOCATION = Location.of("memory:///table");
    static final DeltaStruct SCHEMA = new DeltaStruct(List.of(DeltaField.of("id", LONG), DeltaField.of("name", STRING)));
    static final Operation OPERATION = new Operation("WRITE", Map.of("mode", "Append"), Map.of("numFiles", 1L));
    static final ParquetFiles PARQUET = new ParquetFiles(new ParquetReaderConfig());

    final TrinoFileSystem storage = new MemoryFileSystem();
    final List<String> requests = new CopyOnWriteArrayList<>();
    final TableLogs logs = newLogs(DataSize.of(64, MEGABYTE));
    final TableLog log = logs.open(recording(), LOCATION);

    volatile Fault fault = (_, request) -> request.send();

    static TestingTable create(Map<String, String> configuration)
    {
        return create(TableDefinition.create(SCHEMA, List.of(), configuration, Optional.empty()));
    }

    static TestingTable create(TableDefinition definition)
    {
        TestingTable table = new TestingTable();
        table.log.create(definition).commit(OPERATION).versionOrThrow();
        return table;
    }

    static TableLogs newLogs(DataSize cacheSize)
    {
        return new TableLogs(PARQUET, new LogConfig().setCacheMaxRetainedSize(cacheSize));
    }

    static LogStorage logStorage(TrinoFileSystem fileSystem, Location table)
    {
        return new LogStorage(fileSystem, table, PARQUET, new LogCache(DataSize.ofBytes(0)), new Workers(), new CommitCounters(), 10);
    }

    /**
     * A file of ten rows that all have the id.
     */
    static AddFile file(String name, long id)
    {
        return AddFile.of(name, Map.of(), 100 + id, 1, "{\"numRecords\":10,\"minValues\":{\"id\":%s},\"maxValues\":{\"id\":%s},\"nullCount\":{\"id\":0}}".formatted(id, id));
    }

    static List<AddFile> files(Snapshot snapshot)
    {
        return snapshot.files(List.of()).flatMap(batch -> batch.filesWithStatistics(batch.livePositions()).stream()).toList();
    }

    static List<String> paths(Snapshot snapshot)
    {
        return files(snapshot).stream().map(AddFile::path).toList();
    }

    static List<String> select(Snapshot snapshot, String name, Object value)
    {
        FieldPath column = snapshot.definition().schema().resolve(List.of(name)).orElseThrow();
        return snapshot.files(List.of(column))
                .flatMap(batch -> Arrays.stream(candidates(batch, column, value)).mapToObj(position -> batch.file(position).path()))
                .toList();
    }

    static int[] candidates(FileBatch batch, FieldPath column, Object value)
    {
        return new DomainMatcher(column.type(), Domain.singleValue(storedType(column.type()), value)).candidates(batch.bounds(column), batch.livePositions());
    }

    /**
     * As a server that has just started, and that can cache nothing.
     */
    TableLog uncached()
    {
        return newLogs(DataSize.ofBytes(0)).open(storage, LOCATION);
    }

    long append(AddFile... files)
    {
        return log.latest().newTransaction(WriteKind.APPEND).add(List.of(files)).commit(OPERATION).versionOrThrow();
    }

    long alter(UnaryOperator<TableDefinition> change)
    {
        Snapshot snapshot = log.latest();
        return snapshot.newTransaction(WriteKind.METADATA).setDefinition(change.apply(snapshot.definition())).commit(OPERATION).versionOrThrow();
    }

    /**
     * Commits as another engine would.
     */
    void writeCommit(long version, Action... actions)
    {
        write(LogStorage.versionName(version) + ".json", actions.length == 0 ? "{}" : new String(ActionJson.write(List.of(actions)), UTF_8));
    }

    void write(String name, String content)
    {
        try {
            storage.newOutputFile(logFile(name)).createOrOverwrite(content.getBytes(UTF_8));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> logNames()
            throws IOException
    {
        List<String> names = new ArrayList<>();
        for (FileIterator files = storage.listFiles(LOCATION); files.hasNext(); ) {
            names.add(files.next().location().fileName().replaceFirst("^0+(?=\\d)", ""));
        }
        return names;
    }

    static Location logFile(String name)
    {
        return LOCATION.appendPath("_delta_log/" + name);
    }

    TrinoFileSystem recording()
    {
        return Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> {
            requests.add(method.getName() + " " + arguments[0]);
            Object result = send(storage, method, arguments);
            if (result instanceof TrinoOutputFile file) {
                return Reflection.newProxy(TrinoOutputFile.class, (_, fileMethod, fileArguments) -> send(file, fileMethod, fileArguments));
            }
            return result;
        });
    }

    private Object send(Object target, Method method, Object[] arguments)
            throws Throwable
    {
        return fault.handle(method.getName(), () -> forward(target, method, arguments));
    }

    interface Fault
    {
        Object handle(String method, Request request)
                throws Throwable;
    }

    interface Request
    {
        Object send()
                throws Throwable;
    }
}
