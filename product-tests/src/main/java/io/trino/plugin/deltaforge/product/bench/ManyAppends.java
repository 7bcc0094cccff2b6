package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.Engine;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;

final class ManyAppends
        implements Section
{
    private static final int APPENDS = 100;
    private static final int SPARK_APPENDS = 15;
    // Odd, so that the checks do not keep step with merges that double
    private static final int CHECK_INTERVAL = 11;

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "%s appends, with optimize after each".formatted(APPENDS),
                ("Each append is one target file of 30,000 rows at scale 1; the keys are day and customer. Reads are checked after every %sth append. "
                        + "Spark stops after %s appends: it rewrites everything each time, so its figure is about half their number.").formatted(CHECK_INTERVAL, SPARK_APPENDS),
                "Spark, %s appends".formatted(SPARK_APPENDS));
        Table events = events(bench);
        measure(bench, report, events, "random_day", "Random arrival", 6);
        measure(bench, report, events, "ordered_day", "Arrival in date order", 3);
    }

    /**
     * Rows with a column {@code batch} from 1 to 100.
     */
    static Table events(Workbench bench)
            throws IOException
    {
        return Inputs.generate(bench, "events_" + bench.options().scale, ", partitioned_by = ARRAY['batch']",
                """
                SELECT id, bitwise_right_shift(a, 1) %% 1000 random_day, batch * 10 + bitwise_right_shift(a, 1) %% 10 ordered_day,
                       bitwise_right_shift(b, 1) %% 100000 customer, to_hex(to_big_endian_64(a)) payload, batch
                FROM (
                    SELECT *, from_big_endian_64(xxhash64(to_big_endian_64(id))) a, from_big_endian_64(xxhash64(to_big_endian_64(-id))) b
                    FROM (SELECT batch, batch * 100000000 + high * 100 + low id
                          FROM UNNEST(sequence(1, %s)) t(batch), UNNEST(sequence(1, %s)) u(high), UNNEST(sequence(0, 99)) v(low)))
                """.formatted(APPENDS, bench.scaled(300)));
    }

    private static void measure(Workbench bench, Report report, Table events, String day, String arrival, double target)
            throws IOException
    {
        String batch = "SELECT id, " + day + " AS day, customer, payload FROM %s WHERE batch = %s";
        Table table = bench.scratch();
        TrinoSession session = bench.ours();
        session.query("CREATE TABLE %s WITH (clustered_by = ARRAY['day', 'customer']) AS %s".formatted(table, batch.formatted(events, 1)));
        long fileSize = table.log().liveBytes();
        Layouts.withFileSize(session, fileSize);

        Optional<Double> spark = Optional.empty();
        double readFactors = 0;
        int checks = 0;
        for (int append = 2; append <= APPENDS; append++) {
            session.query("INSERT INTO %s %s".formatted(table, batch.formatted(events, append)));
            session.query(Statement.EXECUTE.sql(table));
            if (append % CHECK_INTERVAL == 0) {
                readFactors += readFactor(bench, session, table);
                checks++;
            }
            if (append == SPARK_APPENDS) {
                spark = bench.peer(() -> runSpark(bench, events, batch, fileSize, table));
            }
        }
        report.bound(arrival + ": bytes rewritten per byte appended", FACTOR, rewrittenPerAppended(table), spark, atMost(target));
        report.bound(arrival + ": rows decoded, over those after a full optimize", FACTOR, readFactors / checks, Optional.empty(), atMost(1.5));
    }

    static double readFactor(Workbench bench, TrinoSession session, Table table)
            throws IOException
    {
        Table ideal = bench.copy(table);
        session.query(Statement.EXECUTE.sql(ideal) + "(mode => 'full')");
        Probes probes = Probes.sample(session, table, List.of("day", "customer"));
        Probes.Cost actual = probes.run(session, table);
        Probes.Cost best = probes.run(session, ideal);
        actual.timed().rows().assertSameAs(best.timed().rows(), "Before and after a full optimize");
        return actual.rowsDecoded() / best.rowsDecoded();
    }

    private static double runSpark(Workbench bench, Table events, String batch, long fileSize, Table ours)
            throws IOException
    {
        Table table = bench.scratch();
        Engine spark = bench.layouts().spark(fileSize, SparkSettings.DEFAULT);
        spark.query("CREATE TABLE %s USING delta CLUSTER BY (day, customer) AS %s".formatted(table.sparkName(), batch.formatted(events.sparkName(), 1)));
        for (int append = 2; append <= SPARK_APPENDS; append++) {
            spark.query("INSERT INTO %s %s".formatted(table.sparkName(), batch.formatted(events.sparkName(), append)));
            spark.query("OPTIMIZE " + table.sparkName());
        }
        bench.assertSameRows(ours, table);
        return rewrittenPerAppended(table);
    }

    private static double rewrittenPerAppended(Table table)
    {
        return (double) table.log().rewrittenBytes(0) / table.log().appendedBytes(0);
    }
}
