package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import software.amazon.awssdk.core.exception.SdkServiceException;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Throwables.throwIfInstanceOf;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

/**
 * Makes Trino's clients for the object stores behave alike, and writes no file to a bucket in which a commit would be unsafe.
 */
record StoreFileSystem(TrinoFileSystem delegate, ConditionalWrites conditionalWrites)
        implements TrinoFileSystem
{
    @Override
    public TrinoOutputFile newOutputFile(Location location)
    {
        return new TrinoOutputFile()
        {
            @Override
            public OutputStream create(AggregatedMemoryContext memoryContext)
                    throws IOException
            {
                return call(() -> checked().create(memoryContext));
            }

            @Override
            public void createOrOverwrite(byte[] data)
                    throws IOException
            {
                run(() -> checked().createOrOverwrite(data));
            }

            @Override
            public void createExclusive(byte[] data)
                    throws IOException
            {
                TrinoOutputFile file = checked();
                try {
                    run(() -> file.createExclusive(data));
                }
                catch (IOException e) {
                    throw isDeniedAtFirstTry(e) ? new WriteRefusedException(e.getCause().getMessage(), e) : e;
                }
            }

            @Override
            public Location location()
            {
                return location;
            }

            private TrinoOutputFile checked()
                    throws WriteRefusedException
            {
                conditionalWrites.check(delegate, location);
                return delegate.newOutputFile(location);
            }
        };
    }

    @Override
    public TrinoInputFile newInputFile(Location location)
    {
        return delegate.newInputFile(location);
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length)
    {
        return delegate.newInputFile(location, length);
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length, Instant lastModified)
    {
        return delegate.newInputFile(location, length, lastModified);
    }

    @Override
    public void deleteFile(Location location)
            throws IOException
    {
        run(() -> delegate.deleteFile(location));
    }

    /**
     * Only the client for S3 deletes in bulk and says what failed. That for GCS keeps quiet about it, and that for Azure goes one by one.
     */
    @Override
    public void deleteFiles(Collection<Location> locations)
            throws IOException
    {
        if (locations.stream().allMatch(location -> isIn(ObjectStore.S3, location))) {
            delegate.deleteFiles(locations);
            return;
        }
        Optional<IOException> failure = Requests.overlap(locations, this::tryDelete).stream().flatMap(Optional::stream).findFirst();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    @Override
    public void deleteDirectory(Location location)
            throws IOException
    {
        if (isIn(ObjectStore.GCS, location)) {
            new FileTree(this, location).delete(_ -> true);
        }
        delegate.deleteDirectory(location);
    }

    @Override
    public void renameFile(Location source, Location target)
            throws IOException
    {
        delegate.renameFile(source, target);
    }

    @Override
    public FileIterator listFiles(Location location)
            throws IOException
    {
        return new FilesOnly(delegate.listFiles(location));
    }

    @Override
    public FileIterator listFilesStartingFrom(Location location, String startingFrom)
            throws IOException
    {
        return new FilesOnly(delegate.listFilesStartingFrom(location, startingFrom));
    }

    @Override
    public Optional<Boolean> directoryExists(Location location)
            throws IOException
    {
        return call(() -> delegate.directoryExists(location));
    }

    @Override
    public void createDirectory(Location location)
            throws IOException
    {
        delegate.createDirectory(location);
    }

    @Override
    public void renameDirectory(Location source, Location target)
            throws IOException
    {
        delegate.renameDirectory(source, target);
    }

    @Override
    public Set<Location> listDirectories(Location location)
            throws IOException
    {
        return delegate.listDirectories(location);
    }

    @Override
    public Optional<Location> createTemporaryDirectory(Location targetPath, String temporaryPrefix, String relativePrefix)
    {
        return Optional.empty();
    }

    private Optional<IOException> tryDelete(Location location)
    {
        try {
            deleteFile(location);
            return Optional.empty();
        }
        catch (IOException e) {
            return Optional.of(e);
        }
    }

    private static boolean isIn(ObjectStore store, Location location)
    {
        return ObjectStore.of(location).equals(Optional.of(store));
    }

    /**
     * The clients for Azure and GCS let some of the service's errors through unchecked, where they would pass for bugs.
     */
    private static <T> T call(Request<T> request)
            throws IOException
    {
        try {
            return request.send();
        }
        catch (RuntimeException e) {
            throwIfInstanceOf(e, TrinoException.class);
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void run(Command command)
            throws IOException
    {
        call(() -> {
            command.send();
            return null;
        });
    }

    /**
     * A denial of a client's own retry says nothing of the try before it, which may yet arrive.
     * Of the three clients only that of S3 tells how often it tried.
     */
    private static boolean isDeniedAtFirstTry(IOException failure)
    {
        return failure.getCause() instanceof SdkServiceException answer && answer.statusCode() == HTTP_FORBIDDEN && Objects.equals(answer.numAttempts(), 1);
    }

    private interface Request<T>
    {
        T send()
                throws IOException;
    }

    private interface Command
    {
        void send()
                throws IOException;
    }
}
