package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.CommitResult;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.Replacement;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.plugin.deltaforge.ddl.SqlProperties.LOCATION;
import static io.trino.plugin.deltaforge.ddl.SqlProperties.PARTITIONED_BY;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

/**
 * CREATE [OR REPLACE] TABLE [AS]. The table appears, with its rows, in one commit. A replaced one keeps its history.
 * One instance serves one transaction.
 */
public final class CreateTable
{
    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final Writes writes;

    // Present only while it is certain that no commit names the statement's files
    private Optional<NewTable> uncommitted = Optional.empty();

    private record NewTable(ConnectorSession session, SchemaTableName name, Location location, boolean locationRequested, TableDefinition definition, Optional<Snapshot> replaced) {}

    @Inject
    CreateTable(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, Writes writes)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.writes = requireNonNull(writes, "writes is null");
    }

    public synchronized WriteTarget createEmpty(ConnectorSession session, ConnectorTableMetadata metadata, Optional<Snapshot> replaced)
    {
        NewTable table = prepare(session, metadata, replaced);
        commit(table, "TABLE", ImmutableList.of());
        return writes.target(session, table.location(), table.definition());
    }

    /**
     * Writes nothing, as EXPLAIN calls it too.
     */
    public synchronized WriteTarget begin(ConnectorSession session, ConnectorTableMetadata metadata, Optional<Snapshot> replaced)
    {
        NewTable table = prepare(session, metadata, replaced);
        uncommitted = Optional.of(table);
        return writes.target(session, table.location(), table.definition());
    }

    public synchronized SchemaTableName finish(Collection<Slice> fragments)
    {
        NewTable table = uncommitted.orElseThrow(() -> new IllegalStateException("The statement was rolled back"));
        List<AddFile> files = Fragments.decode(fragments);
        if (table.replaced().isEmpty()) {
            checkStillThere(table, files);
        }
        commit(table, "TABLE AS SELECT", files);
        return table.name();
    }

    /**
     * Deletes what this statement wrote, and no more: another may be creating the same table.
     */
    public synchronized void rollback()
    {
        if (uncommitted.isEmpty()) {
            return;
        }
        NewTable table = uncommitted.get();
        uncommitted = Optional.empty();
        try {
            files(table).delete(path -> path.contains(table.session().getQueryId()));
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot delete the files of the failed creation of %s from %s: %s".formatted(table.name(), table.location(), e), e);
        }
        if (table.replaced().isEmpty()) {
            catalog.releaseLocation(table.session(), table.location());
        }
    }

    private NewTable prepare(ConnectorSession session, ConnectorTableMetadata metadata, Optional<Snapshot> replaced)
    {
        Map<String, Object> properties = metadata.getProperties();
        DeltaStruct schema = new DeltaStruct(metadata.getColumns().stream().map(column -> Columns.field(session, column)).toList());
        List<String> partitionColumns = SqlProperties.names(properties.get(PARTITIONED_BY));
        Map<String, String> configuration = SqlProperties.configuration(properties);
        TableDefinition definition = SqlProperties.withColumnLists(
                replaced.map(old -> Replacement.of(old.definition(), schema, partitionColumns, configuration, metadata.getComment()))
                        .orElseGet(() -> TableDefinition.create(schema, partitionColumns, configuration, metadata.getComment())),
                properties);

        Optional<String> requested = Optional.ofNullable((String) properties.get(LOCATION));
        Location location = replaced.map(Snapshot::location).orElseGet(() -> catalog.newTableLocation(session, metadata.getTable(), requested));
        if (replaced.isPresent() && requested.isPresent() && !Catalog.isSameLocation(requested.get(), location)) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot replace %s at %s: the table is at %s and stays there. Leave the location property out.".formatted(metadata.getTable(), requested.get(), location));
        }
        return new NewTable(session, metadata.getTable(), location, requested.isPresent(), definition, replaced);
    }

    /**
     * Another table of this name may have come and gone meanwhile, taking the directory with it and leaving no log to conflict with.
     */
    private void checkStillThere(NewTable table, List<AddFile> files)
    {
        Set<String> missing = files.stream().map(file -> LogPaths.canonical(file.path())).collect(toCollection(HashSet::new));
        try {
            if (!missing.isEmpty() && files(table).find(path -> missing.remove(path) && missing.isEmpty()).isEmpty()) {
                throw new TrinoException(TRANSACTION_CONFLICT, "Cannot create %s: its file %s is gone, as after a DROP or a RENAME of a table in the same place. Run the statement again.".formatted(table.name(), missing.iterator().next()));
            }
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot list the files of %s in %s: %s".formatted(table.name(), table.location(), e), e);
        }
    }

    private FileTree files(NewTable table)
    {
        return new FileTree(fileSystems.create(table.session()), table.location());
    }

    private void commit(NewTable table, String created, List<AddFile> files)
    {
        TableDefinition definition = table.definition();
        Operation operation = new Operation(
                (table.replaced().isPresent() ? "CREATE OR REPLACE " : "CREATE ") + created,
                ImmutableMap.of(
                        "partitionBy", HistoryJson.of(definition.partitionColumns().stream().map(DeltaField::name).toList()),
                        "clusterBy", HistoryJson.of(definition.clusteringKeys().stream().map(FieldNames::sparkName).toList()),
                        "properties", HistoryJson.of(definition.metadata().configuration())),
                Insert.metrics(files));
        // Reading the whole of a replaced table makes the commit fail rather than lose or keep rows that came meanwhile
        Transaction transaction = table.replaced()
                .map(old -> old.newTransaction(WriteKind.DELETE).setDefinition(definition).readWholeTable().remove(old.liveFiles().toList()))
                .orElseGet(() -> logs.open(fileSystems.create(table.session()), table.location()).create(definition));
        transaction.add(files);

        uncommitted = Optional.empty();
        CommitResult result = transaction.commit(operation);
        if (result instanceof CommitResult.Rejected) {
            uncommitted = Optional.of(table);
        }
        result.versionOrThrow();
        if (table.replaced().isEmpty()) {
            catalog.addTable(table.session(), table.name(), table.location(), table.locationRequested());
        }
    }
}
