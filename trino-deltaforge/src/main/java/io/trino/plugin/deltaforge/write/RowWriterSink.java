package io.trino.plugin.deltaforge.write;

import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

import static com.google.common.util.concurrent.Uninterruptibles.awaitTerminationUninterruptibly;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.Executors.newSingleThreadExecutor;

/**
 * Runs a writer on a thread of its own, so that the engine's threads never wait for a spill or for the final layout.
 */
public final class RowWriterSink
        implements ConnectorPageSink
{
    private final RowWriter writer;
    private final UnaryOperator<Page> prepare;
    private final LongSupplier identityValuesUsed;
    private final ExecutorService thread = newSingleThreadExecutor(daemonThreadsNamed("deltaforge-sink-%s"));
    private CompletableFuture<?> last = completedFuture(null);
    private List<Page> batch = new ArrayList<>();
    private long batchSize;

    public RowWriterSink(RowWriter writer)
    {
        this(writer, UnaryOperator.identity(), () -> 0);
    }

    /**
     * @param prepare makes a page from the engine into one for the writer
     */
    public RowWriterSink(RowWriter writer, UnaryOperator<Page> prepare, LongSupplier identityValuesUsed)
    {
        this.writer = writer;
        this.prepare = prepare;
        this.identityValuesUsed = identityValuesUsed;
    }

    @Override
    public long getCompletedBytes()
    {
        return writer.writtenBytes();
    }

    @Override
    public long getMemoryUsage()
    {
        return batchSize;
    }

    @Override
    public CompletableFuture<?> appendPage(Page page)
    {
        // The engine only waits for the futures that we return, and ignores their failures until the end
        if (last.isCompletedExceptionally()) {
            getFutureValue(last);
        }
        if (page.getPositionCount() > 0) {
            Page rows = prepare.apply(page);
            batch.add(rows);
            batchSize += rows.getSizeInBytes();
        }
        if (batchSize < RowWriter.BATCH_SIZE) {
            return NOT_BLOCKED;
        }
        CompletableFuture<?> previous = last;
        handOverBatch();
        return previous.copy();
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        if (!batch.isEmpty()) {
            handOverBatch();
        }
        return last.thenApplyAsync(_ -> {
            List<AddFile> files = writer.finish();
            thread.shutdown();
            return Fragments.encode(files, writer.sketches(), identityValuesUsed.getAsLong());
        }, thread);
    }

    @Override
    public void abort()
    {
        thread.shutdownNow();
        awaitTerminationUninterruptibly(thread);
        // A cancelled driver is interrupted, which would stop the clean-up half-way
        boolean interrupted = Thread.interrupted();
        try {
            writer.abort();
        }
        finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void handOverBatch()
    {
        List<Page> pages = batch;
        last = last.thenRunAsync(() -> writer.append(pages), thread);
        batch = new ArrayList<>();
        batchSize = 0;
    }
}
