package io.trino.plugin.deltaforge.procedure;

import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.ClassLoader.getPlatformClassLoader;
import static org.assertj.core.api.Assertions.assertThat;

final class TestProcedures
{
    public record Recorder(List<Object> seen)
    {
        public void call(String text)
        {
            seen.add(text);
            seen.add(Thread.currentThread().getContextClassLoader());
        }
    }

    @Test
    void testCallRunsUnderThePluginsClassLoader()
            throws Throwable
    {
        Recorder recorder = new Recorder(new ArrayList<>());
        Procedure procedure = Procedures.of("record", List.of(new Argument("TEXT", VARCHAR)), recorder);
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getPlatformClassLoader())) {
            procedure.getMethodHandle().invokeWithArguments("a");
            assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(getPlatformClassLoader());
        }
        assertThat(recorder.seen()).containsExactly("a", Procedures.class.getClassLoader());
    }
}
