package io.trino.plugin.deltaforge.scan;

import io.trino.spi.connector.SourcePage;
import org.roaringbitmap.longlong.LongIterator;

/**
 * Takes deleted rows out of the pages of one file, which must come in the file's order.
 */
final class DeletedRows
{
    private final LongIterator deleted;
    private final int positionChannel;
    private long nextDeleted = -1;

    /**
     * @param deleted physical row positions, ascending
     */
    DeletedRows(LongIterator deleted, int positionChannel)
    {
        this.deleted = deleted;
        this.positionChannel = positionChannel;
    }

    /**
     * Returns whether a row is left.
     */
    boolean removeFrom(SourcePage page)
    {
        return RowSelection.keep(page, positionChannel, this::isLive);
    }

    private boolean isLive(long row)
    {
        while (nextDeleted < row) {
            nextDeleted = deleted.hasNext() ? deleted.next() : Long.MAX_VALUE;
        }
        return nextDeleted != row;
    }
}
