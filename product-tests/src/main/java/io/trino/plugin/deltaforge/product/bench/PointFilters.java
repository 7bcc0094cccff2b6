package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Probes.Cost;
import io.trino.plugin.deltaforge.product.bench.Report.Target;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.BYTES;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.COUNT;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class PointFilters
        implements Section
{
    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "Point filters on one key",
                "Means over 5 values of each key, reading all columns. The peer reads what Spark clustered, by default and tuned (sorted within files, 2 MB row groups).",
                "Trino's own connector");
        Input lineitem = Inputs.lineitem(bench);
        measure(bench, report, "lineitem", lineitem.withKeys(2), atLeast(15), atLeast(2));
        measure(bench, report, "lineitem", lineitem.withKeys(4), atLeast(3), atLeast(1));
        Optional<Input> flights = Inputs.flights(bench);
        if (flights.isPresent()) {
            measure(bench, report, "flights", flights.orElseThrow().withKeys(2), Target.NONE, Target.NONE);
        }

        Input large = new Input(Inputs.lineitem(bench, 10 * bench.options().scale), lineitem.withKeys(2).keys(), bench.scaled(128 << 20));
        Probes probes = Probes.sample(bench.ours(), large.table(), large.keys());
        Timed ours = probes.measure(bench, bench.ours(), bench.layouts().ours(large)).timed();
        Optional<Timed> peer = peerCost(bench, probes, large, SparkSettings.DEFAULT).map(Cost::timed);
        report.compare("lineitem five times as large in 128 MB files, 2 keys, default: time", SECONDS, ours.seconds(), ours.against(peer), atLeast(3));
    }

    private static void measure(Workbench bench, Report report, String name, Input input, Target besideDefault, Target besideTuned)
            throws IOException
    {
        Probes probes = Probes.sample(bench.ours(), input.table(), input.keys());
        Table table = bench.layouts().ours(input);
        Cost ours = probes.measure(bench, bench.ours(), table);
        for (SparkSettings settings : SparkSettings.values()) {
            boolean isDefault = settings == SparkSettings.DEFAULT;
            Optional<Cost> peer = peerCost(bench, probes, input, settings);
            Optional<Double> peerSize = bench.peer(() -> (double) bench.layouts().sparks(input, settings).log().liveBytes());
            String work = "%s, %s, %s: ".formatted(name, input.keyCount(), settings.name().toLowerCase(Locale.ENGLISH));
            report.compare(work + "rows decoded", COUNT, ours.rowsDecoded(), peer.map(Cost::rowsDecoded), isDefault ? besideDefault : besideTuned);
            report.compare(work + "time", SECONDS, ours.timed().seconds(), ours.timed().against(peer.map(Cost::timed)), Target.NONE);
            // At most 1.15 times the peer's size
            report.compare(work + "size on disk", BYTES, (double) table.log().liveBytes(), peerSize, isDefault ? atLeast(0.87) : Target.NONE);
        }
    }

    private static Optional<Cost> peerCost(Workbench bench, Probes probes, Input input, SparkSettings settings)
            throws IOException
    {
        return bench.peer(() -> {
            Table layout = bench.layouts().sparks(input, settings);
            return probes.measure(bench, bench.stock(layout), layout);
        });
    }
}
