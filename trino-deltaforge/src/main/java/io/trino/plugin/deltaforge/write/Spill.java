package io.trino.plugin.deltaforge.write;

import com.google.common.io.Closer;
import io.airlift.log.Logger;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_SPILL_FAILED;
import static java.lang.Math.toIntExact;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

/**
 * Pages on the local disk, for any number of threads. Those that write at the same time get a file each, since the kernel lets
 * only one at a time write to a file. A file is unlinked as it is opened, so not even a killed server leaves one behind.
 */
final class Spill
        implements AutoCloseable
{
    private static final Logger log = Logger.get(Spill.class);

    private final Path directory;
    private final Totals totals;
    private final SpillSerde serde = new SpillSerde();
    private final List<FileChannel> files = new ArrayList<>();
    private final Queue<FileChannel> idle = new ConcurrentLinkedQueue<>();
    private boolean closed;

    record Extent(FileChannel file, long offset, int length, int checksum) {}

    /**
     * Of all spills on a node.
     */
    record Totals(AtomicInteger open, AtomicLong writtenBytes)
    {
        Totals()
        {
            this(new AtomicInteger(), new AtomicLong());
        }
    }

    Spill(Path directory, Totals totals)
    {
        this.directory = directory;
        this.totals = totals;
        totals.open().incrementAndGet();
    }

    Extent write(List<Page> pages)
    {
        SliceOutput output = new DynamicSliceOutput(toIntExact(pages.stream().mapToLong(page -> page.getSizeInBytes() / 2 + 64L * page.getChannelCount()).sum()));
        for (Page page : pages) {
            output.writeInt(page.getChannelCount());
            for (int column = 0; column < page.getChannelCount(); column++) {
                serde.writeBlock(output, page.getBlock(column));
            }
        }
        ByteBuffer buffer = output.slice().toByteBuffer();
        int length = buffer.remaining();
        try {
            FileChannel file = idleFile();
            long offset = file.position();
            while (buffer.hasRemaining()) {
                file.write(buffer);
            }
            idle.add(file);
            totals.writtenBytes().addAndGet(length);
            return new Extent(file, offset, length, checksum(buffer));
        }
        catch (IOException e) {
            throw failure(e);
        }
    }

    List<Page> read(Extent extent)
    {
        ByteBuffer buffer = ByteBuffer.allocate(extent.length());
        try {
            while (buffer.hasRemaining()) {
                if (extent.file().read(buffer, extent.offset() + buffer.position()) < 0) {
                    throw new EOFException("the spill file is cut short");
                }
            }
            // These rows are about to replace the table's only copy
            if (checksum(buffer) != extent.checksum()) {
                throw new IOException("the spill file is damaged");
            }
        }
        catch (IOException e) {
            throw failure(e);
        }
        SliceInput input = Slices.wrappedBuffer(buffer.array()).getInput();
        List<Page> pages = new ArrayList<>();
        while (input.isReadable()) {
            Block[] columns = new Block[input.readInt()];
            Arrays.setAll(columns, _ -> serde.readBlock(input));
            pages.add(new Page(columns));
        }
        return pages;
    }

    @Override
    public synchronized void close()
    {
        if (closed) {
            return;
        }
        closed = true;
        totals.open().decrementAndGet();
        try (Closer closer = Closer.create()) {
            files.forEach(closer::register);
        }
        catch (IOException e) {
            log.warn(e, "Failed to close a spill file in %s", directory);
        }
    }

    private synchronized FileChannel idleFile()
            throws IOException
    {
        // A task may outlive the write that was aborted
        if (closed) {
            throw new ClosedChannelException();
        }
        if (!idle.isEmpty()) {
            return idle.remove();
        }
        files.add(FileChannel.open(Files.createTempFile(Files.createDirectories(directory), "deltaforge-", ".spill"), READ, WRITE, DELETE_ON_CLOSE));
        return files.getLast();
    }

    private static int checksum(ByteBuffer buffer)
    {
        CRC32C checksum = new CRC32C();
        checksum.update(buffer.rewind());
        return (int) checksum.getValue();
    }

    private TrinoException failure(IOException cause)
    {
        return new TrinoException(DELTAFORGE_SPILL_FAILED, "Cannot spill rows to %s: %s. Make room there, set deltaforge.writer.spill-path, or rewrite less at a time with max_rewrite_size.".formatted(directory, cause), cause);
    }
}
