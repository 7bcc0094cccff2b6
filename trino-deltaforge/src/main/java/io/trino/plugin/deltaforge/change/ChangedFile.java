package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.parquet.RowGroupOutline;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.BitSet;
import java.util.List;

import static java.lang.Math.toIntExact;

/**
 * A data file that loses rows.
 *
 * @param file with its statistics
 * @param gone the rows removed now, and those that were deleted before
 */
record ChangedFile(AddFile file, List<RowGroupOutline> rowGroups, RemovedRows removed, Roaring64NavigableMap gone)
{
    /**
     * By the footer, since a wrong count in the log must not cost rows.
     */
    long rowCount()
    {
        return rowGroups.getLast().endRow();
    }

    long remainingRows()
    {
        return rowCount() - gone.getLongCardinality();
    }

    /**
     * For each row group, those of the positions that fall in it, counted from its start.
     */
    List<BitSet> byRowGroup(Roaring64NavigableMap positions)
    {
        List<BitSet> parts = rowGroups.stream().map(_ -> new BitSet()).toList();
        int index = 0;
        for (LongIterator iterator = positions.getLongIterator(); iterator.hasNext(); ) {
            long position = iterator.next();
            while (position >= rowGroups.get(index).endRow()) {
                index++;
            }
            parts.get(index).set(toIntExact(position - rowGroups.get(index).firstRow()));
        }
        return parts;
    }
}
