package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.optimize.OptimizeHandle;
import io.trino.plugin.deltaforge.optimize.OptimizeOptions;
import io.trino.plugin.deltaforge.optimize.OptimizePlan;
import io.trino.plugin.deltaforge.optimize.OptimizePlan.Input;
import io.trino.plugin.deltaforge.optimize.OptimizePlanner;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.scan.RowFilter;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.inspect.FunctionArguments.optionalText;
import static io.trino.plugin.deltaforge.inspect.FunctionArguments.optionalTexts;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.FILE_SIZE_THRESHOLD;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MAX_REWRITE_SIZE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.MODE;
import static io.trino.plugin.deltaforge.optimize.OptimizeOptions.ZORDER_BY;
import static java.util.Objects.requireNonNull;

/**
 * A row for each file that an optimize with the same arguments would rewrite.
 */
public final class OptimizePlanFunction
        extends InspectionFunction
{
    private static final List<Column<Row>> COLUMNS = ImmutableList.of(
            Column.bigint("group_id", Row::group),
            Column.text("path", row -> row.input().file().location(row.plan().snapshot().location()).toString()),
            Column.bigint("size", row -> row.input().file().size()),
            Column.bigint("deleted_rows", row -> row.input().file().deletedRows()),
            Column.label("reason", row -> row.input().reason()),
            Column.fraction("health", row -> row.hasKeys() ? row.input().health() : null),
            Column.bigint("expected_gain", row -> row.hasKeys() ? Math.round(row.input().expectedGain()) : null));

    private final OptimizePlanner planner;

    private record Row(OptimizePlan plan, long group, Input input)
    {
        boolean hasKeys()
        {
            return !plan.optimize().target().keys().isEmpty();
        }
    }

    public record PlanOptimize(OptimizeHandle optimize)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(Inspection.Context context)
        {
            OptimizePlan plan = OptimizePlanner.plan(optimize, context.snapshot(), RowFilter.ALL);
            return Column.toPages(COLUMNS, IntStream.range(0, plan.groups().size()).boxed()
                    .flatMap(group -> plan.groups().get(group).inputs().stream().map(input -> new Row(plan, group + 1, input)))
                    .iterator());
        }
    }

    @Inject
    OptimizePlanFunction(ProcedureTables tables, OptimizePlanner planner)
    {
        super(tables,
                "optimize_plan",
                "The files that optimize would rewrite, and why",
                ImmutableList.of(optionalText(MODE), optionalText(MAX_REWRITE_SIZE), optionalText(FILE_SIZE_THRESHOLD), optionalTexts(ZORDER_BY)),
                COLUMNS);
        this.planner = requireNonNull(planner, "planner is null");
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        FunctionArguments arguments = call.arguments();
        OptimizeOptions options = OptimizeOptions.parse(arguments.text(MODE), arguments.text(MAX_REWRITE_SIZE), arguments.text(FILE_SIZE_THRESHOLD), arguments.texts(ZORDER_BY));
        OptimizeHandle optimize = planner.prepare(call.session(), call.table(), call.snapshot(), options);
        // Paths spell out partition values
        call.rights().checkCanSee(Stream.concat(call.snapshot().definition().partitionColumns().stream(), optimize.target().keys().stream().map(FieldPath::column)).toList());
        return new PlanOptimize(optimize);
    }
}
