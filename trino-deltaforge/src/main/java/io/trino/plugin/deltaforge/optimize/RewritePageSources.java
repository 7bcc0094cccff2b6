package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.clustering.CellTree;
import io.trino.plugin.deltaforge.optimize.RewriteColumn.Kind;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.scan.FilesPageSource;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.write.CellAddress;
import io.trino.plugin.deltaforge.write.RowFormat;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * Reads every live row of a {@link RewriteSplit}, and finds its cell.
 */
public final class RewritePageSources
{
    private final FileReader reader;
    private final Writes writes;

    @Inject
    RewritePageSources(FileReader reader, Writes writes)
    {
        this.reader = requireNonNull(reader, "reader is null");
        this.writes = requireNonNull(writes, "writes is null");
    }

    public ConnectorPageSource open(ConnectorSession session, WriteTarget target, RewriteSplit split, List<Kind> channels, MemoryContext memory)
    {
        RowFormat format = writes.format(target);
        List<ScanColumn> columns = ScanColumn.storedColumns(target.definition());
        Block addresses = CellAddress.toBlock(split.tree().map(tree -> addresses(split.firstCell(), tree)).orElse(ImmutableList.of(split.firstCell())));
        // Splits must not break ties alike, or small ones would all send their rows one way
        AtomicLong rowNumber = new AtomicLong(((long) split.ranges().getFirst().file().path().hashCode() << Integer.SIZE) + split.ranges().getFirst().start());

        return new FilesPageSource(split.ranges(), range -> Optional.of(reader.open(session, range, columns, memory)), source -> {
            Page rows = source.getPage();
            int count = rows.getPositionCount();
            Block cells = split.tree()
                    .map(tree -> DictionaryBlock.create(count, addresses, tree.locate(format.keys(rows), rowNumber.getAndAdd(count))))
                    .orElseGet(() -> RunLengthEncodedBlock.create(addresses, count));
            Block row = RowBlock.fromFieldBlocks(count, IntStream.range(0, rows.getChannelCount()).mapToObj(rows::getBlock).toArray(Block[]::new));
            return SourcePage.create(new Page(count, channels.stream().map(kind -> kind == Kind.CELL ? cells : row).toArray(Block[]::new)));
        });
    }

    private static List<CellAddress> addresses(CellAddress first, CellTree tree)
    {
        List<CellAddress> addresses = new ArrayList<>();
        for (CellTree.Cell cell : tree.cells()) {
            int part = !addresses.isEmpty() && addresses.getLast().file() == cell.group() ? addresses.getLast().part() + 1 : 0;
            addresses.add(new CellAddress(first.group(), cell.group(), part, first.oneFile(), cell.region()));
        }
        return addresses;
    }
}
