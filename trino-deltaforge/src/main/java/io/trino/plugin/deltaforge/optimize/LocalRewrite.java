package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.concurrent.MoreFutures;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.Turn;
import io.trino.plugin.deltaforge.optimize.RewriteColumn.Kind;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.plugin.deltaforge.write.RowWriterSink;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.NodeManager;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;
import static java.util.concurrent.Executors.newFixedThreadPool;

/**
 * Does on this node's threads what the engine does for {@code EXECUTE optimize}: it feeds the splits of a plan to one sink, and commits.
 */
public final class LocalRewrite
{
    private final Writes writes;
    private final WriterPool pool;
    private final FileReader reader;
    private final NodeManager nodes;
    private final RewriteSplits splits;
    private final RewritePageSources pageSources;
    private final OptimizeCommit commit;

    @Inject
    LocalRewrite(Writes writes, WriterPool pool, FileReader reader, NodeManager nodes)
    {
        this.writes = requireNonNull(writes, "writes is null");
        this.pool = requireNonNull(pool, "pool is null");
        this.reader = requireNonNull(reader, "reader is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
        FileSampler sampler = new FileSampler(reader, pool);
        splits = new RewriteSplits(writes, sampler, pool, nodes);
        pageSources = new RewritePageSources(reader, writes);
        commit = new OptimizeCommit(writes, sampler);
    }

    public LocalRewrite on(WriterPool otherPool)
    {
        return new LocalRewrite(writes.on(otherPool), otherPool, reader, nodes);
    }

    /**
     * @param backgroundTurn present for a run that must yield to statements
     */
    public void run(ConnectorSession session, OptimizePlan plan, MaintenanceRun run, CallCancellation cancellation, Optional<Supplier<Turn>> backgroundTurn)
    {
        Collection<Slice> fragments = cancellation.interruptibly(() -> write(session, plan, run));
        run.committed(plan, commit.commit(session, plan, fragments, backgroundTurn));
    }

    /**
     * Returns the sink's fragments. After a failure or an interrupt no file is left.
     */
    private Collection<Slice> write(ConnectorSession session, OptimizePlan plan, MaintenanceRun run)
    {
        WriteTarget target = plan.optimize().target();
        ConnectorPageSink sink = new RowWriterSink(writes.rewriteWriter(session, target, randomUUID().toString()));
        AtomicLong readBytes = new AtomicLong();
        // Reading and writing count half each
        run.watch(() -> (readBytes.get() + Math.min(plan.size(), sink.getCompletedBytes())) / 2.0);
        try {
            // Some readers of an object store are always waiting for it
            int threads = pool.threads() * (ObjectStore.holds(plan.snapshot().location()) ? 2 : 1);
            try (ExecutorService readers = newFixedThreadPool(threads, daemonThreadsNamed("deltaforge-optimize-%s"))) {
                try {
                    List<Future<?>> reads = new ArrayList<>();
                    splits.of(session, plan).forEachRemaining(split -> reads.add(readers.submit(() -> {
                        copy(session, target, split, sink);
                        return readBytes.addAndGet(split.ranges().stream().mapToLong(FileRange::length).sum());
                    })));
                    reads.forEach(MoreFutures::getFutureValue);
                }
                finally {
                    readers.shutdownNow();
                }
            }
            return getFutureValue(sink.finish());
        }
        catch (RuntimeException | Error e) {
            sink.abort();
            throw e;
        }
    }

    private void copy(ConnectorSession session, WriteTarget target, RewriteSplit split, ConnectorPageSink sink)
            throws Exception
    {
        try (ConnectorPageSource source = pageSources.open(session, target, split, ImmutableList.of(Kind.CELL, Kind.ROW), MemoryContext.NO_LIMIT)) {
            while (!source.isFinished()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("The rewrite was cancelled");
                }
                Optional<Page> rows = pool.pace().run(() -> Optional.ofNullable(source.getNextSourcePage()).map(SourcePage::getPage));
                if (rows.isPresent()) {
                    synchronized (sink) {
                        getFutureValue(sink.appendPage(rows.get()));
                    }
                }
            }
        }
    }
}
