package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.Engine;

import java.io.IOException;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class LargeLog
        implements Section
{
    private interface Side
    {
        Engine open(Table table)
                throws IOException;
    }

    private record Times(double first, Timed later, double afterCommit, Timed count) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        int files = bench.scaled(250_000);
        Report report = bench.report(
                "A checkpoint of %,d files".formatted(files),
                "The query selects one file. A first query is the first on a new copy of the table, in a warm JVM. count(*) is timed once.",
                "Trino's own connector");
        Table grid = GridTable.of(bench, files);
        Times ours = measure(bench, grid, _ -> bench.ours());
        Optional<Times> peer = bench.peer(() -> measure(bench, grid, bench::stock));

        report.compare("First query", SECONDS, ours.first(), peer.map(Times::first), atLeast(2));
        report.compare("Later queries", SECONDS, ours.later().seconds(), ours.later().against(peer.map(Times::later)), atLeast(20));
        report.compare("With a commit in between", SECONDS, ours.afterCommit(), peer.map(Times::afterCommit), atLeast(20));
        report.compare("count(*)", SECONDS, ours.count().seconds(), ours.count().against(peer.map(Times::count)), atLeast(100));
    }

    private static Times measure(Workbench bench, Table grid, Side side)
            throws IOException
    {
        Table table = bench.copy(grid);
        Engine engine = side.open(table);
        String query = GridTable.QUERY.formatted(table);
        Timed later = bench.time(engine, query);
        double afterCommit = bench.median(() -> {
            GridTable.append(table);
            return Timed.once(engine, query).seconds();
        });
        Timed count = Timed.once(engine, "SELECT count(*) FROM " + table);
        double first = bench.median(() -> {
            Table copy = bench.copy(grid);
            return Timed.once(side.open(copy), GridTable.QUERY.formatted(copy)).seconds();
        });
        return new Times(first, later, afterCommit, count);
    }
}
