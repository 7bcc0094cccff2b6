package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.Engine;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class RowChanges
        implements Section
{
    private static final int POINT_WARM_UPS = 3;

    /**
     * One engine and its own clustering of an input.
     */
    private record Side(Engine engine, Table clustered, Function<Table, String> name, String enableVectors) {}

    /**
     * @param sql for the target's and the source's name
     */
    private record Change(String work, int warmUps, BinaryOperator<String> sql) {}

    private record Result(Table table, double seconds) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "Changing rows",
                "Each side starts every run from lineitem as it clustered it by two keys. A point change names one value of each key. The MERGE updates 1% of the rows, spread over all files, and inserts a tenth as many.",
                "Spark");
        Input input = Inputs.lineitem(bench).withKeys(2);
        Side ours = new Side(Layouts.withFileSize(bench.ours(), input.fileSize()), bench.layouts().ours(input), Table::toString, "ALTER TABLE %s SET PROPERTIES deletion_vectors_enabled = true");
        Optional<Side> peer = bench.peer(() -> new Side(
                bench.spark(),
                bench.layouts().sparks(input, SparkSettings.DEFAULT),
                Table::sparkName,
                "ALTER TABLE %s SET TBLPROPERTIES (delta.enableDeletionVectors = true)"));
        Table source = bench.scratch();
        ours.engine().query("CREATE TABLE %s AS SELECT * FROM %s WHERE orderkey %% 100 = 1".formatted(source, input.table()));
        ours.engine().query("INSERT INTO %s SELECT %s FROM %1$s WHERE orderkey %% 1000 = 1".formatted(source, Workbench.columns(bench.ours(), source).replace("\"orderkey\"", "-orderkey")));

        for (boolean vectors : List.of(true, false)) {
            for (Change change : changes(bench, source, vectors)) {
                Result result = time(bench, ours, vectors, change, source);
                Optional<Result> other = bench.peer(() -> time(bench, peer.orElseThrow(), vectors, change, source));
                if (other.isPresent()) {
                    bench.assertSameRows(result.table(), other.orElseThrow().table());
                }
                report.compare("%s, %s".formatted(change.work(), vectors ? "deletion vectors" : "rewriting files"), SECONDS, result.seconds(), other.map(Result::seconds), atLeast(3));
            }
        }
    }

    private static List<Change> changes(Workbench bench, Table source, boolean isFirst)
            throws IOException
    {
        List<String> keys = bench.ours().query("SELECT shipdate, partkey FROM %s WHERE orderkey = 1 AND linenumber = 1".formatted(source)).values().getFirst();
        String point = "shipdate = DATE '%s' AND partkey = %s".formatted(keys.get(0), keys.get(1));
        List<String> columns = bench.ours().query("DESCRIBE " + source).column("Column");
        String merge =
                """
                MERGE INTO %%s t USING %%s s ON t.orderkey = s.orderkey AND t.linenumber = s.linenumber
                WHEN MATCHED THEN UPDATE SET quantity = s.quantity + 1, comment = upper(s.comment)
                WHEN NOT MATCHED THEN INSERT (%s) VALUES (s.%s)
                """.formatted(String.join(", ", columns), String.join(", s.", columns));
        return List.of(
                new Change("Point DELETE", POINT_WARM_UPS, (target, _) -> "DELETE FROM %s WHERE %s".formatted(target, point)),
                new Change("Point UPDATE", POINT_WARM_UPS, (target, _) -> "UPDATE %s SET quantity = quantity + 1 WHERE %s".formatted(target, point)),
                new Change("MERGE of 1%", isFirst ? 1 : 0, (target, from) -> merge.formatted(target, from)));
    }

    private static Result time(Workbench bench, Side side, boolean vectors, Change change, Table source)
            throws IOException
    {
        Deque<Table> changed = new ArrayDeque<>();
        Workbench.Job<Double> once = () -> {
            if (!changed.isEmpty()) {
                Directories.delete(changed.remove().path());
            }
            Table table = bench.copy(side.clustered());
            changed.add(table);
            String name = side.name().apply(table);
            if (vectors) {
                side.engine().query(side.enableVectors().formatted(name));
            }
            // Both engines have the log of a table that is in use at hand
            side.engine().query("SELECT * FROM %s WHERE partkey < 0".formatted(name));
            return Timed.once(side.engine(), change.sql().apply(name, side.name().apply(source))).seconds();
        };
        for (int run = 0; run < change.warmUps(); run++) {
            once.run();
        }
        double seconds = bench.median(once);
        return new Result(changed.getLast(), seconds);
    }
}
