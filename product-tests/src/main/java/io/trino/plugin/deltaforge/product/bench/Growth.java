package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.BYTES;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class Growth
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("Ten times the data", "EXECUTE optimize of lineitem by two keys, with default settings, after a run of each size to warm up. The server with 2 GB has just started.", "");
        Input small = lineitem(bench, 2);
        Input large = lineitem(bench, 20);
        // Each size needs its own run to warm up, since only the large one spills
        bench.layouts().timeOurs(small, Statement.EXECUTE);
        bench.layouts().timeOurs(large, Statement.EXECUTE);
        double smallSeconds = time(bench, small);
        double largeSeconds = time(bench, large);
        report.note("12 million rows at scale 1", SECONDS, smallSeconds);
        report.note("120 million rows", SECONDS, largeSeconds);
        report.bound("The one over the other", FACTOR, largeSeconds / smallSeconds, Optional.empty(), atMost(13));
        report.note("120 million rows: size on disk", BYTES, (double) large.table().log().liveBytes());

        Table table = bench.copy(large.table());
        try (LocalTrino server = bench.startServer("small-heap", "2g", 0);
                TrinoSession session = server.connect()) {
            Layouts.clusterBy(session, table, large.keys());
            double seconds = Timed.once(session, Statement.EXECUTE.sql(table)).seconds();
            bench.assertSameRows(table, large.table());
            report.note("120 million rows under a 2 GB heap", SECONDS, seconds);
        }
    }

    private static double time(Workbench bench, Input input)
            throws IOException
    {
        return bench.median(() -> bench.layouts().timeOurs(input, Statement.EXECUTE));
    }

    private static Input lineitem(Workbench bench, int scaleFactor)
            throws IOException
    {
        return new Input(Inputs.lineitem(bench, scaleFactor * bench.options().scale), List.of("shipdate", "partkey"), bench.scaled(128 << 20));
    }
}
