package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.advice.Advice;
import io.trino.plugin.deltaforge.advice.Advice.Prediction;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.spi.Page;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/**
 * One row of advice on a table's keys.
 */
public final class RecommendClusteringFunction
        extends InspectionFunction
{
    private static final List<Column<Row>> COLUMNS = ImmutableList.of(
            Column.texts("keys", row -> row.advice().keys()),
            Column.fraction("read_share_now", row -> row.predicted(Prediction::now)),
            Column.fraction("read_share_after", row -> row.predicted(Prediction::after)),
            Column.bigint("rewrite_bytes", row -> row.predicted(Prediction::rewriteBytes)),
            Column.bigint("recent_queries", row -> row.advice().scans()),
            Column.text("reason", row -> row.advice().explanation()),
            Column.text("statement", row -> row.advice().statement(row.request().catalog(), row.request().table()).orElse(null)),
            Column.textMap("other_columns", row -> row.advice().leftOut()));

    private final String catalog;

    private record Row(Recommend request, Advice advice)
    {
        <T> T predicted(Function<Prediction, T> figure)
        {
            return advice.prediction().map(figure).orElse(null);
        }
    }

    public record Recommend(String catalog, SchemaTableName table)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(Inspection.Context context)
        {
            return Column.toPages(COLUMNS, Iterators.singletonIterator(new Row(this, context.advice().apply(table))));
        }
    }

    @Inject
    RecommendClusteringFunction(ProcedureTables tables, CatalogName catalog)
    {
        super(tables, "recommend_clustering", "The clustering keys that suit a table's recent queries", ImmutableList.of(), COLUMNS);
        this.catalog = catalog.toString();
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        call.rights().checkCanSee(call.snapshot().definition().schema().fields());
        return new Recommend(catalog, call.table());
    }
}
