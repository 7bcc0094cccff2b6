package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;

/**
 * A report on one snapshot. Making one reads nothing, since the engine does so to learn the columns.
 */
interface MetadataTable<R>
{
    List<Column<R>> columns();

    /**
     * Checks the rights that the rows need whatever their columns. The caller has checked that the user may query the table.
     *
     * @param constraint by index of column; the engine applies it again
     */
    Iterator<R> rows(TableRights rights, TupleDomain<Integer> constraint);
}
