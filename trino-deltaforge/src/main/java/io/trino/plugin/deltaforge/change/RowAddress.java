package io.trino.plugin.deltaforge.change;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanColumn.Source;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;

/**
 * The hidden column by which the engine names a row to change. Its fields are the hash of the row's file, the row's position
 * there, and the carried values. A join may move every row of the table, which is why the file's path is not among them.
 *
 * @param carried what an update must keep and the engine's columns would lose: the stable row id, and variants, which it sees as JSON
 */
public record RowAddress(List<ScanColumn> carried)
        implements ColumnHandle
{
    static final int FILE_FIELD = 0;
    static final int POSITION_FIELD = 1;
    static final int FIRST_CARRIED_FIELD = 2;

    public RowAddress
    {
        carried = ImmutableList.copyOf(carried);
    }

    public static RowAddress of(TableDefinition table)
    {
        return new RowAddress(ScanColumn.storedColumns(table).stream()
                .filter(column -> column.source() == Source.ROW_ID || column.path().type().contains(DeltaPrimitive.VARIANT))
                .toList());
    }

    /**
     * {@link ChangedFiles} refuses a hash that two files share.
     */
    static long fileHash(Slice location)
    {
        return XxHash64.hash(location);
    }

    public ColumnMetadata metadata()
    {
        List<Type> fields = Stream.concat(Stream.of(BIGINT, BIGINT), carried.stream().map(ScanColumn::storedType)).toList();
        return ColumnMetadata.builder().setName(toString()).setType(RowType.anonymous(fields)).setHidden(true).build();
    }

    @Override
    public String toString()
    {
        return "$row_address";
    }
}
