package io.trino.plugin.deltaforge.change;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.scan.ComputedPage;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanPageSourceProvider;
import io.trino.plugin.deltaforge.scan.ScanSplit;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * Gives a {@link ChangeScan} its rows, with their {@link RowAddress}.
 */
public final class ChangePageSources
{
    private final ScanPageSourceProvider scans;
    private final SqlTypes types;

    @Inject
    ChangePageSources(ScanPageSourceProvider scans, SqlTypes types)
    {
        this.scans = requireNonNull(scans, "scans is null");
        this.types = requireNonNull(types, "types is null");
    }

    public ConnectorPageSource open(ConnectorSession session, ChangeScan scan, ScanSplit split, List<ColumnHandle> columns, DynamicFilter dynamicFilter, MemoryContext memory)
    {
        List<ScanColumn> read = new ArrayList<>();
        List<Function<SourcePage, Block>> outputs = new ArrayList<>();
        for (ColumnHandle handle : columns) {
            if (handle instanceof RowAddress address) {
                outputs.add(address(address, scan, read));
            }
            else {
                ScanColumn column = (ScanColumn) handle;
                outputs.add(request(column, read).andThen(block -> types.toSql(column, block)));
            }
        }
        return scans.open(session, scan.table(), split, read, dynamicFilter, memory, page -> new ComputedPage(page, outputs));
    }

    private static Function<SourcePage, Block> address(RowAddress address, ChangeScan scan, List<ScanColumn> read)
    {
        List<Function<SourcePage, Block>> fields = new ArrayList<>();
        fields.add(request(ScanColumn.PATH, read).andThen(ChangePageSources::fileHashes));
        fields.add(request(ScanColumn.ROW_POSITION, read));
        for (ScanColumn column : address.carried()) {
            fields.add(scan.updates() ? request(column, read) : page -> RunLengthEncodedBlock.create(column.storedType(), null, page.getPositionCount()));
        }
        return page -> RowBlock.fromFieldBlocks(page.getPositionCount(), fields.stream().map(field -> field.apply(page)).toArray(Block[]::new));
    }

    private static Function<SourcePage, Block> request(ScanColumn column, List<ScanColumn> read)
    {
        int channel = read.size();
        read.add(column);
        return page -> page.getBlock(channel);
    }

    // All rows of a page are from one file
    private static Block fileHashes(Block paths)
    {
        return RunLengthEncodedBlock.create(BIGINT, paths.getPositionCount() == 0 ? 0 : RowAddress.fileHash(VARCHAR.getSlice(paths, 0)), paths.getPositionCount());
    }
}
