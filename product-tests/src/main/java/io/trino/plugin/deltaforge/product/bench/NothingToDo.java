package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.Engine;

import java.io.IOException;
import java.util.Optional;

import static com.google.common.base.Verify.verify;
import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class NothingToDo
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        int files = bench.scaled(250_000);
        Report report = bench.report("Optimize with nothing to do", "%,d well clustered files. The trivial query reads one row from a table of one file.".formatted(files), "");
        Table table = bench.copy(GridTable.of(bench, files));
        Engine session = Layouts.withFileSize(bench.ours(), GridTable.FILE_SIZE);
        Table small = bench.scratch();
        session.query("CREATE TABLE %s AS SELECT 1 x".formatted(small));
        long version = table.log().version();

        double optimize = bench.time(session, Statement.EXECUTE.sql(table)).seconds();
        double trivial = bench.time(session, "SELECT * FROM " + small).seconds();
        verify(table.log().version() == version, "Optimize found something to do");

        report.note("Optimize", SECONDS, optimize);
        report.note("A trivial query", SECONDS, trivial);
        report.bound("The one over the other", FACTOR, optimize / trivial, Optional.empty(), atMost(10));
    }
}
