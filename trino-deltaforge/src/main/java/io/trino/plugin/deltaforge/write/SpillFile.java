package io.trino.plugin.deltaforge.write;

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
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;

import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_SPILL_FAILED;
import static java.lang.Math.toIntExact;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

/**
 * Pages on the local disk, for any number of threads. The file is unlinked as it is opened, so not even a killed server leaves one behind.
 */
final class SpillFile
        implements AutoCloseable
{
    private static final Logger log = Logger.get(SpillFile.class);

    private final Path directory;
    private final LongConsumer writtenBytes;
    private final FileChannel channel;
    private final SpillSerde serde = new SpillSerde();
    private final AtomicLong end = new AtomicLong();

    record Extent(long offset, int length, int checksum) {}

    SpillFile(Path directory, LongConsumer writtenBytes)
    {
        this.directory = directory;
        this.writtenBytes = writtenBytes;
        try {
            channel = FileChannel.open(Files.createTempFile(Files.createDirectories(directory), "deltaforge-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        catch (IOException e) {
            throw failure(e);
        }
    }

    Extent write(Page page)
    {
        SliceOutput output = new DynamicSliceOutput(toIntExact(page.getSizeInBytes() / 2) + 64 * page.getChannelCount());
        output.writeInt(page.getChannelCount());
        for (int column = 0; column < page.getChannelCount(); column++) {
            serde.writeBlock(output, page.getBlock(column));
        }
        ByteBuffer buffer = output.slice().toByteBuffer();
        int length = buffer.remaining();
        long offset = end.getAndAdd(length);
        try {
            while (buffer.hasRemaining()) {
                channel.write(buffer, offset + buffer.position());
            }
        }
        catch (IOException e) {
            throw failure(e);
        }
        writtenBytes.accept(length);
        return new Extent(offset, length, checksum(buffer));
    }

    Page read(Extent extent)
    {
        ByteBuffer buffer = ByteBuffer.allocate(extent.length());
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, extent.offset() + buffer.position()) < 0) {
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
        Block[] columns = new Block[input.readInt()];
        Arrays.setAll(columns, _ -> serde.readBlock(input));
        return new Page(columns);
    }

    @Override
    public void close()
    {
        try {
            channel.close();
        }
        catch (IOException e) {
            log.warn(e, "Failed to close a spill file in %s", directory);
        }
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
