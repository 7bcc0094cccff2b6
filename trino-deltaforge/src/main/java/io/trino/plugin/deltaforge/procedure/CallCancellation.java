package io.trino.plugin.deltaforge.procedure;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.trino.spi.TrinoException;

import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.USER_CANCELED;
import static java.util.Objects.requireNonNullElseGet;

/**
 * Lets a cancelled CALL stop. The engine neither interrupts a procedure nor gives it its transaction. It does begin the
 * transaction or check access to the procedure on the thread that then calls it, and rolls the transaction back on a cancel.
 */
public final class CallCancellation
{
    private static final ThreadLocal<CallCancellation> LATEST = new ThreadLocal<>();

    @GuardedBy("this")
    private boolean cancelled;
    @GuardedBy("this")
    private Thread worker;

    public void attachToThisThread()
    {
        LATEST.set(this);
    }

    public static CallCancellation ofThisCall()
    {
        CallCancellation cancellation = requireNonNullElseGet(LATEST.get(), CallCancellation::new);
        LATEST.remove();
        return cancellation;
    }

    public synchronized boolean isCancelled()
    {
        return cancelled;
    }

    public synchronized void cancel()
    {
        cancelled = true;
        if (worker != null) {
            worker.interrupt();
        }
    }

    /**
     * Runs work that a cancel may interrupt. A commit does not belong here: an interrupt would leave its outcome unknown.
     */
    public <T> T interruptibly(Supplier<T> work)
    {
        synchronized (this) {
            if (cancelled) {
                throw new TrinoException(USER_CANCELED, "The call was cancelled");
            }
            worker = Thread.currentThread();
        }
        try {
            return work.get();
        }
        finally {
            synchronized (this) {
                worker = null;
                Thread.interrupted();
            }
        }
    }
}
