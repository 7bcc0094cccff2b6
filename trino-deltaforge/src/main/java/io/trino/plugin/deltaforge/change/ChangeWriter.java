package io.trino.plugin.deltaforge.change;

import com.google.common.base.Suppliers;
import io.trino.plugin.deltaforge.expression.NewRows;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorMergeSink;
import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TinyintType.TINYINT;

/**
 * Carries out the changes that reach one sink, which include all changes to the files that they touch.
 * An update removes the old row and writes the new one with the inserts, where it is clustered by its new keys.
 */
final class ChangeWriter
{
    private final ChangeHandle handle;
    private final List<ScanColumn> columns;
    private final List<ScanColumn> carried;
    private final int tableColumnCount;
    private final Supplier<NewRows> rules;
    private final RowOutput output;
    private final RowRemoval removal;
    private final Optional<FeedWriter> feed;
    private final Long2ObjectMap<RemovedRows> removedByFile = new Long2ObjectOpenHashMap<>();
    private RowCounts counts = RowCounts.NONE;

    /**
     * @param rules not called for a mere DELETE, which works even where the table's expressions cannot be evaluated
     */
    ChangeWriter(ChangeHandle handle, Supplier<NewRows> rules, RowOutput output, RowRemoval removal, Optional<FeedWriter> feed)
    {
        this.handle = handle;
        this.rules = Suppliers.memoize(rules::get);
        this.output = output;
        this.removal = removal;
        this.feed = feed;
        columns = ScanColumn.storedColumns(handle.definition());
        carried = RowAddress.of(handle.definition()).carried();
        tableColumnCount = handle.definition().schema().fields().size();
    }

    /**
     * @param page as {@link ConnectorMergeSink#storeMergedRows} describes it
     */
    void append(Page page)
    {
        Block operations = page.getBlock(tableColumnCount);
        Block clauses = page.getBlock(tableColumnCount + 1);
        List<Block> address = RowBlock.getRowFieldsFromBlock(page.getBlock(tableColumnCount + 2));
        IntArrayList inserts = new IntArrayList();
        Int2ObjectMap<IntArrayList> updatesByClause = new Int2ObjectArrayMap<>();
        int deletes = 0;
        for (int position = 0; position < page.getPositionCount(); position++) {
            switch (TINYINT.getByte(operations, position)) {
                case ConnectorMergeSink.INSERT_OPERATION_NUMBER -> inserts.add(position);
                case ConnectorMergeSink.UPDATE_OPERATION_NUMBER -> {
                    rowsOfFile(address, position).update(BIGINT.getLong(address.get(RowAddress.POSITION_FIELD), position));
                    updatesByClause.computeIfAbsent(INTEGER.getInt(clauses, position), _ -> new IntArrayList()).add(position);
                }
                case ConnectorMergeSink.DELETE_OPERATION_NUMBER -> {
                    rowsOfFile(address, position).delete(BIGINT.getLong(address.get(RowAddress.POSITION_FIELD), position));
                    deletes++;
                }
                default -> throw new IllegalArgumentException("Unknown operation: " + TINYINT.getByte(operations, position));
            }
        }
        count(new RowCounts(inserts.size(), page.getPositionCount() - inserts.size() - deletes, deletes, 0, 0));

        if (!inserts.isEmpty()) {
            write(rules.get().inserted(newRows(page, inserts, _ -> false)), ChangeType.INSERT);
        }
        updatesByClause.forEach((clause, updates) -> {
            Set<ScanColumn> assigned = handle.assignments().get(clause);
            write(rules.get().updated(newRows(page, updates, column -> carried.contains(column) && !assigned.contains(column))), ChangeType.UPDATE_POSTIMAGE);
        });
    }

    ChangeSet finish()
    {
        if (counts.inserted() > 0) {
            count(new RowCounts(0, 0, 0, 0, rules.get().identityValuesUsed()));
        }
        ChangeSet removed = removal.remove(removedByFile, feed);
        return ChangeSet.union(List.of(removed, new ChangeSet(List.of(), List.of(), output.finish(), feed.map(FeedWriter::finish).orElse(List.of()), counts)));
    }

    /**
     * Frees everything, and deletes the files written so far.
     */
    void abort()
    {
        // A cancelled thread is interrupted, which would stop the clean-up half-way
        boolean interrupted = Thread.interrupted();
        output.abort();
        feed.ifPresent(FeedWriter::abort);
        removal.abort();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private RemovedRows rowsOfFile(List<Block> address, int position)
    {
        return removedByFile.computeIfAbsent(BIGINT.getLong(address.get(RowAddress.FILE_FIELD), position), _ -> new RemovedRows());
    }

    private void count(RowCounts more)
    {
        RowCounts total = counts.plus(more);
        if (counts.changed() == 0 || total.writeKind() != counts.writeKind()) {
            handle.definition().checkWritable(total.writeKind());
        }
        counts = total;
    }

    /**
     * A new row has no row id yet, and like an updated one takes the version of the commit.
     *
     * @param kept whether a column keeps the value in the row's address
     */
    private Page newRows(Page page, IntArrayList positions, Predicate<ScanColumn> kept)
    {
        Page rows = positions.size() == page.getPositionCount() ? page : page.copyPositions(positions.elements(), 0, positions.size());
        List<Block> address = RowBlock.getRowFieldsFromBlock(rows.getBlock(tableColumnCount + 2));
        Block[] stored = new Block[columns.size()];
        Arrays.setAll(stored, channel -> {
            ScanColumn column = columns.get(channel);
            if (kept.test(column)) {
                return address.get(RowAddress.FIRST_CARRIED_FIELD + carried.indexOf(column));
            }
            return column.inSchema() ? VariantJson.toStored(column.path().type(), rows.getBlock(channel)) : RunLengthEncodedBlock.create(BIGINT, null, rows.getPositionCount());
        });
        return new Page(rows.getPositionCount(), stored);
    }

    private void write(Page rows, ChangeType type)
    {
        output.append(rows);
        feed.ifPresent(writer -> writer.append(rows, type));
    }
}
