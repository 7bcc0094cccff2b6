package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ReturnTypeSpecification.DescribedTable;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.List;

/**
 * A function with fixed columns, whose rows {@link Inspections} computes on the coordinator.
 */
abstract class InspectionFunction
        extends SystemFunction
{
    InspectionFunction(ProcedureTables tables, String name, String description, List<ArgumentSpecification> optionalArguments, List<? extends Column<?>> columns)
    {
        super(tables, name, description, optionalArguments, describe(columns));
    }

    /**
     * Makes the checks of {@link #analyzeCall}.
     */
    abstract Inspection.Request prepare(Call call);

    @Override
    final TableFunctionAnalysis analyzeCall(Call call)
    {
        return TableFunctionAnalysis.builder().handle(new Inspection(call.snapshot().location().toString(), call.snapshot().version(), prepare(call))).build();
    }

    private static DescribedTable describe(List<? extends Column<?>> columns)
    {
        return new DescribedTable(Descriptor.descriptor(columns.stream().map(Column::name).toList(), columns.stream().map(Column::type).toList()));
    }
}
