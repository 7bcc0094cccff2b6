package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.parquet.EncodedRowGroup;
import io.trino.plugin.deltaforge.parquet.ParquetFileWriter;
import io.trino.plugin.deltaforge.parquet.WrittenFile;
import io.trino.plugin.deltaforge.statistics.StatisticsEncoder;
import io.trino.spi.TrinoException;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.Locale.ENGLISH;
import static java.util.UUID.randomUUID;

/**
 * The output of one writer. Row groups are encoded on the pool's threads and appended in order, so even a single file uses every core.
 */
final class DataFiles
{
    private static final Logger log = Logger.get(DataFiles.class);

    private final WriteTarget target;
    private final RowFormat format;
    private final TrinoFileSystem fileSystem;
    private final FileMarks marks;
    private final StatisticsEncoder statistics;
    private final OrderedTasks<RowGroup> encoding;
    private final List<Location> created = new ArrayList<>();
    private final List<AddFile> finished = new ArrayList<>();
    private final AtomicLong writtenBytes = new AtomicLong();
    private OpenFile open;

    /**
     * Row groups that share files with no others.
     */
    final class Series
    {
        private final Destination destination;
        private final long maxFileSize;

        private Series(Destination destination, long maxFileSize)
        {
            this.destination = destination;
            this.maxFileSize = maxFileSize;
        }

        void add(Supplier<EncodedRowGroup> rowGroup)
        {
            encoding.submit(() -> new RowGroup(this, rowGroup.get()));
        }
    }

    private record RowGroup(Series series, EncodedRowGroup data) {}

    private record OpenFile(Series series, String path, ParquetFileWriter writer) {}

    DataFiles(RowFormat format, TrinoFileSystem fileSystem, WriterPool pool)
    {
        this.format = format;
        this.fileSystem = fileSystem;
        target = format.target();
        marks = new FileMarks(target.keys(), target.options().targetFileSize());
        statistics = target.definition().statisticsEncoder();
        encoding = pool.tasks(this::append);
    }

    Series oneFile(Destination destination)
    {
        return new Series(destination, Long.MAX_VALUE);
    }

    Series filesOfTargetSize(Destination destination)
    {
        return new Series(destination, target.options().targetFileSize());
    }

    /**
     * Waits until the rows behind all row groups so far are no longer needed.
     */
    void drain()
    {
        encoding.drain();
    }

    long writtenBytes()
    {
        return writtenBytes.get();
    }

    List<AddFile> finish()
    {
        encoding.drain();
        try {
            finishOpenFile();
        }
        catch (IOException e) {
            throw failure(e);
        }
        return ImmutableList.copyOf(finished);
    }

    void abort()
    {
        encoding.close();
        ParquetFileWriter writer = open == null ? null : open.writer();
        open = null;
        // Closing comes first, because on an object store it can create the file
        try (Closeable _ = () -> fileSystem.deleteFiles(created); writer) {
            finished.clear();
        }
        catch (IOException e) {
            log.warn(e, "Failed to delete the files of an aborted write to %s. Vacuum will remove them.", target.location());
        }
    }

    private void append(RowGroup rowGroup)
    {
        try {
            if (open == null || open.series() != rowGroup.series() || rowGroup.data().sizeInBytes() > rowGroup.series().maxFileSize - open.writer().writtenBytes()) {
                finishOpenFile();
                open = create(rowGroup.series());
            }
            open.writer().append(rowGroup.data());
            writtenBytes.addAndGet(rowGroup.data().sizeInBytes());
        }
        catch (IOException e) {
            throw failure(e);
        }
    }

    private OpenFile create(Series series)
            throws IOException
    {
        String path = "%spart-%s-%s.%s.parquet".formatted(series.destination.directory(), target.queryId(), randomUUID(), target.options().codec().name().toLowerCase(ENGLISH));
        Location location = Location.of(target.location()).appendPath(path);
        created.add(location);
        return new OpenFile(series, path, format.openFile(fileSystem.newOutputFile(location).create()));
    }

    private void finishOpenFile()
            throws IOException
    {
        if (open == null) {
            return;
        }
        WrittenFile written = open.writer().finish();
        Destination destination = open.series().destination;
        AddFile file = AddFile.of(open.path(), destination.partitionValues(), written.size(), System.currentTimeMillis(), statistics.encode(written.statistics()));
        boolean clusteredTable = !target.definition().clusteringKeys().isEmpty();
        finished.add(destination.run().map(run -> marks.mark(file, run, clusteredTable)).orElse(file));
        open = null;
    }

    private TrinoException failure(IOException cause)
    {
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot write %s: %s. The table is unchanged.".formatted(created.getLast(), cause.getMessage()), cause);
    }
}
