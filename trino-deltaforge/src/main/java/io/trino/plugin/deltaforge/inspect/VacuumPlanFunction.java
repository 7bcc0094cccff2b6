package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.FileEntry;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.vacuum.VacuumPlan;
import io.trino.plugin.deltaforge.vacuum.VacuumRetention;
import io.trino.plugin.deltaforge.vacuum.VacuumRetention.Window;
import io.trino.spi.Page;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.inspect.FunctionArguments.optionalText;
import static java.util.Objects.requireNonNull;

/**
 * A row for each file that a vacuum with the same arguments would delete.
 */
public final class VacuumPlanFunction
        extends InspectionFunction
{
    private static final String RETENTION = "retention";
    private static final List<Column<FileEntry>> COLUMNS = ImmutableList.of(
            Column.text("path", file -> file.location().toString()),
            Column.bigint("size", FileEntry::length),
            Column.time("modification_time", file -> file.lastModified().toEpochMilli()));

    private final VacuumRetention retentions;

    public record PlanVacuum(SchemaTableName table, Window window)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(Inspection.Context context)
        {
            return Column.toPages(COLUMNS, new VacuumPlan(context.fileSystem(), context.snapshot(), window, context.borrowedFiles().apply(table)).files().iterator());
        }
    }

    @Inject
    VacuumPlanFunction(ProcedureTables tables, VacuumRetention retentions)
    {
        super(tables, "vacuum_plan", "The files that vacuum would delete", ImmutableList.of(optionalText(RETENTION)), COLUMNS);
        this.retentions = requireNonNull(retentions, "retentions is null");
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        TableDefinition definition = call.snapshot().definition();
        // Old files can be from a time when the table was partitioned by any column, and their paths spell out its values
        call.rights().checkCanSee(definition.schema().fields());
        return new PlanVacuum(call.table(), retentions.resolve(call.session(), call.table(), definition, Optional.ofNullable(call.arguments().text(RETENTION))));
    }
}
