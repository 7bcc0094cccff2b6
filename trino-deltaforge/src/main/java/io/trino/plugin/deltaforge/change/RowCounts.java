package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.log.table.WriteKind;

/**
 * @param copied unchanged rows of the files that were rewritten
 */
public record RowCounts(long inserted, long updated, long deleted, long copied)
{
    static final RowCounts NONE = new RowCounts(0, 0, 0, 0);

    RowCounts plus(RowCounts other)
    {
        return new RowCounts(inserted + other.inserted, updated + other.updated, deleted + other.deleted, copied + other.copied);
    }

    long changed()
    {
        return inserted + updated + deleted;
    }

    WriteKind writeKind()
    {
        if (updated + deleted == 0) {
            return WriteKind.APPEND;
        }
        return inserted + updated == 0 ? WriteKind.DELETE : WriteKind.UPDATE;
    }
}
