package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.log.table.WriteKind;

/**
 * @param copied unchanged rows of the files that were rewritten
 * @param identityValuesUsed see {@link NewRows#identityValuesUsed}
 */
public record RowCounts(long inserted, long updated, long deleted, long copied, long identityValuesUsed)
{
    static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0);

    RowCounts plus(RowCounts other)
    {
        return new RowCounts(inserted + other.inserted, updated + other.updated, deleted + other.deleted, copied + other.copied, Math.max(identityValuesUsed, other.identityValuesUsed));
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
