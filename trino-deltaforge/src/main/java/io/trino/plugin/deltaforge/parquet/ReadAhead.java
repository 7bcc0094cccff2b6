package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetReaderOptions;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.comparingLong;

/**
 * The pages of one row group on their way from an object store, so that the waits of several requests overlap.
 */
record ReadAhead(List<Request> requests)
{
    static final ReadAhead NONE = new ReadAhead(ImmutableList.of());

    record Request(DiskRange range, Future<byte[]> bytes) {}

    /**
     * Fetches nothing of a large row group, of which a query may never come to need some columns.
     */
    static ReadAhead start(TrinoInputFile file, Collection<DiskRange> pages, ParquetReaderOptions options)
    {
        List<DiskRange> merged = new ArrayList<>();
        for (DiskRange range : ImmutableList.sortedCopyOf(comparingLong(DiskRange::offset), pages)) {
            boolean near = !merged.isEmpty() && range.offset() - merged.getLast().end() <= options.getMaxMergeDistance().toBytes();
            merged.add(near ? merged.removeLast().span(range) : range);
        }
        if (merged.stream().mapToLong(DiskRange::length).sum() > options.getMaxBufferSize().toBytes()) {
            return NONE;
        }
        return new ReadAhead(merged.stream().map(range -> request(file, range)).toList());
    }

    long size()
    {
        return requests.stream().mapToLong(request -> request.range().length()).sum();
    }

    /**
     * @return whether the bytes are among those fetched
     */
    boolean read(long position, byte[] buffer, int offset, int length)
            throws IOException
    {
        for (Request request : requests) {
            if (request.range().offset() <= position && position + length <= request.range().end()) {
                System.arraycopy(getFutureValue(request.bytes(), IOException.class), toIntExact(position - request.range().offset()), buffer, offset, length);
                return true;
            }
        }
        return false;
    }

    private static Request request(TrinoInputFile file, DiskRange range)
    {
        FutureTask<byte[]> task = new FutureTask<>(() -> {
            // An input serves one thread
            try (TrinoInput input = file.newInput()) {
                byte[] bytes = new byte[toIntExact(range.length())];
                input.readFully(range.offset(), bytes, 0, bytes.length);
                return bytes;
            }
        });
        Thread.ofVirtual().name("deltaforge-read-ahead").start(task);
        return new Request(range, task);
    }
}
