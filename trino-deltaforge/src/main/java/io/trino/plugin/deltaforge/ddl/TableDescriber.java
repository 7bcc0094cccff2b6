package io.trino.plugin.deltaforge.ddl;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.expression.TableRules;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * A table as DESCRIBE and SHOW CREATE TABLE present it.
 */
public final class TableDescriber
{
    private final SqlTypes types;

    @Inject
    TableDescriber(SqlTypes types)
    {
        this.types = requireNonNull(types, "types is null");
    }

    public ConnectorTableMetadata table(SchemaTableName name, Snapshot snapshot)
    {
        return new ConnectorTableMetadata(name, columns(snapshot.definition()), SqlProperties.describe(snapshot), snapshot.definition().metadata().description());
    }

    /**
     * The engine takes the value of a default from here, so one that reads the clock is given as of this statement.
     */
    public ColumnMetadata column(ConnectorSession session, ScanColumn column)
    {
        return ColumnMetadata.builderFrom(column(column))
                .setDefaultValue(ColumnDefaults.valueAt(column.path().fields().getLast(), session.getStart()))
                .build();
    }

    private ColumnMetadata column(ScanColumn column)
    {
        DeltaField field = column.path().fields().getLast();
        return ColumnMetadata.builder()
                .setName(column.name())
                .setType(types.of(column))
                // The engine must let the NULL through that stands for a computed value
                .setNullable(column.path().fields().stream().anyMatch(DeltaField::nullable) || TableRules.isComputed(field))
                .setDefaultValue(ColumnDefaults.describe(field))
                .setComment(field.comment())
                .setHidden(!column.inSchema())
                .build();
    }

    List<ColumnMetadata> columns(TableDefinition table)
    {
        return ScanColumn.allColumns(table).stream().map(this::column).collect(toImmutableList());
    }
}
