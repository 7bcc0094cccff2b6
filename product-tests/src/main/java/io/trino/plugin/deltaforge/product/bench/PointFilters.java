package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Probes.Cost;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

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
        Report report = new Report(
                "Point filters on one key",
                "Means over 5 values of each key, reading all columns. The peer reads what Spark clustered, by default and tuned (sorted within files, 2 MB row groups).",
                "Trino's own connector");
        Optional<Input> flights = Inputs.flights(bench);
        for (int keys : bench.options().keyCountsOr(2)) {
            measure(bench, report, Inputs.lineitem(bench).withKeys(keys), keys == 2 ? Target.atLeast(4) : Target.NONE);
            if (flights.isPresent()) {
                measure(bench, report, flights.orElseThrow().withKeys(keys), Target.NONE);
            }
        }
    }

    private static void measure(Workbench bench, Report report, Input input, Target target)
            throws IOException
    {
        Probes probes = Probes.sample(bench.ours(), input.table(), input.keys(), 5);
        Table table = bench.layouts().ours(input);
        Cost ours = cost(bench, probes, bench.ours(), table);
        for (SparkSettings settings : SparkSettings.values()) {
            Optional<Table> layout = bench.peer(() -> bench.layouts().sparks(input, settings));
            Optional<Cost> peer = bench.peer(() -> cost(bench, probes, bench.stock(layout.orElseThrow()), layout.orElseThrow()));
            String work = "%s, %s keys, beside the %s layout: ".formatted(input.table().name(), input.keys().size(), settings.name().toLowerCase(Locale.ENGLISH));
            report.compare(work + "rows decoded", COUNT, ours.rowsDecoded(), peer.map(Cost::rowsDecoded), settings == SparkSettings.DEFAULT ? target : Target.NONE);
            report.compare(work + "time", SECONDS, ours.timed().seconds(), ours.timed().against(peer.map(Cost::timed)), Target.NONE);
            report.compare(work + "size on disk", BYTES, (double) table.log().liveBytes(), layout.map(other -> (double) other.log().liveBytes()), Target.NONE);
        }
    }

    private static Cost cost(Workbench bench, Probes probes, TrinoSession session, Table table)
            throws IOException
    {
        Cost first = probes.run(session, table);
        double seconds = bench.median(() -> probes.run(session, table).timed().seconds());
        return new Cost(new Timed(first.timed().rows(), seconds), first.rowsDecoded());
    }
}
