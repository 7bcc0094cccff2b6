package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.clustering.Region;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Where a row of a rewrite goes. It travels with the row, because the cells are cut after the sinks get their handles.
 *
 * @param group the rewrite group, which lies in one partition and becomes one run
 * @param file within the group
 * @param part within the file, along the curve
 * @param oneFile false if the sink has to find out how many files the rows need
 */
public record CellAddress(int group, int file, int part, boolean oneFile, Region region)
{
    public static final Type TYPE = RowType.anonymousRow(BIGINT, BIGINT);

    private static final int PART_BITS = 14;
    private static final int FILE_BITS = 20;
    private static final int FILE_SHIFT = 1 + PART_BITS;
    private static final int GROUP_SHIFT = FILE_SHIFT + FILE_BITS;

    public CellAddress
    {
        checkArgument(part >>> PART_BITS == 0 && file >>> FILE_BITS == 0 && group >>> (Long.SIZE - 1 - GROUP_SHIFT) == 0, "A rewrite has too many cells");
    }

    public static Block toBlock(List<CellAddress> cells)
    {
        return RowBlock.fromFieldBlocks(cells.size(), new Block[] {
                new LongArrayBlock(cells.size(), Optional.empty(), cells.stream().mapToLong(CellAddress::id).toArray()),
                new LongArrayBlock(cells.size(), Optional.empty(), cells.stream().mapToLong(cell -> cell.region().bits()).toArray()),
        });
    }

    /**
     * A number that the cells of one file share, and that counts up from file to file.
     */
    public static int fileNumber(Block addresses, int position)
    {
        long id = field(addresses, 0, position);
        return group(id) + file(id);
    }

    static CellAddress read(Block addresses, int position)
    {
        long id = field(addresses, 0, position);
        return new CellAddress(group(id), file(id), (int) (id >>> 1) & ((1 << PART_BITS) - 1), (id & 1) == 1, new Region(field(addresses, 1, position)));
    }

    static long id(Block addresses, int position)
    {
        return field(addresses, 0, position);
    }

    /**
     * Ascends with group, file and part.
     */
    long id()
    {
        return ((long) group << GROUP_SHIFT) | ((long) file << FILE_SHIFT) | ((long) part << 1) | (oneFile ? 1 : 0);
    }

    long fileId()
    {
        return id() >>> FILE_SHIFT;
    }

    private static int group(long id)
    {
        return (int) (id >>> GROUP_SHIFT);
    }

    private static int file(long id)
    {
        return (int) (id >>> FILE_SHIFT) & ((1 << FILE_BITS) - 1);
    }

    static long field(Block addresses, int field, int position)
    {
        return BIGINT.getLong(((RowBlock) addresses.getUnderlyingValueBlock()).getFieldBlock(field), addresses.getUnderlyingValuePosition(position));
    }
}
