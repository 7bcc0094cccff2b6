package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.local.LocalS3;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.StoreProxy;
import io.trino.plugin.deltaforge.product.local.TrinoRelease;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.COUNT;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;
import static io.trino.plugin.deltaforge.product.bench.Workbench.DIRECTORY;
import static io.trino.plugin.deltaforge.product.bench.Workbench.WAREHOUSE;

/**
 * The warehouse, served as a bucket by an S3-compatible server that is made to feel far away.
 */
final class SlowStore
        implements Section
{
    private static final Duration DELAY = Duration.ofMillis(30);
    private static final String BUCKET = "s3://" + WAREHOUSE.getFileName();

    private record Filters(Timed timed, double requests) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "An object store with 30 ms added to each request",
                "Lineitem on 2 keys, through S3Proxy on the same cores. Filters are means over 5 values of each key, reading all columns; the peer reads what Spark clustered.",
                "Trino's own connector");
        Input input = Inputs.lineitem(bench).withKeys(2);
        Probes probes = Probes.sample(bench.ours(), input.table(), input.keys());
        try (LocalS3 s3 = new LocalS3(DIRECTORY.resolve("s3"), DIRECTORY, true); StoreProxy proxy = new StoreProxy(s3.uri())) {
            Filters ours;
            try (LocalTrino trino = start(bench, proxy, TrinoRelease.DELTAFORGE, Map.of("deltaforge.warehouse", BUCKET)); TrinoSession session = trino.connect()) {
                Input warmUp = Inputs.warmUp(bench).withKeys(2);
                optimize(session, bench.copy(warmUp.table()), warmUp);
                optimize(session, bench.copy(input.table()), input);
                double near = optimize(session, bench.copy(input.table()), input);
                proxy.setDelay(DELAY);
                Table table = bench.copy(input.table());
                double far = optimize(session, table, input);
                bench.assertSameRows(table, input.table());
                report.note("optimize without the delay", SECONDS, near);
                report.note("optimize", SECONDS, far);
                report.bound("optimize, with the delay over without", FACTOR, far / near, Optional.empty(), atMost(1.5));
                ours = filter(proxy, probes, session, table);
            }
            Optional<Filters> peer = bench.peer(() -> {
                Table layout = bench.layouts().sparks(input, SparkSettings.DEFAULT);
                try (LocalTrino trino = start(bench, proxy, TrinoRelease.STOCK, Map.of()); TrinoSession session = trino.connect()) {
                    session.query("CREATE SCHEMA " + layout.schema());
                    session.query("CALL system.register_table('%1$s', '%2$s', '%3$s/%1$s/%2$s')".formatted(layout.schema(), layout.name(), BUCKET));
                    return filter(proxy, probes, session, layout);
                }
            });
            report.compare("point filter: time", SECONDS, ours.timed().seconds(), ours.timed().against(peer.map(Filters::timed)), atLeast(2));
            report.compare("point filter: requests", COUNT, ours.requests(), peer.map(Filters::requests), Target.NONE);
        }
    }

    private static LocalTrino start(Workbench bench, StoreProxy proxy, TrinoRelease release, Map<String, String> ownSettings)
            throws IOException
    {
        return LocalTrino.builder(DIRECTORY.resolve("remote"), WAREHOUSE)
                .release(release)
                .heap(bench.options().heap)
                // The switch under its name of old, which both releases know
                .catalogProperties(Map.of("fs.native-s3.enabled", "true"))
                .catalogProperties(LocalS3.clientSettings(proxy.uri()))
                .catalogProperties(ownSettings)
                .withoutBackgroundWork()
                .start();
    }

    private static double optimize(TrinoSession session, Table table, Input input)
    {
        Layouts.clusterBy(Layouts.withFileSize(session, input.fileSize()), table, input.keys());
        return Timed.once(session, Statement.EXECUTE.sql(table)).seconds();
    }

    private static Filters filter(StoreProxy proxy, Probes probes, TrinoSession session, Table table)
    {
        proxy.setDelay(Duration.ZERO);
        probes.run(session, table);
        probes.run(session, table);
        proxy.setDelay(DELAY);
        proxy.takeRequests();
        Timed timed = probes.run(session, table).timed();
        return new Filters(timed, (double) proxy.takeRequests().size() / probes.filters().size());
    }
}
