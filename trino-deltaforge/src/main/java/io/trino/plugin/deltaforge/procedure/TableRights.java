package io.trino.plugin.deltaforge.procedure;

import com.google.common.collect.ImmutableSet;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.security.AccessDeniedException;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * One user's rights on one table, for what reaches the table past the engine's own checks.
 * The log knows nothing of row filters and masks, so a user who is under one is refused whatever they would hide.
 */
public final class TableRights
{
    private final ConnectorAccessControl accessControl;
    private final SchemaTableName table;
    private final SqlTypes types;

    TableRights(ConnectorAccessControl accessControl, SchemaTableName table, SqlTypes types)
    {
        this.accessControl = requireNonNull(accessControl, "accessControl is null");
        this.table = requireNonNull(table, "table is null");
        this.types = requireNonNull(types, "types is null");
    }

    /**
     * The right that {@code SELECT count(*)} needs.
     */
    public void checkCanQuery()
    {
        accessControl.checkCanSelectFromColumns(null, table, Optional.empty(), ImmutableSet.of());
    }

    /**
     * The user may select these columns, and sees their true values in every row.
     */
    public void checkCanSee(Collection<DeltaField> columns)
    {
        accessControl.checkCanSelectFromColumns(null, table, Optional.empty(), columns.stream().map(TableRights::sqlName).collect(toImmutableSet()));
        checkNothingHidden(columns);
    }

    public void checkCanChangeFiles()
    {
        accessControl.checkCanInsertIntoTable(null, table, Optional.empty());
        accessControl.checkCanDeleteFromTable(null, table, Optional.empty());
    }

    /**
     * The right to the procedure is not enough: Trino's file-based rules give it to everyone, even in a read-only catalog.
     */
    public void checkCanRewrite(TableProcedureMetadata procedure)
    {
        accessControl.checkCanExecuteTableProcedure(null, table, procedure.getName());
        checkCanQuery();
        checkCanChangeFiles();
    }

    /**
     * The order of the rewritten rows tells about the keys. The rule on filters and masks is the engine's own for EXECUTE.
     */
    public void checkCanLayOut(WriteTarget target)
    {
        checkCanSee(target.keys().stream().map(FieldPath::column).toList());
        checkNothingHidden(target.definition().schema().fields());
    }

    /**
     * There is no row filter, and no mask on these columns.
     */
    private void checkNothingHidden(Collection<DeltaField> columns)
    {
        List<ColumnSchema> schemas = columns.stream()
                .distinct()
                .map(column -> ColumnSchema.builder().setName(sqlName(column)).setType(types.of(new ScanColumn(FieldPath.of(column), ScanColumn.Source.DATA))).build())
                .toList();
        refuseIfPresent("a row filter", () -> accessControl.getRowFilters(null, table));
        refuseIfPresent("a column mask", () -> accessControl.getColumnMasks(null, table, schemas));
    }

    // The engine never hands a connector a filter or a mask. It throws if there is one.
    private void refuseIfPresent(String restriction, Runnable lookup)
    {
        try {
            lookup.run();
        }
        catch (TrinoException e) {
            if (!e.getErrorCode().equals(NOT_SUPPORTED.toErrorCode())) {
                throw e;
            }
            throw new AccessDeniedException("You see table %s through %s, and this works on its files as they are. Ask a user who sees the whole table.".formatted(table, restriction));
        }
    }

    private static String sqlName(DeltaField column)
    {
        return column.name().toLowerCase(ENGLISH);
    }
}
