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
import io.trino.plugin.deltaforge.storage.DataFileKeys;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.TrinoException;
import io.trino.spi.metrics.Metrics;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Throwables.getRootCause;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_BAD_DATA;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.parquet.Checksums.SEAL_SIZE;
import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;
import static io.trino.plugin.deltaforge.parquet.ParquetFileWriter.MAGIC;
import static io.trino.spi.ErrorType.INSUFFICIENT_RESOURCES;
import static java.lang.Math.addExact;
import static java.lang.Math.clamp;
import static java.lang.Math.max;
import static java.lang.Math.min;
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
    private static final Slice ENCRYPTED_MAGIC = utf8Slice("PARE");

    private final TrinoInputFile file;
    private final Location location;
    private final boolean remote;
    private final TrinoInput input;
    private final ParquetReaderOptions options;
    private final FooterCache footers;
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
    Footer readFooter()
            throws IOException
    {
        Optional<String> key = remote ? DataFileKeys.of(file) : Optional.empty();
        Optional<Slice> cached = key.flatMap(footers::find);
        tail = cached.orElse(tail);
        int footerLength = footerLength();
        long start = getEstimatedSize() - TRAILER - footerLength;
        int sealLength = (int) min(SEAL_SIZE, start);
        // A seal proves the length, and however wide a table is, we must be able to read what we wrote
        checkArgument(
                footerLength <= options.getMaxFooterReadSize().toBytes() || Checksums.isSeal(readFully(start - sealLength, sealLength)),
                "Its footer has %s bytes. Raise parquet.max-footer-read-size to read it.",
                footerLength);
        Slice end = end(addExact(footerLength, sealLength + TRAILER));
        Footer footer = new Footer(this, end.slice(0, sealLength), end.slice(sealLength, footerLength));
        if (key.isPresent() && cached.isEmpty()) {
            long withIndexes = getEstimatedSize() - footer.indexStart();
            footers.put(key.get(), end(max(end.length(), withIndexes > MAX_REMOTE_TAIL ? 0 : (int) withIndexes)).copy());
        }
        return footer;
    }

    /**
     * Every range that comes from the file itself must pass through here, or a damaged length would be allocated.
     */
    DiskRange range(long offset, long length)
    {
        checkIntact(offset >= 0 && length > 0 && length <= getEstimatedSize() - offset, "it points to %s bytes at %s, but has only %s", length, offset, getEstimatedSize());
        return new DiskRange(offset, length);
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
        catch (IOException | RuntimeException e) {
            // The client for GCS lets some of the service's errors through unchecked, and they say nothing about the file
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

    private int footerLength()
            throws IOException
    {
        checkIntact(getEstimatedSize() >= MAGIC.length() + TRAILER, "it has only %s bytes", getEstimatedSize());
        Slice trailer = end(TRAILER);
        Slice magic = trailer.slice(Integer.BYTES, MAGIC.length());
        checkArgument(!magic.equals(ENCRYPTED_MAGIC), "Encrypted files are not supported");
        checkIntact(magic.equals(MAGIC), "it does not end as a Parquet file does");
        int length = trailer.getInt(0);
        checkIntact(length > 0 && length <= getEstimatedSize() - TRAILER - MAGIC.length(), "its footer cannot have %s bytes", length);
        return length;
    }

    private Slice end(int length)
            throws IOException
    {
        if (tail.length() < length) {
            int atOnce = remote ? clamp(getEstimatedSize() / TAIL_SHARE, MIN_REMOTE_TAIL, MAX_REMOTE_TAIL) : toIntExact(options.getFooterReadSize().toBytes());
            tail = readTailInternal(max(length, atOnce));
        }
        return tail.slice(tail.length() - length, length);
    }

    private static TrinoException storageFailure(Location location, Exception cause)
    {
        String reason = switch (cause) {
            case FileNotFoundException _ -> "it does not exist. It was deleted by hand, or vacuumed after this version of the table was replaced.";
            case EOFException _ -> "it is shorter than the table's log or its own footer says";
            default -> cause.getMessage();
        };
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot read Parquet file %s: %s".formatted(location, reason), cause);
    }
}
