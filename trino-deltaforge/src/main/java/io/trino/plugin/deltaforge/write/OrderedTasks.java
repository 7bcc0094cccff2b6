package io.trino.plugin.deltaforge.write;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;

import static io.airlift.concurrent.MoreFutures.getFutureValue;

/**
 * Runs a bounded number of tasks at once, and hands their results to a consumer in the order of submission, on the submitting thread.
 * A task should only compute: one that is running at {@link #close} is left to finish, and its result is dropped.
 */
public final class OrderedTasks<T>
        implements AutoCloseable
{
    private final ExecutorService executor;
    private final Pace pace;
    private final int window;
    private final Consumer<T> consumer;
    private final Queue<Future<T>> pending = new ArrayDeque<>();

    OrderedTasks(ExecutorService executor, Pace pace, int window, Consumer<T> consumer)
    {
        this.executor = executor;
        this.pace = pace;
        this.window = window;
        this.consumer = consumer;
    }

    public void submit(Callable<T> task)
    {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The write was cancelled");
        }
        while (pending.size() >= window || (!pending.isEmpty() && pending.element().isDone())) {
            consumeNext();
        }
        pending.add(executor.submit(() -> pace.run(task)));
    }

    public void drain()
    {
        while (!pending.isEmpty()) {
            consumeNext();
        }
    }

    @Override
    public void close()
    {
        pending.forEach(future -> future.cancel(false));
        pending.clear();
    }

    private void consumeNext()
    {
        consumer.accept(getFutureValue(pending.remove()));
    }
}
