package io.trino.plugin.deltaforge.log;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Runs a few steps ahead of a caller, and keeps their order. A caller that needs a result runs that step
 * itself if no thread has begun it, so steps can nest without starving each other.
 */
final class Workers
{
    private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());

    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(THREADS, THREADS, 30, SECONDS, new LinkedBlockingQueue<>(), daemonThreadsNamed("deltaforge-log-%s"));

    Workers()
    {
        executor.allowCoreThreadTimeOut(true);
    }

    /**
     * The stream is lazy, so only the results in flight are held.
     */
    <T, R> Stream<R> map(Iterable<T> inputs, Function<T, R> step)
    {
        Iterator<T> remaining = inputs.iterator();
        Queue<FutureTask<R>> running = new ArrayDeque<>();
        return Streams.stream(new AbstractIterator<>()
        {
            @Override
            protected R computeNext()
            {
                while (running.size() < THREADS && remaining.hasNext()) {
                    T input = remaining.next();
                    running.add(start(() -> step.apply(input)));
                }
                return running.isEmpty() ? endOfData() : await(running.remove());
            }
        });
    }

    <R> Pipeline<R> pipeline(Consumer<R> sink)
    {
        return new Pipeline<>(sink);
    }

    private <R> FutureTask<R> start(Supplier<R> step)
    {
        FutureTask<R> task = new FutureTask<>(step::get);
        executor.execute(task);
        return task;
    }

    private static <R> R await(FutureTask<R> task)
    {
        task.run();
        return getFutureValue(task);
    }

    /**
     * For steps whose inputs are pushed. The sink runs on the submitting thread.
     */
    final class Pipeline<R>
    {
        private final Queue<FutureTask<R>> running = new ArrayDeque<>();
        private final Consumer<R> sink;

        private Pipeline(Consumer<R> sink)
        {
            this.sink = sink;
        }

        void submit(Supplier<R> step)
        {
            if (running.size() == THREADS) {
                sink.accept(await(running.remove()));
            }
            running.add(start(step));
        }

        void finish()
        {
            while (!running.isEmpty()) {
                sink.accept(await(running.remove()));
            }
        }
    }
}
