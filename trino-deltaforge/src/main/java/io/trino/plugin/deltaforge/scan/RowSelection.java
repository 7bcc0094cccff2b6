package io.trino.plugin.deltaforge.scan;

import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.function.LongPredicate;

import static io.trino.spi.type.BigintType.BIGINT;

public final class RowSelection
{
    private RowSelection() {}

    /**
     * Narrows a page by the positions of its rows in their file, before any column is decoded. Returns whether a row is left.
     */
    public static boolean keep(SourcePage page, int positionChannel, LongPredicate wanted)
    {
        Block rows = page.getBlock(positionChannel);
        int[] kept = new int[rows.getPositionCount()];
        int count = 0;
        for (int position = 0; position < kept.length; position++) {
            if (wanted.test(BIGINT.getLong(rows, position))) {
                kept[count++] = position;
            }
        }
        if (count > 0 && count < kept.length) {
            page.selectPositions(kept, 0, count);
        }
        return count > 0;
    }
}
