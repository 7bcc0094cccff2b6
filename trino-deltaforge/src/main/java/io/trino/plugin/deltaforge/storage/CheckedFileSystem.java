package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.memory.context.AggregatedMemoryContext;
import software.amazon.awssdk.core.exception.SdkServiceException;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

/**
 * Writes no file to a bucket in which a commit would be unsafe.
 */
record CheckedFileSystem(TrinoFileSystem delegate, ConditionalWrites conditionalWrites)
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
                return checked().create(memoryContext);
            }

            @Override
            public void createOrOverwrite(byte[] data)
                    throws IOException
            {
                checked().createOrOverwrite(data);
            }

            @Override
            public void createExclusive(byte[] data)
                    throws IOException
            {
                TrinoOutputFile file = checked();
                try {
                    file.createExclusive(data);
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
        delegate.deleteFile(location);
    }

    @Override
    public void deleteFiles(Collection<Location> locations)
            throws IOException
    {
        delegate.deleteFiles(locations);
    }

    @Override
    public void deleteDirectory(Location location)
            throws IOException
    {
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
        return delegate.listFiles(location);
    }

    @Override
    public FileIterator listFilesStartingFrom(Location location, String startingFrom)
            throws IOException
    {
        return delegate.listFilesStartingFrom(location, startingFrom);
    }

    @Override
    public Optional<Boolean> directoryExists(Location location)
            throws IOException
    {
        return delegate.directoryExists(location);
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

    /**
     * A denial of a client's own retry says nothing of the try before it, which may yet arrive.
     * Of the three clients only that of S3 tells how often it tried.
     */
    private static boolean isDeniedAtFirstTry(IOException failure)
    {
        return failure.getCause() instanceof SdkServiceException answer && answer.statusCode() == HTTP_FORBIDDEN && Objects.equals(answer.numAttempts(), 1);
    }
}
