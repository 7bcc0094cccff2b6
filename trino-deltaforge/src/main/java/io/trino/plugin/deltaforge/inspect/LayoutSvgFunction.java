package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.optimize.TableLayout;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/**
 * A picture of where the files of a table lie on its first two keys.
 */
public final class LayoutSvgFunction
        extends InspectionFunction
{
    private static final List<Column<String>> COLUMNS = ImmutableList.of(Column.text("svg", Function.identity()));

    public record Draw(String title, List<FieldPath> keys)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(Inspection.Context context)
        {
            return Column.toPages(COLUMNS, Iterators.singletonIterator(LayoutSvg.draw(title, LayoutPlot.of(TableLayout.load(context.snapshot(), keys), keys))));
        }
    }

    @Inject
    LayoutSvgFunction(ProcedureTables tables)
    {
        super(tables, "layout_svg", "A picture of how a table's files are clustered", ImmutableList.of(ColumnsArgument.SPECIFICATION), COLUMNS);
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        return new Draw(call.table().toString(), ColumnsArgument.keys(call));
    }
}
