package io.trino.plugin.deltaforge.background;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.plugin.deltaforge.write.Pace;
import io.trino.plugin.deltaforge.write.WriterConfig;
import io.trino.plugin.deltaforge.write.WriterPool;
import jakarta.annotation.PreDestroy;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * The threads, the memory and the bytes an hour that background work may use.
 */
final class Budget
        implements Pace
{
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    // While statements run, each thread works a fifth of the time
    private static final int REST_PER_WORK = 4;

    private final Foreground foreground;
    private final Semaphore threads;
    private final long bytesPerHour;
    private final WriterPool pool;
    private final Queue<Spending> spendings = new ArrayDeque<>();

    private record Spending(Instant time, long bytes) {}

    @Inject
    Budget(Foreground foreground, BackgroundConfig config, WriterConfig writerConfig)
    {
        this.foreground = requireNonNull(foreground, "foreground is null");
        threads = new Semaphore(config.getThreads(), true);
        bytesPerHour = config.getMaxRewriteSizePerHour().toBytes();
        pool = new WriterPool(config.getThreads(), config.getMaxMemory(), writerConfig.getSpillPath(), this);
    }

    @PreDestroy
    public void shutdown()
    {
        pool.shutdown();
    }

    WriterPool pool()
    {
        return pool;
    }

    long bytesPerHour()
    {
        return bytesPerHour;
    }

    /**
     * A file that is larger than the whole budget can have an hour to itself.
     */
    boolean trySpend(long bytes, Instant now)
    {
        spendings.removeIf(spending -> spending.time().isBefore(now.minus(Duration.ofHours(1))));
        if (!spendings.isEmpty() && spendings.stream().mapToLong(Spending::bytes).sum() + bytes > bytesPerHour) {
            return false;
        }
        spendings.add(new Spending(now, bytes));
        return true;
    }

    @Override
    public <T> T run(Callable<T> work)
            throws Exception
    {
        threads.acquire();
        try {
            long start = THREADS.getCurrentThreadCpuTime();
            T result = work.call();
            if (foreground.isBusy()) {
                NANOSECONDS.sleep(REST_PER_WORK * (THREADS.getCurrentThreadCpuTime() - start));
            }
            return result;
        }
        finally {
            threads.release();
        }
    }
}
