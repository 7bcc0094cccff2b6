package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.SparkSettings;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.Engine;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Target.atMost;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

final class SmallAppend
        implements Section
{
    private record Run(Table table, double seconds, double rewrittenPerAppended) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report(
                "Optimize after a 1% append",
                "Each side starts from lineitem as it clustered it by two keys. Spark appends for both, so the new files are unclustered. Spark is timed once.",
                "Spark OPTIMIZE");
        Input input = Inputs.lineitem(bench).withKeys(2);
        Layouts layouts = bench.layouts();
        Engine session = Layouts.withFileSize(bench.ours(), input.fileSize());

        Table appended = append(bench, layouts.ours(input), input);
        Run ours = optimize(bench.copy(appended), session, Statement.EXECUTE::sql);
        double seconds = bench.median(() -> optimize(bench.copy(appended), session, Statement.EXECUTE::sql).seconds());
        Optional<Run> peer = bench.peer(() -> {
            layouts.timeSpark(Inputs.warmUp(bench).withKeys(2));
            Table table = append(bench, layouts.sparks(input, SparkSettings.DEFAULT), input);
            return optimize(table, layouts.spark(input.fileSize(), SparkSettings.DEFAULT), same -> "OPTIMIZE " + same.sparkName());
        });
        bench.assertSameRows(ours.table(), peer.map(Run::table).orElse(appended));

        report.bound("Bytes rewritten per byte appended", FACTOR, ours.rewrittenPerAppended(), peer.map(Run::rewrittenPerAppended), atMost(2));
        report.compare("Time", SECONDS, seconds, peer.map(Run::seconds), atLeast(20));
    }

    private static Table append(Workbench bench, Table clustered, Input input)
            throws IOException
    {
        Table table = bench.copy(clustered);
        bench.spark().query("INSERT INTO %s SELECT * FROM %s WHERE pmod(hash(orderkey), 100) = 0".formatted(table.sparkName(), input.table().sparkName()));
        return table;
    }

    private static Run optimize(Table table, Engine engine, Function<Table, String> statement)
    {
        long version = table.log().version();
        double appended = table.log().appendedBytes(version);
        double seconds = Timed.once(engine, statement.apply(table)).seconds();
        return new Run(table, seconds, table.log().rewrittenBytes(version) / appended);
    }
}
