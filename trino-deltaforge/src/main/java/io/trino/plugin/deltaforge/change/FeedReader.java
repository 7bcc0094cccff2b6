package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.scan.FileRange;
import io.trino.plugin.deltaforge.scan.FileReader;
import io.trino.plugin.deltaforge.scan.RowSelection;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static java.util.Objects.requireNonNull;

/**
 * Gives the rows of a {@link FeedSplit}, as {@link FeedHandle#describe} says.
 */
public final class FeedReader
        implements TableFunctionProcessorProvider
{
    private final TrinoFileSystemFactory fileSystems;
    private final FileReader reader;
    private final SqlTypes types;

    @Inject
    FeedReader(TrinoFileSystemFactory fileSystems, FileReader reader, SqlTypes types)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.reader = requireNonNull(reader, "reader is null");
        this.types = requireNonNull(types, "types is null");
    }

    @Override
    public TableFunctionSplitProcessor getSplitProcessor(ConnectorSession session, ConnectorTableFunctionHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorSplit connectorSplit)
    {
        List<ScanColumn> columns = ((FeedHandle) handle).columns();
        FeedSplit split = (FeedSplit) connectorSplit;
        FileRange range = split.range();
        Function<DeletionVectorDescriptor, Roaring64NavigableMap> vectors = vector -> DeletionVectors.read(fileSystems.create(session), range.table(), vector);
        Optional<Roaring64NavigableMap> wanted = split.among().map(vectors);
        wanted.ifPresent(rows -> range.file().deletionVector().map(vectors).ifPresent(rows::andNot));
        if (wanted.filter(Roaring64NavigableMap::isEmpty).isPresent()) {
            return () -> TableFunctionProcessorState.Finished.FINISHED;
        }
        ScanColumn extra = split.type().isPresent() ? ScanColumn.ROW_POSITION : new ScanColumn(FieldPath.of(ChangeType.COLUMN), ScanColumn.Source.DATA);
        ConnectorPageSource source = reader.open(session, range, ImmutableList.<ScanColumn>builder().addAll(columns).add(extra).build(), MemoryContext.NO_LIMIT);
        return new TableFunctionSplitProcessor()
        {
            @Override
            public TableFunctionProcessorState process()
            {
                while (!source.isFinished()) {
                    SourcePage page = source.getNextSourcePage();
                    if (page != null && wanted.map(rows -> RowSelection.keep(page, columns.size(), rows::contains)).orElse(true)) {
                        return TableFunctionProcessorState.Processed.produced(toChanges(page, columns, split));
                    }
                }
                return TableFunctionProcessorState.Finished.FINISHED;
            }

            @Override
            public void close()
                    throws IOException
            {
                source.close();
            }
        };
    }

    private Page toChanges(SourcePage page, List<ScanColumn> columns, FeedSplit split)
    {
        int count = page.getPositionCount();
        Stream<Block> row = IntStream.range(0, columns.size()).mapToObj(channel -> types.toSql(columns.get(channel), page.getBlock(channel)));
        Stream<Block> change = Stream.of(
                split.type().map(type -> type.repeat(count)).orElseGet(() -> page.getBlock(columns.size())),
                RunLengthEncodedBlock.create(BIGINT, split.version(), count),
                RunLengthEncodedBlock.create(TIMESTAMP_TZ_MILLIS, packDateTimeWithZone(split.commitMillis(), UTC_KEY), count));
        return new Page(count, Stream.concat(row, change).toArray(Block[]::new));
    }
}
