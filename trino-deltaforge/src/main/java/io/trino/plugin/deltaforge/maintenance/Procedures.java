package io.trino.plugin.deltaforge.maintenance;

import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

import static com.google.common.collect.MoreCollectors.onlyElement;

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
            return new Procedure("system", name, arguments, MethodHandles.lookup().unreflect(call).bindTo(implementation));
        }
        catch (IllegalAccessException e) {
            throw new LinkageError(call + " is not public", e);
        }
    }
}
