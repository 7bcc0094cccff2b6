package io.trino.plugin.deltaforge;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

import static com.google.common.base.Throwables.throwIfInstanceOf;
import static com.google.common.base.Throwables.throwIfUnchecked;

public final class Invocations
{
    private Invocations() {}

    /**
     * Passes a proxy's call on to storage, whose exceptions come back unwrapped.
     */
    public static Object forward(Object target, Method method, Object[] arguments)
            throws IOException
    {
        try {
            return method.invoke(target, arguments);
        }
        catch (InvocationTargetException e) {
            throwIfInstanceOf(e.getCause(), IOException.class);
            throwIfUnchecked(e.getCause());
            throw new AssertionError(e);
        }
        catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
