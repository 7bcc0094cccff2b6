package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;

/**
 * {@link ClusteringTable} for any columns.
 */
public final class ClusteringInformationFunction
        extends InspectionFunction
{
    public record Measure(List<FieldPath> keys)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(Inspection.Context context)
        {
            return Column.toPages(ClusteringTable.COLUMNS, ClusteringTable.measure(context.snapshot(), keys));
        }
    }

    @Inject
    ClusteringInformationFunction(ProcedureTables tables)
    {
        super(tables, "clustering_information", "How well a table's files are clustered on some columns", ImmutableList.of(ColumnsArgument.SPECIFICATION), ClusteringTable.COLUMNS);
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        return new Measure(ColumnsArgument.keys(call));
    }
}
