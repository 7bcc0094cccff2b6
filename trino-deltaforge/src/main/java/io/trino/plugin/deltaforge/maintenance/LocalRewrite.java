package io.trino.plugin.deltaforge.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.concurrent.MoreFutures;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.maintenance.RewriteColumn.Kind;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.plugin.deltaforge.write.RowWriterSink;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;
import static java.util.concurrent.Executors.newFixedThreadPool;

/**
 * Does on this node's threads what the engine does for {@code EXECUTE optimize}: it feeds the splits of a plan to one sink.
 */
final class LocalRewrite
{
    private final RewriteSplits splits;
    private final RewritePageSources pageSources;
    private final Writes writes;
    private final WriterPool pool;

    @Inject
    LocalRewrite(RewriteSplits splits, RewritePageSources pageSources, Writes writes, WriterPool pool)
    {
        this.splits = requireNonNull(splits, "splits is null");
        this.pageSources = requireNonNull(pageSources, "pageSources is null");
        this.writes = requireNonNull(writes, "writes is null");
        this.pool = requireNonNull(pool, "pool is null");
    }

    /**
     * Returns the sink's fragments. After a failure or an interrupt no file is left.
     */
    Collection<Slice> run(ConnectorSession session, OptimizePlan plan)
    {
        WriteTarget target = plan.optimize().target();
        ConnectorPageSink sink = new RowWriterSink(writes.rewriteWriter(session, target, randomUUID().toString()));
        try {
            // Some readers of an object store are always waiting for it
            int threads = pool.threads() * (ObjectStore.holds(plan.snapshot().location()) ? 2 : 1);
            try (ExecutorService readers = newFixedThreadPool(threads, daemonThreadsNamed("deltaforge-optimize-%s"))) {
                try {
                    List<Future<?>> reads = new ArrayList<>();
                    splits.of(session, plan).forEachRemaining(split -> reads.add(readers.submit(() -> copy(session, target, split, sink))));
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
    {
        try (ConnectorPageSource source = pageSources.open(session, target, split, ImmutableList.of(Kind.CELL, Kind.ROW), MemoryContext.NO_LIMIT)) {
            while (!source.isFinished()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("The rewrite was cancelled");
                }
                SourcePage page = source.getNextSourcePage();
                if (page != null) {
                    Page rows = page.getPage();
                    synchronized (sink) {
                        getFutureValue(sink.appendPage(rows));
                    }
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
