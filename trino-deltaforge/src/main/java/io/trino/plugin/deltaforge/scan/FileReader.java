package io.trino.plugin.deltaforge.scan;

import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ReadRequest;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

import static io.trino.plugin.deltaforge.scan.ScanColumn.FILE_MODIFIED_TIME;
import static io.trino.plugin.deltaforge.scan.ScanColumn.Source.DATA;
import static io.trino.plugin.deltaforge.scan.ScanColumn.Source.ROW_ID;
import static io.trino.plugin.deltaforge.scan.ScanColumn.Source.ROW_POSITION;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * Reads the rows of a data file that are not deleted, in stored types.
 */
public final class FileReader
{
    private final TrinoFileSystemFactory fileSystems;
    private final ParquetFiles parquet;
    private final int domainCompactionThreshold;

    @Inject
    FileReader(TrinoFileSystemFactory fileSystems, ParquetFiles parquet, ScanConfig config)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.parquet = requireNonNull(parquet, "parquet is null");
        this.domainCompactionThreshold = config.getDomainCompactionThreshold();
    }

    /**
     * Every live row of the range.
     */
    public ConnectorPageSource open(ConnectorSession session, FileRange range, List<ScanColumn> columns, MemoryContext memory)
    {
        return open(session, range, columns, RowFilter.ALL, memory).orElseThrow();
    }

    /**
     * Every live row that passes the filter, among others. Empty if the file can be ruled out without opening it.
     */
    public Optional<ConnectorPageSource> open(ConnectorSession session, FileRange range, List<ScanColumn> columns, RowFilter filter, MemoryContext memory)
    {
        List<TupleDomain<FieldPath>> alternatives = filter.alternatives().stream()
                .filter(alternative -> constantsMatch(alternative, range))
                .map(alternative -> alternative.filter((column, _) -> column.source() == DATA).simplify(domainCompactionThreshold).transformKeys(ScanColumn::path))
                .toList();
        if (alternatives.isEmpty()) {
            return Optional.empty();
        }

        AddFile file = range.file();
        TrinoFileSystem fileSystem = fileSystems.create(session);
        List<FieldPath> stored = columns.stream()
                .filter(column -> !column.constantInFile() && column.source() != ROW_POSITION)
                .map(ScanColumn::path)
                .distinct()
                .toList();
        List<Function<SourcePage, Block>> outputs = columns.stream().map(column -> output(column, stored, range)).toList();
        if (range.liveRows().isPresent() && columns.stream().allMatch(ScanColumn::constantInFile)) {
            // The first part of a file stands for all
            return Optional.of(new CountedRows(range.start() == 0 ? range.liveRows().getAsLong() : 0, outputs));
        }
        Optional<DeletedRows> deleted = file.deletionVector()
                .map(vector -> new DeletedRows(DeletionVectors.read(fileSystem, range.table(), vector).getLongIterator(), stored.size()));

        ReadRequest request = ReadRequest.of(stored, range.mappingMode())
                .withAnyOf(alternatives)
                .withRange(range.start(), range.length())
                .withSession(session)
                .withMemoryContext(memory);
        if (deleted.isPresent() || columns.stream().anyMatch(column -> column.source() == ROW_POSITION || column.source() == ROW_ID)) {
            request = request.withRowPositions();
        }
        ConnectorPageSource source = parquet.open(file.open(fileSystem, range.table()), request);
        return Optional.of(new LiveRowsPageSource(source, deleted, outputs));
    }

    private static boolean constantsMatch(TupleDomain<ScanColumn> domains, FileRange range)
    {
        return domains.getDomains().orElseThrow().entrySet().stream()
                .filter(entry -> entry.getKey().enforceable())
                .allMatch(entry -> entry.getValue().includesNullableValue(entry.getKey().valueIn(range.table(), range.file())));
    }

    private static Function<SourcePage, Block> output(ScanColumn column, List<FieldPath> stored, FileRange range)
    {
        int channel = stored.indexOf(column.path());
        int positionChannel = stored.size();
        return switch (column.source()) {
            case DATA -> page -> page.getBlock(channel);
            case PARTITION, PATH, FILE_SIZE, FILE_MODIFIED_TIME -> {
                Block value = writeNativeValue(column.storedType(), column.valueIn(range.table(), range.file()));
                yield page -> RunLengthEncodedBlock.create(value, page.getPositionCount());
            }
            case ROW_POSITION -> page -> page.getBlock(positionChannel);
            case ROW_ID -> page -> storedOrDefault(page.getBlock(channel), range.file().baseRowId(), page.getBlock(positionChannel));
            case ROW_COMMIT_VERSION -> page -> storedOrDefault(page.getBlock(channel), range.file().defaultRowCommitVersion(), RunLengthEncodedBlock.create(BIGINT, 0L, page.getPositionCount()));
        };
    }

    /**
     * A row keeps its id and version in the file once it has been copied. Until then they follow from the log.
     */
    private static Block storedOrDefault(Block stored, OptionalLong base, Block offsets)
    {
        if (base.isEmpty() || !stored.mayHaveNull()) {
            return stored;
        }
        BlockBuilder values = BIGINT.createFixedSizeBlockBuilder(stored.getPositionCount());
        for (int position = 0; position < stored.getPositionCount(); position++) {
            BIGINT.writeLong(values, stored.isNull(position) ? base.getAsLong() + BIGINT.getLong(offsets, position) : BIGINT.getLong(stored, position));
        }
        return values.build();
    }
}
