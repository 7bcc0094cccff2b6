package io.trino.plugin.deltaforge.product.bench;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.demo.Demo;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.plugin.deltaforge.product.bench.Workload.rows;
import static io.trino.plugin.deltaforge.product.bench.Workload.values;

final class KeyAdvice
        implements Section
{
    private static final Target NEAR_THE_BEST = Target.atMost(1.15);
    private static final double PREDICTION_ERROR = 0.25;
    private static final long FILE_SIZE = 8 << 20;

    private static final Subject FLIGHTS = new Subject("flights", List.of("origin", "destination", "date", "distance", "delay"), List.of(
            Workload.of("busy airports (skewed)", rows(40, "origin = {origin}"), rows(20, "date BETWEEN {date} AND {date} + INTERVAL '1' DAY")),
            Workload.of("any airport (skewed)", values(30, "origin = {origin}"), values(30, "destination = {destination}")),
            Workload.of("routes (correlated)", rows(40, "origin = {origin} AND destination = {destination}"), values(20, "distance = {distance}")),
            Workload.of("long delays (skewed)", values(30, "delay > 180 + abs({delay}) % 120"), rows(30, "origin = {origin} AND date BETWEEN {date} AND {date} + INTERVAL '7' DAY"))));
    private static final Subject LINEITEM = new Subject("lineitem", List.of("shipdate", "receiptdate", "partkey", "suppkey", "shipmode"), List.of(
            Workload.of("days and parts", rows(30, "shipdate = {shipdate}"), rows(30, "partkey = {partkey}")),
            Workload.of("two dates (correlated)", rows(25, "shipdate BETWEEN {shipdate} AND {shipdate} + INTERVAL '6' DAY"), rows(25, "receiptdate = {receiptdate}"), rows(10, "suppkey = {suppkey}")),
            Workload.of("mostly suppliers (skewed)", rows(54, "suppkey = {suppkey} AND shipmode = {shipmode}"), rows(6, "partkey BETWEEN {partkey} AND {partkey} + 1000")),
            Workload.of("from parts to months (shifting)", rows(60, "receiptdate BETWEEN {receiptdate} AND {receiptdate} + INTERVAL '30' DAY AND shipmode = {shipmode}")).after(rows(90, "partkey = {partkey}"))));
    private static final Subject SALES = new Subject("sales", List.of("rep_id", "sale_date", "product_code", "territory", "revenue"), List.of(
            Workload.of("three columns", rows(20, "rep_id = {rep_id}"), rows(20, "sale_date = {sale_date}"), rows(20, "product_code = {product_code}")),
            Workload.of("territories (correlated)", rows(30, "territory = {territory} AND sale_date >= DATE '1998-06-01'"), rows(30, "territory = {territory} AND rep_id = {rep_id}")),
            Workload.of("OR and IN", rows(30, "rep_id = {rep_id} OR product_code = {product_code}"), rows(30, "rep_id IN ({rep_id}, 10001 - {rep_id}, {rep_id} / 2) AND revenue > 5000")),
            Workload.of("from reps to products (shifting)", rows(40, "product_code = {product_code}"), rows(20, "revenue BETWEEN {revenue} AND {revenue} + 500")).after(rows(90, "rep_id = {rep_id}"))));

    private record Subject(String name, List<String> columns, List<Workload> workloads) {}

    /**
     * @param queried the copy of the table on which the workload is recorded
     * @param rowsByKeys the rows that it decodes under each set of keys
     */
    private record Trial(Workload workload, Table queried, List<String> conditions, Map<List<String>, Double> rowsByKeys) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report.printHeading(
                "Advice on keys",
                "Each workload is 60 filtered scans. The best keys are found by clustering the table (3 million rows at scale 1) by each of the 25 sets of up to three "
                        + "of its five filtered columns. Shares are of the rows decoded. The half-life of the record is 15 s, so that a shifted workload's past has faded.");
        Report.print("Workload", "Advised keys", "Best keys", "Rows, over the best keys'", "Share before: predicted, measured", "Share after: predicted, measured", "Time");
        Report.print("---", "---", "---", "---:", "---:", "---:", "---:");
        double scaleFactor = bench.options().scale / 2;
        Table lineitem = Inputs.lineitem(bench, scaleFactor);
        Table sales = Inputs.generate(bench, "sales_" + scaleFactor, "", Demo.SALES.replace("tpch.sf1", Inputs.tpchSchema(scaleFactor)));
        try (LocalTrino server = bench.server("advice").withoutBackgroundWork().catalogProperties(Map.of("deltaforge.workload.half-life", "15s")).start();
                TrinoSession session = Layouts.withFileSize(server.connect(), FILE_SIZE)) {
            Optional<Inputs.Input> flights = Inputs.flights(bench);
            if (flights.isPresent()) {
                measure(bench, session, FLIGHTS, flights.get().table());
            }
            measure(bench, session, LINEITEM, lineitem);
            measure(bench, session, SALES, sales);
        }
    }

    private static void measure(Workbench bench, TrinoSession session, Subject subject, Table source)
            throws IOException
    {
        List<Trial> trials = new ArrayList<>();
        for (Workload workload : subject.workloads()) {
            Trial trial = new Trial(workload, bench.copy(source), Workload.draw(workload.filters(), session, source), new HashMap<>());
            Workload.run(Workload.draw(workload.earlier(), session, source), session, trial.queried());
            trials.add(trial);
        }
        for (int size = 1; size <= 3; size++) {
            for (Set<String> keys : Sets.combinations(ImmutableSet.copyOf(subject.columns()), size)) {
                Table table = cluster(bench, session, source, List.copyOf(keys));
                trials.forEach(trial -> trial.rowsByKeys().put(List.copyOf(keys), Workload.run(trial.conditions(), session, table)));
                Directories.delete(table.path());
            }
        }
        long rowCount = session.query("SELECT count(*) FROM " + source).onlyLong();
        for (Trial trial : trials) {
            double before = Workload.run(trial.conditions(), session, trial.queried());
            Timed advice = Timed.once(session, "SELECT array_join(keys, ', '), read_share_now, read_share_after FROM TABLE(system.recommend_clustering('%s', '%s'))".formatted(trial.queried().schema(), trial.queried().name()));
            List<String> row = advice.rows().values().getFirst();
            double after = Workload.run(trial.conditions(), session, cluster(bench, session, source, List.of(row.getFirst().split(", "))));
            Map.Entry<List<String>, Double> best = Collections.min(trial.rowsByKeys().entrySet(), Map.Entry.comparingByValue());
            double overBest = after / best.getValue();
            Report.print(
                    subject.name() + ": " + trial.workload().name(),
                    row.getFirst(),
                    String.join(", ", best.getKey()),
                    marked(Report.Unit.FACTOR.format(overBest), NEAR_THE_BEST.isMet(overBest)),
                    shares(Double.parseDouble(row.get(1)), before / rowCount),
                    shares(Double.parseDouble(row.get(2)), after / rowCount),
                    Report.Unit.SECONDS.format(advice.seconds()));
        }
    }

    private static Table cluster(Workbench bench, TrinoSession session, Table source, List<String> keys)
            throws IOException
    {
        Table table = bench.copy(source);
        Layouts.clusterBy(session, table, keys);
        session.query(Statement.CALL.sql(table));
        return table;
    }

    private static String shares(double predicted, double measured)
    {
        return marked("%.2f%%, %.2f%%".formatted(100 * predicted, 100 * measured), Math.abs(predicted - measured) <= PREDICTION_ERROR * measured);
    }

    private static String marked(String figure, boolean met)
    {
        return met ? figure : figure + ", **missed**";
    }
}
