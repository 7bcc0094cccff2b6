package io.trino.plugin.deltaforge.product.bench;

import com.google.common.math.Quantiles;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.QueryException;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.COUNT;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class BackgroundWork
        implements Section
{
    private static final int APPENDS = 77;
    private static final int CHECK_INTERVAL = 11;
    private static final int WARM_UP_ROUNDS = 30;
    private static final int QUIET_ROUNDS = 10;

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "Background optimize",
                ("%s appends of one target file, one a second, while the coordinator looks every second. The DELETEs touch every layout. Reads are checked halfway between every %sth append and the next. "
                        + "Then one client runs point filters on lineitem without a pause, while a copy of it is clustered in the background.").formatted(APPENDS, CHECK_INTERVAL),
                "");
        Table events = ManyAppends.events(bench);
        Inputs.Input lineitem = Inputs.lineitem(bench).withKeys(2);
        Table clustered = bench.layouts().ours(lineitem);
        try (LocalTrino server = bench.server("background").catalogProperties(Map.of("deltaforge.background.interval", "1s")).start(); TrinoSession session = server.connect()) {
            steadyAppends(bench, report, session, events, false);
            steadyAppends(bench, report, session, events, true);
            queriesBesideARun(bench, report, session, lineitem, clustered);
        }
    }

    private static void steadyAppends(Workbench bench, Report report, TrinoSession session, Table events, boolean deletes)
            throws IOException
    {
        String batch = "SELECT id, random_day AS day, customer, payload FROM " + events + " WHERE batch = %s";
        Table table = bench.scratch();
        session.query("CREATE TABLE %s WITH (clustered_by = ARRAY['day', 'customer'], deletion_vectors_enabled = true) AS %s".formatted(table, batch.formatted(1)));
        session.query("ALTER TABLE %s SET PROPERTIES target_max_file_size = '%sB', auto_optimize = true".formatted(table, table.log().liveBytes()));
        List<Long> checked = new ArrayList<>();
        int failures = 0;
        Instant start = Instant.now();
        for (int append = 2; append <= APPENDS; append++) {
            sleepUninterruptibly(Duration.between(Instant.now(), start.plusSeconds(append)));
            failures += failures(session, "INSERT INTO %s %s".formatted(table, batch.formatted(append)));
            if (deletes && append % 3 == 0) {
                failures += failures(session, "DELETE FROM %s WHERE customer = %s".formatted(table, 1000 * append));
            }
            if (append % CHECK_INTERVAL == 0) {
                sleepUninterruptibly(Duration.between(Instant.now(), start.plusSeconds(append + 1)).dividedBy(2));
                checked.add(table.log().version());
            }
        }
        session.query("ALTER TABLE %s SET PROPERTIES auto_optimize = false".formatted(table));

        double readFactors = 0;
        for (long version : checked) {
            Table past = bench.copy(table);
            past.log().dropVersionsAfter(version);
            bench.ours().query("ALTER TABLE %s SET PROPERTIES auto_optimize = false".formatted(past));
            readFactors += ManyAppends.readFactor(bench, bench.ours(), past);
        }
        String load = deletes ? "With a DELETE after every third" : "Appends alone";
        report.bound(load + ": rows decoded, over those after a full optimize", FACTOR, readFactors / checked.size(), Optional.empty(), atMost(1.5));
        report.note(load + ": statements that failed", COUNT, failures);
        report.note(load + ": runs that committed", COUNT, runs(session, table, "finished"));
        report.note(load + ": runs that yielded", COUNT, runs(session, table, "cancelled"));
    }

    private static void queriesBesideARun(Workbench bench, Report report, TrinoSession session, Inputs.Input lineitem, Table clustered)
            throws IOException
    {
        String columns = Workbench.columns(session, clustered);
        List<String> queries = Probes.sample(session, clustered, lineitem.keys()).filters().stream()
                .map(filter -> "SELECT checksum(ROW(%s)) FROM %s WHERE %s".formatted(columns, clustered, filter))
                .toList();
        time(session, queries, WARM_UP_ROUNDS);
        List<Double> quiet = new ArrayList<>(time(session, queries, QUIET_ROUNDS));

        Table table = bench.copy(lineitem.table());
        Layouts.clusterBy(session, table, lineitem.keys());
        session.query("ALTER TABLE %s SET PROPERTIES auto_optimize = true".formatted(table));
        List<Double> beside = new ArrayList<>();
        while (runs(session, table, "finished") + runs(session, table, "failed") == 0) {
            boolean active = runs(session, table, "running") > 0;
            List<Double> times = time(session, queries, 1);
            if (active && runs(session, table, "running") > 0) {
                beside.addAll(times);
            }
        }
        quiet.addAll(time(session, queries, QUIET_ROUNDS));

        report.note("Median query, before and after a run", SECONDS, Quantiles.median().compute(quiet));
        report.note("Median query during it", SECONDS, Quantiles.median().compute(beside));
        report.bound("The one over the other", FACTOR, Quantiles.median().compute(beside) / Quantiles.median().compute(quiet), Optional.empty(), atMost(1.25));
        report.note("The run", SECONDS, (double) session.query("SELECT date_diff('second', start_time, end_time) " + fromRuns(table, "finished")).onlyLong());
    }

    private static List<Double> time(TrinoSession session, List<String> queries, int rounds)
    {
        return Collections.nCopies(rounds, queries).stream().flatMap(List::stream).map(sql -> Timed.once(session, sql).seconds()).toList();
    }

    private static int failures(TrinoSession session, String sql)
    {
        try {
            session.query(sql);
            return 0;
        }
        catch (QueryException e) {
            System.err.println(e.getMessage());
            return 1;
        }
    }

    private static int runs(TrinoSession session, Table table, String state)
    {
        return session.query("SELECT run_id " + fromRuns(table, state)).values().size();
    }

    private static String fromRuns(Table table, String state)
    {
        return "FROM system.maintenance_runs WHERE table_name = '%s' AND state = '%s'".formatted(table.name(), state);
    }
}
