package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Input;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.plugin.deltaforge.write.LayoutSize;
import io.trino.plugin.deltaforge.write.OrderedTasks;
import io.trino.plugin.deltaforge.write.WriterPool;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * The looks into data files that come before a rewrite, or before advice on one. They run on the coordinator, so each reads a bounded part.
 */
public final class FileSampler
{
    private static final int FILES_PER_CELL = 8;
    private static final int FEWEST_FILES = 512;
    // Batches of neighbouring rows are alike, so each cell should see many
    private static final long DECODED_ROWS_PER_CELL = 32 * 8192;
    private static final long RANGE_SIZE = 32 << 20;
    private static final int TRIAL_FILES = 4;
    // A reader of an object store mostly waits
    private static final int REMOTE_READS = 16;

    private final FileReader reader;
    private final WriterPool pool;

    @Inject
    public FileSampler(FileReader reader, WriterPool pool)
    {
        this.reader = requireNonNull(reader, "reader is null");
        this.pool = requireNonNull(pool, "pool is null");
    }

    long countRows(ConnectorSession session, Snapshot snapshot, List<AddFile> files)
    {
        return inParallel(snapshot, files, file -> countRows(session, snapshot, file, RowFilter.ALL)).stream().mapToLong(Long::longValue).sum();
    }

    /**
     * The live rows of the pages that the filter cannot skip.
     */
    public long countRows(ConnectorSession session, Snapshot snapshot, AddFile file, RowFilter filter)
    {
        long[] rows = {0};
        reader.open(session, FileRange.of(snapshot, file), ImmutableList.of(), filter, MemoryContext.NO_LIMIT).ifPresent(source -> read(source, page -> {
            rows[0] += page.getPositionCount();
            return true;
        }));
        return rows[0];
    }

    /**
     * Whole rows from the start of a few files.
     */
    List<Page> trialRows(ConnectorSession session, Snapshot snapshot, List<Input> inputs)
    {
        List<Input> shuffled = new ArrayList<>(inputs);
        Collections.shuffle(shuffled, new Random(inputs.size()));
        int parts = Math.min(TRIAL_FILES, inputs.size());
        List<ScanColumn> columns = ScanColumn.storedColumns(snapshot.definition());
        return inParallel(snapshot, IntStream.range(0, parts).boxed().toList(), part -> {
            Trial trial = new Trial(parts);
            for (int next = part; next < shuffled.size() && trial.wantsMore(); next += parts) {
                read(session, FileRange.of(snapshot, shuffled.get(next).file()), columns, trial::add);
            }
            return trial.pages;
        }).stream().flatMap(List::stream).toList();
    }

    /**
     * Some columns of about {@code sampleRows} rows, drawn evenly from all.
     *
     * @param rows those of all the files
     * @param cells into how many parts the sample must be good enough to cut the rows
     */
    public Keys sample(ConnectorSession session, Snapshot snapshot, List<FieldPath> paths, List<AddFile> inputs, long rows, int sampleRows, long cells)
    {
        int stride = (int) Math.max(1, inputs.size() / Math.max(FEWEST_FILES, FILES_PER_CELL * cells));
        List<FileRange> ranges = IntStream.iterate(stride / 2, index -> index < inputs.size(), index -> index + stride)
                .mapToObj(index -> FileRange.of(snapshot, inputs.get(index)))
                .flatMap(file -> file.divide(RANGE_SIZE).stream())
                .toList();
        double openedRows = (double) rows / stride;
        double decodedShare = Math.min(1, Math.max(DECODED_ROWS_PER_CELL * cells, sampleRows) / openedRows);
        double keptShare = sampleRows / (openedRows * decodedShare);

        List<ScanColumn> columns = paths.stream().map(path -> ScanColumn.of(snapshot.definition(), path)).toList();
        List<Type> types = columns.stream().map(ScanColumn::storedType).toList();
        List<Page> samples = inParallel(snapshot, ranges, range -> {
            SplittableRandom random = new SplittableRandom(range.file().size() + range.start());
            List<Page> kept = new ArrayList<>();
            read(session, range, columns, page -> {
                int count = random.nextDouble() < decodedShare ? (int) (keptShare * page.getPositionCount() + random.nextDouble()) : 0;
                if (count > 0) {
                    kept.add(new Keys(types, page.getPage()).sample(count).columns());
                }
                return true;
            });
            return Pages.concat(types, kept);
        });
        return new Keys(types, Pages.concat(types, samples));
    }

    public <T, R> List<R> inParallel(Snapshot snapshot, List<T> items, Function<T, R> task)
    {
        List<R> results = new ArrayList<>();
        try (OrderedTasks<R> tasks = ObjectStore.holds(snapshot.location()) ? pool.waitingTasks(REMOTE_READS, results::add) : pool.tasks(results::add)) {
            items.forEach(item -> tasks.submit(() -> task.apply(item)));
            tasks.drain();
        }
        return results;
    }

    private void read(ConnectorSession session, FileRange range, List<ScanColumn> columns, Predicate<SourcePage> takeAndGoOn)
    {
        read(reader.open(session, range, columns, MemoryContext.NO_LIMIT), takeAndGoOn);
    }

    private static void read(ConnectorPageSource source, Predicate<SourcePage> takeAndGoOn)
    {
        try (source) {
            boolean goOn = true;
            while (goOn && !source.isFinished()) {
                SourcePage page = source.getNextSourcePage();
                goOn = page == null || takeAndGoOn.test(page);
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Trial
    {
        private final List<Page> pages = new ArrayList<>();
        private long missingRows;
        private long missingBytes;

        Trial(int parts)
        {
            missingRows = LayoutSize.TRIAL_ROWS / parts;
            missingBytes = LayoutSize.TRIAL_BYTES / parts;
        }

        boolean add(SourcePage source)
        {
            Page page = source.getPage();
            pages.add(page);
            missingRows -= page.getPositionCount();
            missingBytes -= page.getSizeInBytes();
            return wantsMore();
        }

        boolean wantsMore()
        {
            return missingRows > 1 && missingBytes > 0;
        }
    }
}
