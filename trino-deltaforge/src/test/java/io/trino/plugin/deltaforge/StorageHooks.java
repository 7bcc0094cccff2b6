package io.trino.plugin.deltaforge;

import com.google.common.reflect.Reflection;
import io.trino.filesystem.TrinoFileSystem;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

import static io.trino.plugin.deltaforge.Invocations.forward;

/**
 * Lets a test act just before one request to storage.
 */
public final class StorageHooks
{
    private final AtomicReference<Hook> next = new AtomicReference<>();

    public interface Step
    {
        void run()
                throws Exception;
    }

    private record Hook(String method, Predicate<String> argument, Step action) {}

    /**
     * The action runs once, on the thread of the request. If it fails, so does the request.
     *
     * @param argument tests the text of the request's first argument
     */
    public void before(String method, Predicate<String> argument, Step action)
    {
        next.set(new Hook(method, argument, action));
    }

    public boolean hasRun()
    {
        return next.get() == null;
    }

    public TrinoFileSystem wrap(TrinoFileSystem delegate)
    {
        return Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> {
            Hook hook = next.get();
            if (hook != null && hook.method().equals(method.getName()) && hook.argument().test(arguments[0].toString()) && next.compareAndSet(hook, null)) {
                hook.action().run();
            }
            return forward(delegate, method, arguments);
        });
    }
}
