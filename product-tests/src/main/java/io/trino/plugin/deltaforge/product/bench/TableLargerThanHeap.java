package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;

import static io.trino.plugin.deltaforge.product.bench.Report.Unit.BYTES;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class TableLargerThanHeap
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = new Report("Clustering under a 2 GB heap", "Lineitem by two keys with default settings, once, in a server that has just started. The target is that 2 GB on disk work.", "");
        Table input = Inputs.lineitem(bench, 13 * bench.options().scale);
        Table table = bench.copy(input);
        report.note("Size on disk", BYTES, (double) input.log().liveBytes());
        try (LocalTrino server = bench.startServer("small-heap", "2g");
                TrinoSession session = server.connect()) {
            Layouts.clusterBy(session, table, List.of("shipdate", "partkey"));
            double seconds = Timed.once(session, Statement.EXECUTE.sql(table)).seconds();
            bench.assertSameRows(table, input);
            report.note("EXECUTE optimize", SECONDS, seconds);
        }
    }
}
