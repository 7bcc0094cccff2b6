package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;

import static com.google.common.base.Verify.verify;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class MillionFiles
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        int files = bench.scaled(1_000_000);
        Report report = bench.report("%,d files under a 2 GB heap".formatted(files), "Statistics on 10 columns, in a server that has just started. The target is that it works.", "");
        Table table = GridTable.of(bench, files);
        try (LocalTrino server = bench.startServer("small-heap", "2g", 0);
                TrinoSession session = server.connect()) {
            Timed first = Timed.once(session, GridTable.QUERY.formatted(table));
            verify(first.rows().values().size() == 1, "Expected one row, got %s", first.rows());
            report.note("First query", SECONDS, first.seconds());
            report.note("Later queries", SECONDS, bench.time(session, GridTable.QUERY.formatted(table)).seconds());

            String allColumns = GridTable.QUERY.formatted(table) + " AND c2 > 0 AND c3 > 0 AND c4 > 0 AND c5 > 0 AND c6 > 0 AND c7 > 0 AND c8 > '' AND c9 > ''";
            Timed wide = bench.time(session, allColumns);
            wide.rows().assertSameAs(first.rows(), allColumns);
            report.note("With a filter on all 10 columns", SECONDS, wide.seconds());
            report.note("count(*)", SECONDS, bench.time(session, "SELECT count(*) FROM " + table).seconds());
        }
    }
}
