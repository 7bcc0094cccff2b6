package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.local.Engine;
import io.trino.plugin.deltaforge.product.local.LocalDuckDb;
import io.trino.plugin.deltaforge.product.local.Rows;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class OtherReaders
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "Other engines on our files",
                "Lineitem on 2 keys. Means over point filters on 5 values of each key, reading 4 columns. Each engine reads our layout and Spark's default one.",
                "Spark's layout");
        Input input = Inputs.lineitem(bench).withKeys(2);
        Probes probes = Probes.sample(bench.ours(), input.table(), input.keys());
        Table ours = bench.layouts().ours(input);
        Table sparks = bench.layouts().sparks(input, SparkSettings.DEFAULT);

        record Reader(String name, Engine engine, Function<Table, String> tableName) {}

        try (LocalDuckDb duckDb = new LocalDuckDb()) {
            for (Reader reader : List.of(
                    new Reader("Trino's own connector", bench.stock(ours, sparks), Table::toString),
                    new Reader("Spark", bench.spark(), Table::sparkName),
                    new Reader("DuckDB", duckDb, table -> LocalDuckDb.table(table.path())))) {
                Timed onOurs = filter(bench, probes, reader.engine(), reader.tableName().apply(ours));
                Timed onSparks = filter(bench, probes, reader.engine(), reader.tableName().apply(sparks));
                report.compare(reader.name(), SECONDS, onOurs.seconds(), onOurs.against(Optional.of(onSparks)), Target.atLeast(1));
            }
        }
    }

    private static Timed filter(Workbench bench, Probes probes, Engine engine, String table)
            throws IOException
    {
        List<String> queries = probes.filters().stream()
                .map(filter -> "SELECT count(*), sum(orderkey), max(extendedprice), min(shipmode), max(comment) FROM %s WHERE %s".formatted(table, filter))
                .toList();
        Supplier<Rows> all = () -> new Rows(List.of(), queries.stream().flatMap(query -> engine.query(query).values().stream()).toList());
        return new Timed(all.get(), bench.median(() -> Timed.of(all).seconds()) / queries.size());
    }
}
