package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorMergeSink;

import java.lang.ref.Cleaner;
import java.lang.ref.Cleaner.Cleanable;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.CompletableFuture.completedFuture;

/**
 * Sees to it that a {@link ChangeWriter} either finishes or cleans up. The engine never calls {@link #abort} on a merge sink:
 * when a query fails elsewhere it cancels the future of {@link #finish}, or before that just drops the sink.
 */
final class ChangeSink
        implements ConnectorMergeSink
{
    private static final Cleaner CLEANER = Cleaner.create();
    private static final ThreadFactory THREADS = daemonThreadsNamed("deltaforge-change-%s");

    private final Supplier<ChangeWriter> writerFactory;
    // Empty until the first row, since most sinks get none. Whoever takes the writer out must end it.
    private final AtomicReference<ChangeWriter> open = new AtomicReference<>();
    private final Cleanable cleanup = CLEANER.register(this, abortIfOpen(open));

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
    public CompletableFuture<Collection<Slice>> finish()
    {
        ChangeWriter writer = open.getAndSet(null);
        cleanup.clean();
        if (writer == null) {
            return completedFuture(ImmutableList.of());
        }
        CompletableFuture<Collection<Slice>> fragments = new CompletableFuture<>();
        Thread thread = THREADS.newThread(() -> finish(writer, fragments));
        thread.start();
        CompletableFuture<?> _ = fragments.whenComplete((_, failure) -> {
            if (failure instanceof CancellationException) {
                thread.interrupt();
            }
        });
        return fragments;
    }

    @Override
    public void abort()
    {
        cleanup.clean();
    }

    private static void finish(ChangeWriter writer, CompletableFuture<Collection<Slice>> fragments)
    {
        try {
            if (!fragments.complete(writer.finish().encode())) {
                writer.abort();
            }
        }
        catch (RuntimeException | Error e) {
            try {
                writer.abort();
            }
            finally {
                fragments.completeExceptionally(e);
            }
        }
    }

    // Static, because an action that held the sink would keep it from being collected
    private static Runnable abortIfOpen(AtomicReference<ChangeWriter> open)
    {
        return () -> Optional.ofNullable(open.getAndSet(null)).ifPresent(ChangeWriter::abort);
    }
}
