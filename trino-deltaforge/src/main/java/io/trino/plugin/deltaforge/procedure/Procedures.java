package io.trino.plugin.deltaforge.procedure;

import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.lang.invoke.MethodHandles.lookup;
import static java.lang.invoke.MethodType.methodType;

public final class Procedures
{
    private Procedures() {}

    /**
     * A procedure in the schema {@code system} that runs the public method {@code call} of an object.
     */
    public static Procedure of(String name, List<Argument> arguments, Object implementation)
    {
        Method call = Arrays.stream(implementation.getClass().getMethods()).filter(method -> method.getName().equals("call")).collect(onlyElement());
        try {
            MethodHandle direct = lookup().unreflect(call).bindTo(implementation);
            MethodHandle inPlugin = lookup().findStatic(Procedures.class, "invokeInPlugin", methodType(void.class, MethodHandle.class, Object[].class));
            return new Procedure("system", name, arguments, inPlugin.bindTo(direct).asCollector(Object[].class, call.getParameterCount()).asType(direct.type()));
        }
        catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot link " + call, e);
        }
    }

    // The engine calls a procedure under its own class loader, in which storage and metastore clients miss their resources
    static void invokeInPlugin(MethodHandle call, Object[] arguments)
            throws Throwable
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(Procedures.class.getClassLoader())) {
            call.invokeWithArguments(arguments);
        }
    }
}
