package io.trino.plugin.deltaforge.inspect;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.advice.Advisor;
import io.trino.plugin.deltaforge.catalog.Borrowers;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.function.table.TableFunctionSplitProcessor;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Suppliers.memoize;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.util.Objects.requireNonNull;

/**
 * Runs an {@link Inspection} as one split on the coordinator, which has the log in its cache.
 */
public final class Inspections
        implements TableFunctionProcessorProvider
{
    private final Node node;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final Advisor advisor;
    private final WriterPool pool;
    private final Borrowers borrowers;

    public record Split(HostAddress coordinator)
            implements ConnectorSplit
    {
        private static final int INSTANCE_SIZE = instanceSize(Split.class);

        @JsonIgnore
        @Override
        public boolean isRemotelyAccessible()
        {
            return false;
        }

        @JsonIgnore
        @Override
        public List<HostAddress> getAddresses()
        {
            return ImmutableList.of(coordinator);
        }

        @Override
        public long getRetainedSizeInBytes()
        {
            return INSTANCE_SIZE + coordinator.getRetainedSizeInBytes();
        }
    }

    @Inject
    Inspections(Node node, TrinoFileSystemFactory fileSystems, TableLogs logs, Advisor advisor, WriterPool pool, Borrowers borrowers)
    {
        this.node = requireNonNull(node, "node is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.advisor = requireNonNull(advisor, "advisor is null");
        this.pool = requireNonNull(pool, "pool is null");
        this.borrowers = requireNonNull(borrowers, "borrowers is null");
    }

    public ConnectorSplitSource splits()
    {
        return new FixedSplitSource(new Split(node.getHostAndPort()));
    }

    @Override
    public TableFunctionSplitProcessor getSplitProcessor(ConnectorSession session, ConnectorTableFunctionHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorSplit split)
    {
        Inspection inspection = (Inspection) handle;
        TrinoFileSystem fileSystem = fileSystems.create(session);
        Supplier<Iterator<Page>> pages = memoize(() -> {
            Snapshot snapshot = logs.open(fileSystem, Location.of(inspection.location())).snapshotAt(inspection.version());
            return inspection.request().run(new Inspection.Context(
                    fileSystem,
                    snapshot,
                    table -> advisor.advise(session, table, snapshot, pool),
                    table -> borrowers.borrowedFiles(session, table, snapshot.location())));
        });
        return () -> pages.get().hasNext() ? TableFunctionProcessorState.Processed.produced(pages.get().next()) : TableFunctionProcessorState.Finished.FINISHED;
    }
}
