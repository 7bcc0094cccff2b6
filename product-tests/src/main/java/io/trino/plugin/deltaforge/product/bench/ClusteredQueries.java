package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.local.Engine;

import java.io.IOException;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class ClusteredQueries
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("Top rows and full scans", "Lineitem clustered by shipdate and partkey. The peer reads Spark's default layout. Each side first repeats each query for 5 s.", "Trino's own connector");
        Input input = Inputs.lineitem(bench).withKeys(2);
        String columns = Workbench.columns(bench.ours(), input.table());

        // The further sort keys only make the answer unique
        measure(bench, report, input, "ORDER BY shipdate DESC LIMIT 10", "SELECT * FROM %s ORDER BY shipdate DESC, orderkey, linenumber LIMIT 10", atLeast(10));
        measure(bench, report, input, "ORDER BY partkey LIMIT 10", "SELECT * FROM %s ORDER BY partkey, orderkey, linenumber LIMIT 10", atLeast(10));
        measure(bench, report, input, "Full scan of three numbers", "SELECT sum(orderkey), sum(suppkey), sum(quantity) FROM %s", atLeast(1));
        measure(bench, report, input, "Full scan of all columns", "SELECT " + columns.replaceAll("\"\\w+\"", "checksum($0)") + " FROM %s", atLeast(1));
    }

    private static void measure(Workbench bench, Report report, Input input, String work, String query, Target target)
            throws IOException
    {
        Timed ours = time(bench, bench.ours(), query.formatted(bench.layouts().ours(input)));
        Optional<Timed> peer = bench.peer(() -> {
            Table table = bench.layouts().sparks(input, SparkSettings.DEFAULT);
            return time(bench, bench.stock(table), query.formatted(table));
        });
        report.compare(work, SECONDS, ours.seconds(), ours.against(peer), target);
    }

    // The engine compiles code for each query, and one short run leaves most of that interpreted
    private static Timed time(Workbench bench, Engine engine, String sql)
            throws IOException
    {
        double seconds = 0;
        while (seconds < 5) {
            seconds += Timed.once(engine, sql).seconds();
        }
        return bench.time(engine, sql);
    }
}
