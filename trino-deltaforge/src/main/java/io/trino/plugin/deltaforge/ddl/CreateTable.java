package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.log.CommitResult;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.DeltaTypes;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.ddl.SqlProperties.CLUSTERED_BY;
import static io.trino.plugin.deltaforge.ddl.SqlProperties.LOCATION;
import static io.trino.plugin.deltaforge.ddl.SqlProperties.PARTITIONED_BY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * CREATE TABLE [AS]. The table appears, with its rows, in one commit. One instance serves one transaction.
 */
public final class CreateTable
{
    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final Writes writes;

    // Present only while it is certain that no commit names the statement's files
    private Optional<NewTable> uncommitted = Optional.empty();

    private record NewTable(ConnectorSession session, SchemaTableName name, Location location, boolean locationRequested, TableDefinition definition) {}

    @Inject
    CreateTable(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, Writes writes)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.writes = requireNonNull(writes, "writes is null");
    }

    public synchronized void createEmpty(ConnectorSession session, ConnectorTableMetadata metadata, boolean replace)
    {
        commit(prepare(session, metadata, replace), "CREATE TABLE", ImmutableList.of());
    }

    /**
     * Writes nothing, as EXPLAIN calls it too.
     */
    public synchronized CreateTableHandle begin(ConnectorSession session, ConnectorTableMetadata metadata, boolean replace)
    {
        NewTable table = prepare(session, metadata, replace);
        uncommitted = Optional.of(table);
        return new CreateTableHandle(writes.target(session, table.location(), table.definition()));
    }

    public synchronized void finish(Collection<Slice> fragments)
    {
        NewTable table = uncommitted.orElseThrow(() -> new IllegalStateException("The statement was rolled back"));
        commit(table, "CREATE TABLE AS SELECT", Fragments.decode(fragments));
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
        TrinoFileSystem fileSystem = fileSystems.create(table.session());
        try {
            FileIterator files = fileSystem.listFiles(table.location());
            while (files.hasNext()) {
                Location file = files.next().location();
                if (file.fileName().contains(table.session().getQueryId())) {
                    fileSystem.deleteFile(file);
                }
            }
        }
        catch (IOException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot delete the files of the failed creation of %s from %s: %s".formatted(table.name(), table.location(), e), e);
        }
        catalog.releaseLocation(table.session(), table.location());
    }

    private NewTable prepare(ConnectorSession session, ConnectorTableMetadata metadata, boolean replace)
    {
        if (replace) {
            throw new TrinoException(NOT_SUPPORTED, "This connector does not support replacing tables");
        }
        Map<String, Object> properties = metadata.getProperties();
        DeltaStruct schema = new DeltaStruct(metadata.getColumns().stream()
                .map(column -> ColumnDefaults.set(
                        DeltaTypes.field(column.getName(), column.getType()).withNullable(column.isNullable()).withComment(column.getComment()),
                        column.getDefaultValue(),
                        session.getTimeZoneKey().getZoneId()))
                .toList());
        TableDefinition definition = TableDefinition.create(schema, SqlProperties.names(properties.get(PARTITIONED_BY)), SqlProperties.configuration(properties), metadata.getComment())
                .withClusteringKeys(SqlProperties.names(properties.get(CLUSTERED_BY)));
        Location location = catalog.newTableLocation(session, metadata.getTable(), Optional.ofNullable((String) properties.get(LOCATION)));
        return new NewTable(session, metadata.getTable(), location, properties.containsKey(LOCATION), definition);
    }

    private void commit(NewTable table, String operationName, List<AddFile> files)
    {
        TableDefinition definition = table.definition();
        Operation operation = new Operation(
                operationName,
                ImmutableMap.of(
                        "partitionBy", HistoryJson.of(definition.partitionColumns().stream().map(DeltaField::name).toList()),
                        "clusterBy", HistoryJson.of(definition.clusteringKeys().stream().map(FieldNames::sparkName).toList()),
                        "properties", HistoryJson.of(definition.metadata().configuration())),
                Insert.metrics(files));
        Transaction transaction = logs.open(fileSystems.create(table.session()), table.location()).create(definition);
        transaction.add(files);

        uncommitted = Optional.empty();
        CommitResult result = transaction.commit(operation);
        if (result instanceof CommitResult.Rejected) {
            uncommitted = Optional.of(table);
        }
        result.versionOrThrow();
        catalog.addTable(table.session(), table.name(), table.location(), table.locationRequested());
    }
}
