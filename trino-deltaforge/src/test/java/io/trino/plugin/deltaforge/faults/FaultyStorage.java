package io.trino.plugin.deltaforge.faults;

import com.google.common.reflect.Reflection;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.filesystem.TrinoOutputFile;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

import static io.trino.plugin.deltaforge.Invocations.forward;

/**
 * Numbers the calls to storage, down to single reads and writes, and fails one of them.
 */
final class FaultyStorage
{
    static final String MESSAGE = "injected fault";

    private static final Set<String> CHANGES = Set.of("create", "write", "finish", "createExclusive", "createOrOverwrite", "renameFile", "deleteFile", "deleteFiles", "createDirectory");
    private static final Set<String> DIVISIBLE = Set.of("write", "createExclusive", "deleteFiles");

    private final List<String> calls = new ArrayList<>();
    private final List<Call<?>> underWay = new ArrayList<>();
    private Optional<Fault> fault = Optional.empty();

    enum Moment
    {
        BEFORE,
        /**
         * Half of the bytes are written, or half of the files deleted. An atomic create arrives when storage recovers.
         */
        HALF_WAY,
        AFTER;

        boolean appliesTo(String call)
        {
            return switch (this) {
                case BEFORE -> true;
                case HALF_WAY -> DIVISIBLE.contains(call);
                case AFTER -> CHANGES.contains(call);
            };
        }
    }

    /**
     * @param lasting whether all later calls fail too, which leaves storage as a crash would
     */
    record Fault(int call, Moment moment, boolean lasting) {}

    private interface Call<T>
    {
        T run()
                throws IOException;
    }

    synchronized void start(Optional<Fault> next)
    {
        calls.clear();
        fault = next;
    }

    /**
     * @return the names of the calls since the start
     */
    synchronized List<String> recover()
            throws IOException
    {
        fault = Optional.empty();
        for (Call<?> late : underWay) {
            try {
                late.run();
            }
            catch (FileAlreadyExistsException _) {
                // A retry came first
            }
        }
        underWay.clear();
        return List.copyOf(calls);
    }

    TrinoFileSystem wrap(TrinoFileSystem delegate)
    {
        return proxy(TrinoFileSystem.class, delegate);
    }

    private <T> T proxy(Class<T> type, T delegate)
    {
        return Reflection.newProxy(type, (_, method, arguments) -> {
            Call<Object> whole = () -> forward(delegate, method, arguments);
            if (!List.of(method.getExceptionTypes()).contains(IOException.class)) {
                return wrapResult(whole.run());
            }
            return wrapResult(call(method.getName(), whole, () -> switch (method.getName()) {
                case "createExclusive" -> delay(whole);
                case "deleteFiles" -> forward(delegate, method, new Object[] {half((Collection<?>) arguments[0])});
                default -> null;
            }));
        });
    }

    private Object wrapResult(Object result)
    {
        return switch (result) {
            case TrinoInputFile file -> proxy(TrinoInputFile.class, file);
            case TrinoOutputFile file -> proxy(TrinoOutputFile.class, file);
            case TrinoInput input -> proxy(TrinoInput.class, input);
            case FileIterator files -> proxy(FileIterator.class, files);
            case TrinoInputStream input -> new Input(input);
            case OutputStream output -> new Output(output);
            case null, default -> result;
        };
    }

    private <T> T call(String name, Call<T> whole, Call<?> half)
            throws IOException
    {
        Optional<Moment> moment = count(name);
        if (moment.isEmpty()) {
            return whole.run();
        }
        switch (moment.get()) {
            case BEFORE -> {}
            case HALF_WAY -> half.run();
            case AFTER -> whole.run();
        }
        throw new IOException(MESSAGE);
    }

    private synchronized Optional<Moment> count(String name)
    {
        int number = calls.size();
        calls.add(name);
        return fault.filter(planned -> planned.call() == number || (planned.lasting() && planned.call() < number))
                .map(planned -> planned.call() == number ? planned.moment() : Moment.BEFORE);
    }

    private synchronized boolean delay(Call<?> call)
    {
        return underWay.add(call);
    }

    // A bulk delete keeps no order
    private static List<?> half(Collection<?> files)
    {
        List<?> shuffled = new ArrayList<>(files);
        Collections.shuffle(shuffled, new Random(files.size()));
        return shuffled.subList(0, files.size() / 2);
    }

    private final class Input
            extends TrinoInputStream
    {
        private final TrinoInputStream delegate;

        Input(TrinoInputStream delegate)
        {
            this.delegate = delegate;
        }

        @Override
        public long getPosition()
                throws IOException
        {
            return delegate.getPosition();
        }

        @Override
        public void seek(long position)
                throws IOException
        {
            delegate.seek(position);
        }

        @Override
        public int read()
                throws IOException
        {
            return call("read", delegate::read, () -> null);
        }

        @Override
        public int read(byte[] buffer, int offset, int length)
                throws IOException
        {
            return call("read", () -> delegate.read(buffer, offset, length), () -> null);
        }

        @Override
        public void close()
                throws IOException
        {
            delegate.close();
        }
    }

    private final class Output
            extends OutputStream
    {
        private final OutputStream delegate;

        Output(OutputStream delegate)
        {
            this.delegate = delegate;
        }

        @Override
        public void write(int value)
                throws IOException
        {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] buffer, int offset, int length)
                throws IOException
        {
            call("write", () -> writeThrough(buffer, offset, length), () -> writeThrough(buffer, offset, length / 2));
        }

        private Void writeThrough(byte[] buffer, int offset, int length)
                throws IOException
        {
            delegate.write(buffer, offset, length);
            delegate.flush();
            return null;
        }

        @Override
        public void close()
                throws IOException
        {
            // The descriptor is released either way
            try (delegate) {
                call("finish", () -> null, () -> null);
            }
        }
    }
}
