package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.write.CellAddress;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.stream.Stream;

/**
 * The two hidden columns that carry an optimize through the engine. A row travels as one value of stored types, so the
 * planner can neither convert it nor replace a column by a constant from the WHERE clause.
 */
public record RewriteColumn(String name, Kind kind)
        implements ColumnHandle
{
    public enum Kind
    {
        CELL,
        ROW,
    }

    /**
     * In the order in which the writer expects them.
     */
    public static List<RewriteColumn> of(TableDefinition table)
    {
        return table.schema().fields().isEmpty() ? ImmutableList.of() : ImmutableList.of(named(table, "$cell", Kind.CELL), named(table, "$row", Kind.ROW));
    }

    public static ConnectorTableMetadata addTo(ConnectorTableMetadata table, TableDefinition definition)
    {
        List<ColumnMetadata> columns = Stream.concat(table.getColumns().stream(), of(definition).stream().map(column -> column.metadata(definition))).toList();
        return new ConnectorTableMetadata(table.getTable(), columns, table.getProperties(), table.getComment(), table.getCheckConstraints());
    }

    public ColumnMetadata metadata(TableDefinition table)
    {
        Type type = switch (kind) {
            case CELL -> CellAddress.TYPE;
            case ROW -> RowType.anonymous(ScanColumn.storedColumns(table).stream().map(ScanColumn::storedType).toList());
        };
        return ColumnMetadata.builder().setName(name).setType(type).setHidden(true).build();
    }

    private static RewriteColumn named(TableDefinition table, String name, Kind kind)
    {
        return table.schema().field(name).isPresent() ? named(table, name + "$", kind) : new RewriteColumn(name, kind);
    }

    @Override
    public String toString()
    {
        return name;
    }
}
