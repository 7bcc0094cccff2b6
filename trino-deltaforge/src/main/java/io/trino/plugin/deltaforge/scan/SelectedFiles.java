package io.trino.plugin.deltaforge.scan;

import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.statistics.ColumnBounds;

import java.util.Arrays;
import java.util.function.IntPredicate;

import static io.trino.plugin.deltaforge.statistics.ColumnBounds.UNKNOWN;

/**
 * The files of one batch that may hold matching rows.
 *
 * @param considered the live files of the batch
 * @param positions ascending
 * @param allRowsMatch for a selected position, whether the statistics prove that every row passes the filter
 */
public record SelectedFiles(FileBatch batch, int considered, int[] positions, IntPredicate allRowsMatch)
{
    SelectedFiles withPositions(int fromIndex, int toIndex)
    {
        return new SelectedFiles(batch, considered, Arrays.copyOfRange(positions, fromIndex, toIndex), allRowsMatch);
    }

    /**
     * The rows of a file that are not deleted, or {@link ColumnBounds#UNKNOWN}.
     */
    public long liveRows(int position)
    {
        return batch.liveRows(position);
    }

    /**
     * The rows of a file that pass the filter, or {@link ColumnBounds#UNKNOWN}.
     */
    long matchingRows(int position)
    {
        return allRowsMatch.test(position) ? liveRows(position) : UNKNOWN;
    }
}
