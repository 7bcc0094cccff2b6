package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.spi.TrinoException;
import io.trino.spi.metrics.Metrics;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;

import static com.google.common.base.Throwables.getRootCause;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.ErrorType.INSUFFICIENT_RESOURCES;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNullElse;

/**
 * The bytes of a file, and the errors of reading it.
 */
final class FileSource
        extends AbstractParquetDataSource
{
    private final Location location;
    private final TrinoInput input;

    // Read for the footer, it often holds the page indexes too, and all of a small file
    private Slice tail = Slices.EMPTY_SLICE;
    private long storageBytes;

    private FileSource(Location location, long length, TrinoInput input, ParquetReaderOptions options)
    {
        super(new ParquetDataSourceId(location.toString()), length, options);
        this.location = location;
        this.input = input;
    }

    static FileSource open(TrinoInputFile file, ParquetReaderOptions options)
    {
        try {
            return new FileSource(file.location(), file.length(), file.newInput(), options);
        }
        catch (IOException e) {
            throw storageFailure(file.location(), e);
        }
    }

    /**
     * The bytes that came from storage. {@link #getReadBytes} also counts those that were at hand.
     */
    long storageBytes()
    {
        return storageBytes;
    }

    @Override
    public Slice readTail(int length)
            throws IOException
    {
        tail = readTailInternal(length);
        return tail;
    }

    @Override
    protected void readInternal(long position, byte[] buffer, int bufferOffset, int bufferLength)
    {
        long tailStart = getEstimatedSize() - tail.length();
        if (position >= tailStart) {
            tail.getBytes(toIntExact(position - tailStart), buffer, bufferOffset, bufferLength);
            return;
        }
        try {
            input.readFully(position, buffer, bufferOffset, bufferLength);
            storageBytes += bufferLength;
        }
        catch (IOException e) {
            throw storageFailure(location, e);
        }
    }

    @Override
    public Metrics getMetrics()
    {
        return input.getMetrics();
    }

    @Override
    public void close()
            throws IOException
    {
        input.close();
    }

    /**
     * Storage has already raised its own errors, so whatever else goes wrong comes from the bytes.
     */
    TrinoException failure(Exception cause)
    {
        if (cause instanceof TrinoException known && (known.getErrorCode().equals(DELTAFORGE_FILESYSTEM_ERROR.toErrorCode()) || known.getErrorCode().getType() == INSUFFICIENT_RESOURCES)) {
            return known;
        }
        Throwable root = getRootCause(cause);
        return new TrinoException(DELTAFORGE_BAD_DATA, "Cannot read Parquet file %s: %s".formatted(location, requireNonNullElse(root.getMessage(), root.toString())), cause);
    }

    private static TrinoException storageFailure(Location location, IOException cause)
    {
        String reason = switch (cause) {
            case FileNotFoundException _ -> "it does not exist. It was deleted by hand, or vacuumed after this version of the table was replaced.";
            case EOFException _ -> "it is shorter than the table's log or its own footer says";
            default -> cause.getMessage();
        };
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read Parquet file %s: %s".formatted(location, reason), cause);
    }
}
