package io.trino.plugin.deltaforge.write;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.plugin.deltaforge.write.Spill.Totals;
import jakarta.annotation.PreDestroy;

import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.Executors.newCachedThreadPool;
import static java.util.concurrent.Executors.newFixedThreadPool;

/**
 * The threads and the memory that all writes on a node share. The memory is not reported to the engine,
 * which could only fail the query for it: a sink has no way to be asked to spill.
 */
public final class WriterPool
{
    private static final long LONGEST_BATCH = 64 << 20;

    private final ExecutorService executor;
    private final ExecutorService waitingExecutor = newCachedThreadPool(daemonThreadsNamed("deltaforge-sampler-%s"));
    private final int threads;
    private final long maxMemory;
    private final Path spillPath;
    private final Pace pace;
    private final AtomicLong reservedBytes = new AtomicLong();
    private final Totals spills = new Totals();

    @Inject
    public WriterPool(WriterConfig config)
    {
        this(config.getThreads(), config.getMaxMemory(), config.getSpillPath(), Pace.FULL_SPEED);
    }

    public WriterPool(int threads, DataSize maxMemory, Path spillPath, Pace pace)
    {
        this.threads = threads;
        executor = newFixedThreadPool(threads, daemonThreadsNamed("deltaforge-writer-%s"));
        this.maxMemory = maxMemory.toBytes();
        this.spillPath = requireNonNull(spillPath, "spillPath is null");
        this.pace = requireNonNull(pace, "pace is null");
    }

    @PreDestroy
    public void shutdown()
    {
        executor.shutdownNow();
        waitingExecutor.shutdownNow();
    }

    public int threads()
    {
        return threads;
    }

    /**
     * The tasks must not wait for other tasks of the pool.
     */
    public <T> OrderedTasks<T> tasks(Consumer<T> consumer)
    {
        return new OrderedTasks<>(executor, pace, window(), consumer);
    }

    /**
     * For tasks that wait more than they compute, so that more of them should run than there are cores.
     */
    public <T> OrderedTasks<T> waitingTasks(int atLeast, Consumer<T> consumer)
    {
        return new OrderedTasks<>(waitingExecutor, pace, Math.max(atLeast, threads), consumer);
    }

    /**
     * For work on other threads that belongs to the writes of this pool.
     */
    public Pace pace()
    {
        return pace;
    }

    public long reservedBytes()
    {
        return reservedBytes.get();
    }

    public long spilledBytes()
    {
        return spills.writtenBytes().get();
    }

    void reserve(long bytes)
    {
        reservedBytes.addAndGet(bytes);
    }

    void release(long bytes)
    {
        reservedBytes.addAndGet(-bytes);
    }

    long maxMemory()
    {
        return maxMemory;
    }

    boolean isOverBudget()
    {
        return reservedBytes.get() > maxMemory;
    }

    /**
     * Whether a spill has freed enough that the next will not be a short one.
     */
    boolean hasRoom()
    {
        return reservedBytes.get() <= maxMemory - maxMemory / 16;
    }

    /**
     * Batches that are being sorted are outside the budget, so those of all spilling stores together stay within an eighth of it.
     */
    long longBatchSize()
    {
        return Math.min(LONGEST_BATCH, maxMemory / 8 / window() / Math.max(1, spills.open().get()));
    }

    Spill newSpill()
    {
        return new Spill(spillPath, spills);
    }

    // A few tasks more than threads keep them busy while the consumer works
    private int window()
    {
        return threads + 2;
    }
}
