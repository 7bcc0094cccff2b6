package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class FullOptimize
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("Clustering a whole table", "TPC-H lineitem (12 million rows at scale 1) into 32 MB files, and flights (3 million rows) into 1 MB files.", "Spark OPTIMIZE");
        Optional<Input> flights = Inputs.flights(bench);
        for (int keys : bench.options().keyCountsOr(1, 2, 4, 8)) {
            warmUp(bench, keys);
            measure(bench, report, "lineitem", Inputs.lineitem(bench).withKeys(keys));
            if (flights.isPresent() && keys <= flights.orElseThrow().keys().size()) {
                measure(bench, report, "flights", flights.orElseThrow().withKeys(keys));
            }
        }
    }

    static void warmUp(Workbench bench, int keys)
            throws IOException
    {
        Input input = Inputs.warmUp(bench).withKeys(keys);
        bench.peer(() -> bench.layouts().timeSpark(input));
        for (Statement statement : Statement.values()) {
            bench.layouts().timeOurs(input, statement);
        }
    }

    static void measure(Workbench bench, Report report, Input input, List<Statement> statements, Function<Statement, String> label)
            throws IOException
    {
        Layouts layouts = bench.layouts();
        Optional<Double> spark = bench.peer(() -> bench.median(() -> layouts.timeSpark(input)));
        for (Statement statement : statements) {
            double seconds = bench.median(() -> layouts.timeOurs(input, statement));
            bench.assertSameRows(layouts.ours(input), spark.isPresent() ? layouts.sparks(input, SparkSettings.DEFAULT) : input.table());
            report.compare(label.apply(statement), SECONDS, seconds, spark, atLeast(4));
        }
    }

    private static void measure(Workbench bench, Report report, String name, Input input)
            throws IOException
    {
        measure(bench, report, input, List.of(Statement.values()), statement -> "%s, %s, %s".formatted(name, input.keyCount(), statement));
    }
}
