package io.trino.plugin.deltaforge.write;

import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.parquet.EncodedRowGroup;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.parquet.RowGroupOutline;
import io.trino.plugin.deltaforge.write.DataFiles.Series;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Verify.verify;

/**
 * Writes copies of files that leave some rows out. A copy keeps the order of its original, the places where
 * row groups and pages end, and its marks, so it is as well clustered. Calls come from one thread at a time.
 */
public final class CopyWriter
{
    // Sizes in a footer only approach those in memory
    private static final double LARGEST_WHOLE_ROW_GROUP = 2;

    private final RowFormat format;
    private final DataFiles files;
    private final List<AddFile> originals = new ArrayList<>();

    /**
     * What is left of one row group.
     *
     * @param kept at least one row, counted from the start of the row group
     * @param reader gives those rows in the {@link RowFormat}; any thread may call it
     */
    public record Remainder(RowGroupOutline rowGroup, BitSet kept, Consumer<Consumer<Page>> reader) {}

    CopyWriter(RowFormat format, DataFiles files)
    {
        this.format = format;
        this.files = files;
    }

    public void copy(AddFile original, List<Remainder> remainders)
    {
        checkArgument(!remainders.isEmpty(), "A copy needs at least one row");
        originals.add(original);
        Series copy = files.oneFile(Destination.of(format.target().definition().partitionColumns(), original.partitionValues(), Optional.empty()));
        for (Remainder remainder : remainders) {
            if (format.target().options().rowGroupsFor(remainder.rowGroup().rowCount(), (double) remainder.rowGroup().uncompressedSize()) <= LARGEST_WHOLE_ROW_GROUP) {
                copy.add(() -> encode(remainder));
            }
            else {
                RowGroupPacker packer = new RowGroupPacker(format, copy);
                read(remainder, packer::add);
                packer.flush();
            }
        }
    }

    /**
     * The copies, in the order of their originals.
     */
    public List<AddFile> finish()
    {
        return Streams.zip(files.finish().stream(), originals.stream(), FileMarks::inherit).toList();
    }

    /**
     * Deletes the files written so far.
     */
    public void abort()
    {
        files.abort();
    }

    private EncodedRowGroup encode(Remainder remainder)
    {
        List<Page> pages = new ArrayList<>();
        read(remainder, pages::add);
        List<Integer> ends = remainder.rowGroup().pageEnds();
        int[] pageRowCounts = IntStream.range(0, ends.size())
                .map(page -> remainder.kept().get(page == 0 ? 0 : ends.get(page - 1), ends.get(page)).cardinality())
                .toArray();
        return format.encode(Pages.concat(format.types(), pages), pageRowCounts);
    }

    private static void read(Remainder remainder, Consumer<Page> consumer)
    {
        AtomicLong rows = new AtomicLong();
        remainder.reader().accept(consumer.andThen(page -> rows.addAndGet(page.getPositionCount())));
        verify(rows.get() == remainder.kept().cardinality(), "Read %s of the %s rows to keep", rows, remainder.kept().cardinality());
    }
}
