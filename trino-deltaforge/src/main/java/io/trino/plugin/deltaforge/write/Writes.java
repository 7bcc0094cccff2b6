package io.trino.plugin.deltaforge.write;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.log.CommitResult;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorSession;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * The way into this package: it describes a write on the coordinator, and makes its writers on any node.
 */
public final class Writes
{
    private static final Logger log = Logger.get(Writes.class);

    private final TrinoFileSystemFactory fileSystems;
    private final ParquetFiles parquet;
    private final TableLogs logs;
    private final WriterPool pool;
    private final PageIndexerFactory indexers;
    private final IdentityIndexes identityIndexes = new IdentityIndexes();
    private final WriteSessionProperties settings;

    @Inject
    public Writes(TrinoFileSystemFactory fileSystems, ParquetFiles parquet, TableLogs logs, WriterPool pool, PageIndexerFactory indexers, WriteSessionProperties settings)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.parquet = requireNonNull(parquet, "parquet is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.pool = requireNonNull(pool, "pool is null");
        this.indexers = requireNonNull(indexers, "indexers is null");
        this.settings = requireNonNull(settings, "settings is null");
    }

    public Writes on(WriterPool otherPool)
    {
        return new Writes(fileSystems, parquet, logs, otherPool, indexers, settings);
    }

    public WriteTarget target(ConnectorSession session, Location location, TableDefinition definition)
    {
        return new WriteTarget(location.toString(), definition, session.getQueryId(), settings.options(session, definition.properties()), definition.clusteringKeys(), List.of(), Set.of());
    }

    public RowFormat format(WriteTarget target)
    {
        return new RowFormat(target, parquet);
    }

    /**
     * Every row that a sink inserts or updates must pass through this on its way to a writer.
     */
    public NewRows newRows(ConnectorSession session, WriteTarget target, ConnectorPageSinkId sinkId)
    {
        return new NewRows(target.definition().rules(), session.getStart(), channel -> identityIndexes.forSink(target.queryId(), sinkId, channel));
    }

    /**
     * A writer for rows in the target's {@link RowFormat}, which finds their partitions and clusters them by itself.
     */
    public RowWriter insertWriter(ConnectorSession session, WriteTarget target)
    {
        RowFormat format = format(target);
        TrinoFileSystem fileSystem = fileSystems.create(session);
        DataFiles files = new DataFiles(format, fileSystem, pool);
        TableRegions regions = new TableRegions(target.keys(), () -> logs.open(fileSystem, Location.of(target.location())).findLatest()
                .filter(table -> table.definition().equals(target.definition())));
        RowWriter writer = target.keys().isEmpty() && target.definition().partitionColumns().isEmpty()
                ? new StreamingWriter(format, files)
                : new CollectingWriter(format, pool, files, indexers, regions);
        return target.sketchedColumns().isEmpty() ? writer : new SketchingWriter(writer, target, pool);
    }

    /**
     * A writer for pages of a {@link CellAddress} and a row.
     *
     * @param runPrefix the same for all writers of one rewrite, and for no other
     */
    public RowWriter rewriteWriter(ConnectorSession session, WriteTarget target, String runPrefix)
    {
        RowFormat format = format(target);
        return new RewriteWriter(format, pool, new DataFiles(format, fileSystems.create(session), pool), runPrefix);
    }

    public CopyWriter copyWriter(ConnectorSession session, WriteTarget target)
    {
        RowFormat format = format(target);
        return new CopyWriter(format, new DataFiles(format, fileSystems.create(session), pool));
    }

    /**
     * Commits, and deletes the new files if the commit surely failed. After an unknown outcome the log may name them, so they stay.
     */
    public void commit(ConnectorSession session, Location table, Transaction transaction, Operation operation, Collection<Location> newFiles)
    {
        CommitResult result = transaction.commit(operation);
        if (result instanceof CommitResult.Rejected) {
            discard(session, table, newFiles);
        }
        result.versionOrThrow();
    }

    /**
     * Deletes new files that no commit will name.
     */
    public void discard(ConnectorSession session, Location table, Collection<Location> newFiles)
    {
        try {
            fileSystems.create(session).deleteFiles(newFiles);
        }
        catch (IOException e) {
            // The user needs the reason for the failed write more than this one
            log.warn(e, "Failed to delete the files of a failed write to %s. Vacuum will remove them.", table);
        }
    }
}
