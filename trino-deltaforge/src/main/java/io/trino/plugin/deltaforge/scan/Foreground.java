package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.MapMaker;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Turn;

import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * What users are doing on this server, in any catalog, so that background work can yield to them. A statement that may
 * change a table holds it from before it reads the log, and a background run commits only while nobody does.
 */
public final class Foreground
{
    private static final int EVERYONE = Integer.MAX_VALUE;
    // New statements queue behind a waiting commit, or a busy table would never be free
    private static final long LONGEST_DELAY_MILLIS = 100;

    private final ConcurrentMap<String, Semaphore> tables = new MapMaker().weakValues().makeMap();
    private final AtomicInteger statements = new AtomicInteger();

    public Turn statement()
    {
        statements.incrementAndGet();
        return once(statements::decrementAndGet);
    }

    public boolean isBusy()
    {
        return statements.get() > 0;
    }

    /**
     * Any number of statements can hold a table. They wait only for a commit that is under way.
     */
    public Turn hold(Location table)
    {
        Semaphore permits = permits(table);
        try {
            permits.acquire();
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RuntimeException(e);
        }
        return once(permits::release);
    }

    /**
     * Empty if a statement holds the table.
     */
    public Optional<Turn> tryAlone(Location table)
            throws InterruptedException
    {
        Semaphore permits = permits(table);
        return permits.tryAcquire(EVERYONE, LONGEST_DELAY_MILLIS, MILLISECONDS) ? Optional.of(once(() -> permits.release(EVERYONE))) : Optional.empty();
    }

    private Semaphore permits(Location table)
    {
        return tables.computeIfAbsent(table.toString(), _ -> new Semaphore(EVERYONE, true));
    }

    private static Turn once(Runnable release)
    {
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (!closed.getAndSet(true)) {
                release.run();
            }
        };
    }
}
