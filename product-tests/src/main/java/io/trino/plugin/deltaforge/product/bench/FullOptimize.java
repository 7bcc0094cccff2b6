package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class FullOptimize
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = new Report("Clustering a whole table", "TPC-H lineitem (12 million rows at scale 1) into 32 MB files, and flights into 1 MB files.", "Spark OPTIMIZE");
        List<Input> inputs = new ArrayList<>(List.of(Inputs.lineitem(bench)));
        Inputs.flights(bench).ifPresent(inputs::add);
        Layouts layouts = bench.layouts();

        for (int keys : bench.options().keyCountsOr(2, 4)) {
            Input warmUp = Inputs.warmUp(bench).withKeys(keys);
            bench.peer(() -> layouts.timeSpark(warmUp));
            for (Statement statement : Statement.values()) {
                layouts.timeOurs(warmUp, statement);
            }
            for (Input input : inputs) {
                measure(bench, report, input.withKeys(keys));
            }
        }
    }

    private static void measure(Workbench bench, Report report, Input input)
            throws IOException
    {
        Layouts layouts = bench.layouts();
        Optional<Double> spark = bench.peer(() -> bench.median(() -> layouts.timeSpark(input)));
        if (spark.isPresent()) {
            bench.assertSameRows(layouts.sparks(input, SparkSettings.DEFAULT), input.table());
        }
        for (Statement statement : Statement.values()) {
            double seconds = bench.median(() -> layouts.timeOurs(input, statement));
            bench.assertSameRows(layouts.ours(input), input.table());
            report.compare("%s, %s keys, %s".formatted(input.table().name(), input.keys().size(), statement), SECONDS, seconds, spark, atLeast(2.5));
        }
    }
}
