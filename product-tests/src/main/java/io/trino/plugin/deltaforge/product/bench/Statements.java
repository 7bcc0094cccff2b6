package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Report.Target;
import io.trino.plugin.deltaforge.product.bench.Workbench.Job;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;
import io.trino.plugin.deltaforge.product.local.TrinoSession.MetadataCall;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

import static io.trino.plugin.deltaforge.product.bench.Report.Target.atLeast;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;

/**
 * Shows a statement whose time is out of proportion to its work.
 */
final class Statements
        implements Section
{
    private static final int TABLES = 1000;
    // %1$s is the schema, %2$s the table, %3$s counts the runs, and %4$s is an earlier version
    private static final List<String> STATEMENTS = List.of(
            "DESCRIBE %1$s.%2$s",
            "SHOW CREATE TABLE %1$s.%2$s",
            "SHOW STATS FOR %1$s.%2$s",
            "SELECT * FROM %1$s.%2$s FOR VERSION AS OF %4$s WHERE c0 = 5 AND c1 = 5",
            "SELECT * FROM %1$s.\"%2$s$detail\"",
            "SELECT * FROM %1$s.\"%2$s$history\"",
            "SELECT * FROM %1$s.\"%2$s$properties\"",
            "SELECT * FROM %1$s.\"%2$s$partitions\"",
            "SELECT * FROM %1$s.\"%2$s$clustering\"",
            "SELECT sum(size), avg(health) FROM %1$s.\"%2$s$files\"",
            "SELECT * FROM TABLE(system.clustering_information('%1$s', '%2$s', ARRAY['c2']))",
            "SELECT count(*) FROM TABLE(system.optimize_plan('%1$s', '%2$s'))",
            "SELECT count(*) FROM TABLE(system.vacuum_plan('%1$s', '%2$s'))",
            "CALL system.vacuum('%1$s', '%2$s')",
            "INSERT INTO %1$s.%2$s (c0, c1) VALUES (-%3$s, -1)",
            "UPDATE %1$s.%2$s SET c2 = 0 WHERE c0 = %3$s AND c1 = %3$s",
            "DELETE FROM %1$s.%2$s WHERE c0 = %3$s AND c1 = %3$s",
            "ALTER TABLE %1$s.%2$s ADD COLUMN added%3$s integer",
            "COMMENT ON TABLE %1$s.%2$s IS '%3$s'",
            "ALTER TABLE %1$s.%2$s SET PROPERTIES clustered_by = ARRAY['c%3$s']",
            // Writes a checkpoint
            "ALTER TABLE %1$s.%2$s SET PROPERTIES checkpoint_interval = 1, statistics_column_count = 3%3$s");

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        int files = bench.scaled(250_000);
        Report report = bench.report("Other statements", "On a table of %,d files. The last statement writes a checkpoint.".formatted(files), "deltaforge on one file");
        TrinoSession session = Layouts.withFileSize(bench.ours(), GridTable.FILE_SIZE);
        Table small = copy(bench, 1);
        Table large = copy(bench, files);
        for (String statement : STATEMENTS) {
            double smallSeconds = time(bench, session, statement, small);
            report.compare("`%s`".formatted(statement.formatted("s", "t", 1, 1)), SECONDS, time(bench, session, statement, large), Optional.of(smallSeconds), Target.NONE);
        }
        measureJdbc(bench, small);
    }

    private static Table copy(Workbench bench, int files)
            throws IOException
    {
        Table table = bench.copy(GridTable.of(bench, files));
        bench.ours().query("ALTER TABLE %s SET PROPERTIES checkpoint_interval = 1000".formatted(table));
        return table;
    }

    private static double time(Workbench bench, TrinoSession session, String statement, Table table)
            throws IOException
    {
        AtomicInteger runs = new AtomicInteger();
        long version = table.log().version();
        Job<Double> once = () -> Timed.once(session, statement.formatted(table.schema(), table.name(), runs.incrementAndGet() % 10, version - 1)).seconds();
        once.run();
        return bench.median(once);
    }

    private static void measureJdbc(Workbench bench, Table template)
            throws IOException
    {
        int count = bench.scaled(TABLES);
        Report report = bench.report("JDBC metadata", "A schema of %,d tables with 10 columns each.".formatted(count), "Trino's own connector");
        Table source = GridTable.of(bench, 1);
        Path schema = template.path().getParent().resolveSibling("listed");
        Directories.recreate(schema);
        Table[] tables = new Table[count];
        for (int table = 0; table < count; table++) {
            tables[table] = new Table(Directories.copy(source.path(), schema.resolve("t" + table)));
        }
        Optional<TrinoSession> stock = bench.peer(() -> bench.stock(tables));
        measureCall(bench, report, stock, "getTables", metadata -> metadata.getTables("lake", "listed", null, null), Target.NONE);
        measureCall(bench, report, stock, "getColumns of one table", metadata -> metadata.getColumns("lake", "listed", "t0", null), Target.NONE);
        measureCall(bench, report, stock, "getColumns of all", metadata -> metadata.getColumns("lake", "listed", null, null), atLeast(2));
    }

    private static void measureCall(Workbench bench, Report report, Optional<TrinoSession> stock, String work, MetadataCall call, Target target)
            throws IOException
    {
        Timed ours = timeCall(bench, bench.ours(), call);
        report.compare(work, SECONDS, ours.seconds(), ours.against(bench.peer(() -> timeCall(bench, stock.orElseThrow(), call))), target);
    }

    private static Timed timeCall(Workbench bench, TrinoSession session, MetadataCall call)
            throws IOException
    {
        Rows names = new Rows(List.of("name"), session.metadata(call).column("TABLE_NAME").stream().map(List::of).toList());
        return new Timed(names, bench.median(() -> Timed.of(() -> session.metadata(call)).seconds()));
    }
}
