package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorMergeSink;

import java.lang.ref.Cleaner;
import java.lang.ref.Cleaner.Cleanable;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import static java.util.concurrent.CompletableFuture.completedFuture;

/**
 * Sees to it that a {@link ChangeWriter} either finishes or cleans up. The engine never calls {@link #abort} on a merge sink:
 * when a query fails elsewhere it interrupts a running call, or else just drops the sink.
 */
final class ChangeSink
        implements ConnectorMergeSink
{
    private static final Cleaner CLEANER = Cleaner.create();

    private final Supplier<ChangeWriter> writerFactory;
    // Empty until the first row, since most sinks get none, and again once the writer has ended
    private final AtomicReference<ChangeWriter> open = new AtomicReference<>();
    private final Cleanable cleanup = CLEANER.register(this, abortIfOpen(open));
    private long writtenBytes;

    ChangeSink(Supplier<ChangeWriter> writerFactory)
    {
        this.writerFactory = writerFactory;
    }

    @Override
    public void storeMergedRows(Page page)
    {
        if (page.getPositionCount() == 0) {
            return;
        }
        if (open.get() == null) {
            open.set(writerFactory.get());
        }
        try {
            open.get().append(page);
        }
        catch (RuntimeException | Error e) {
            abort();
            throw e;
        }
    }

    @Override
    public long getCompletedBytes()
    {
        return writtenBytes;
    }

    /**
     * Blocks, because the engine reads the written bytes as soon as this returns.
     */
    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        try {
            if (open.get() == null) {
                return completedFuture(ImmutableList.of());
            }
            ChangeSet changes = open.get().finish();
            Collection<Slice> fragments = changes.encode();
            writtenBytes = changes.writtenBytes();
            open.set(null);
            return completedFuture(fragments);
        }
        finally {
            cleanup.clean();
        }
    }

    @Override
    public void abort()
    {
        cleanup.clean();
    }

    // Static, because an action that held the sink would keep it from being collected
    private static Runnable abortIfOpen(AtomicReference<ChangeWriter> open)
    {
        return () -> Optional.ofNullable(open.getAndSet(null)).ifPresent(ChangeWriter::abort);
    }
}
