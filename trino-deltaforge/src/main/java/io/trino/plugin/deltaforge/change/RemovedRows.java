package io.trino.plugin.deltaforge.change;

import io.trino.spi.TrinoException;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import static io.trino.spi.StandardErrorCode.MERGE_TARGET_ROW_MULTIPLE_MATCHES;

/**
 * The positions of the rows that a statement takes out of one file.
 */
record RemovedRows(Roaring64NavigableMap deleted, Roaring64NavigableMap updated)
{
    RemovedRows()
    {
        this(new Roaring64NavigableMap(), new Roaring64NavigableMap());
    }

    void delete(long position)
    {
        checkUntouched(position);
        deleted.addLong(position);
    }

    void update(long position)
    {
        checkUntouched(position);
        updated.addLong(position);
    }

    // The engine lets this pass when the source rows meet different WHEN clauses
    private void checkUntouched(long position)
    {
        if (deleted.contains(position) || updated.contains(position)) {
            throw new TrinoException(MERGE_TARGET_ROW_MULTIPLE_MATCHES, "One MERGE target table row matched more than one source row");
        }
    }
}
