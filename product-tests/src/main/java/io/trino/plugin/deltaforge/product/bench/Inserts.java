package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class Inserts
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("Writing new rows", "A copy of lineitem. The peer's figure is always its unclustered CREATE TABLE AS.", "Trino's own connector");
        Table source = Inputs.lineitem(bench).table();
        Table warmUp = Inputs.warmUp(bench).table();
        Optional<Double> peer = bench.peer(() -> {
            copyInStock(bench, warmUp);
            return bench.median(() -> copyInStock(bench, source));
        });
        for (boolean clustered : List.of(false, true)) {
            String properties = clustered ? "WITH (clustered_by = ARRAY['shipdate', 'partkey'])" : "";
            for (boolean insert : List.of(false, true)) {
                copy(bench, warmUp, properties, insert);
                double seconds = bench.median(() -> copy(bench, source, properties, insert));
                report.compare("%s, %s".formatted(insert ? "INSERT" : "CREATE TABLE AS", clustered ? "2 keys" : "unclustered"), SECONDS, seconds, peer, atLeast(clustered ? 1 : 1.3));
            }
        }
    }

    private static double copy(Workbench bench, Table source, String properties, boolean insert)
            throws IOException
    {
        Table table = bench.scratch();
        TrinoSession session = bench.ours();
        String statement = "CREATE TABLE %s %s AS SELECT * FROM %s".formatted(table, properties, source);
        if (insert) {
            session.query(statement + " WITH NO DATA");
            statement = "INSERT INTO %s SELECT * FROM %s".formatted(table, source);
        }
        double seconds = Timed.once(session, statement).seconds();
        bench.assertSameRows(table, source);
        return seconds;
    }

    private static double copyInStock(Workbench bench, Table source)
            throws IOException
    {
        Table table = bench.scratch();
        TrinoSession stock = bench.stock(source);
        stock.query("CREATE SCHEMA IF NOT EXISTS " + table.schema());
        return Timed.once(stock, "CREATE TABLE %s WITH (location = %s) AS SELECT * FROM %s".formatted(table, table.locationLiteral(), source)).seconds();
    }
}
