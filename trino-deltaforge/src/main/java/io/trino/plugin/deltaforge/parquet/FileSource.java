package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.reader.MetadataReader;
import io.trino.plugin.deltaforge.storage.DataFileKeys;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.TrinoException;
import io.trino.spi.metrics.Metrics;
import org.apache.parquet.format.FileMetaData;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.LongStream;

import static com.google.common.base.Throwables.getRootCause;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.ErrorType.INSUFFICIENT_RESOURCES;
import static java.lang.Math.clamp;
import static java.lang.Math.max;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNullElse;

/**
 * The bytes of a file, and the errors of reading it.
 */
final class FileSource
        extends AbstractParquetDataSource
{
    // From an object store these many bytes come about as soon as one
    private static final int MIN_REMOTE_TAIL = 512 * 1024;
    private static final int MAX_REMOTE_TAIL = 4 * 1024 * 1024;
    // Page indexes and footer are seldom more than this part of a file
    private static final int TAIL_SHARE = 64;
    // The footer's length and the magic number
    private static final int TRAILER = 8;

    private final TrinoInputFile file;
    private final Location location;
    private final boolean remote;
    private final TrinoInput input;
    private final ParquetReaderOptions options;
    private final FooterCache footers;
    private boolean tailHoldsFooter;
    private ReadAhead fetched = ReadAhead.NONE;

    // Read for the footer, it often holds the page indexes too, and all of a small file
    private Slice tail = Slices.EMPTY_SLICE;
    private long storageBytes;

    private FileSource(TrinoInputFile file, ParquetReaderOptions options, FooterCache footers)
            throws IOException
    {
        super(new ParquetDataSourceId(file.location().toString()), file.length(), options);
        this.file = file;
        this.options = options;
        this.footers = footers;
        location = file.location();
        remote = ObjectStore.holds(location);
        input = file.newInput();
    }

    static FileSource open(TrinoInputFile file, ParquetReaderOptions options, FooterCache footers)
    {
        try {
            return new FileSource(file, options, footers);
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

    boolean isRemote()
    {
        return remote;
    }

    /**
     * From an object store the page indexes come along, and both are kept for the next reader.
     */
    ParquetMetadata readFooter()
            throws IOException
    {
        Optional<String> key = remote ? DataFileKeys.of(file) : Optional.empty();
        Optional<Slice> cached = key.flatMap(footers::find);
        tail = cached.orElse(tail);
        tailHoldsFooter = cached.isPresent();
        ParquetMetadata footer = MetadataReader.readFooter(this, options, Optional.empty(), Optional.empty());
        if (key.isPresent() && cached.isEmpty()) {
            long withIndexes = getEstimatedSize() - indexStart(footer.getParquetMetadata());
            int length = max(tail.getInt(tail.length() - TRAILER) + TRAILER, withIndexes > MAX_REMOTE_TAIL ? 0 : (int) withIndexes);
            readTail(length);
            footers.put(key.get(), tail.copy(tail.length() - length, length));
        }
        return footer;
    }

    ReadAhead readAhead(Collection<DiskRange> pages)
    {
        long tailStart = getEstimatedSize() - tail.length();
        if (pages.stream().allMatch(range -> range.offset() >= tailStart)) {
            return ReadAhead.NONE;
        }
        ReadAhead ahead = ReadAhead.start(file, pages, options);
        storageBytes += ahead.size();
        return ahead;
    }

    void readFrom(ReadAhead pages)
    {
        fetched = pages;
    }

    @Override
    public Slice readTail(int length)
            throws IOException
    {
        if (!tailHoldsFooter && tail.length() < length) {
            tail = readTailInternal(remote ? max(length, clamp(getEstimatedSize() / TAIL_SHARE, MIN_REMOTE_TAIL, MAX_REMOTE_TAIL)) : length);
        }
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
            if (!fetched.read(position, buffer, bufferOffset, bufferLength)) {
                input.readFully(position, buffer, bufferOffset, bufferLength);
                storageBytes += bufferLength;
            }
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
    {
        try {
            input.close();
        }
        catch (IOException e) {
            throw storageFailure(location, e);
        }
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

    private long indexStart(FileMetaData footer)
    {
        return footer.getRow_groups().stream()
                .flatMap(rowGroup -> rowGroup.getColumns().stream())
                .flatMapToLong(chunk -> LongStream.of(chunk.getColumn_index_offset(), chunk.getOffset_index_offset()))
                .filter(offset -> offset > 0)
                .reduce(getEstimatedSize(), Math::min);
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
