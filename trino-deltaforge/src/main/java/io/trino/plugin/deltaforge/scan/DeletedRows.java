package io.trino.plugin.deltaforge.scan;

import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.roaringbitmap.longlong.LongIterator;

import static io.trino.spi.type.BigintType.BIGINT;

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

    void removeFrom(SourcePage page)
    {
        Block rows = page.getBlock(positionChannel);
        int[] live = new int[rows.getPositionCount()];
        int liveCount = 0;
        for (int position = 0; position < live.length; position++) {
            long row = BIGINT.getLong(rows, position);
            while (nextDeleted < row) {
                nextDeleted = deleted.hasNext() ? deleted.next() : Long.MAX_VALUE;
            }
            if (nextDeleted != row) {
                live[liveCount] = position;
                liveCount++;
            }
        }
        if (liveCount < live.length) {
            page.selectPositions(live, 0, liveCount);
        }
    }
}
