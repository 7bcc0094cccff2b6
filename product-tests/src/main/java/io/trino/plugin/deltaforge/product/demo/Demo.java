package io.trino.plugin.deltaforge.product.demo;

import com.google.common.collect.Streams;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.QueryInfo;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Clusters a table of sales, and shows what the same queries cost before and after.
 */
public final class Demo
{
    public static final String SALES =
            """
            SELECT suppkey AS rep_id,
                   shipdate AS sale_date,
                   'P-' || CAST(partkey % 500 AS varchar) AS product_code,
                   ARRAY['North', 'South', 'East', 'West'][suppkey % 4 + 1] AS territory,
                   CAST(extendedprice AS decimal(12, 2)) AS revenue
            FROM tpch.sf1.lineitem\
            """;
    private static final String OPTIMIZE = "ALTER TABLE sales_transactions EXECUTE optimize";
    private static final String QUERY = "SELECT count(*), sum(revenue) FROM sales_transactions WHERE ";
    private static final List<String> FILTERS = List.of(
            "rep_id = 4242",
            "sale_date = DATE '1995-06-15'",
            "rep_id = 4242 AND year(sale_date) = 1995");

    private static final String KEYS = "ARRAY['rep_id', 'sale_date']";
    private static final String PICTURE = "SELECT svg FROM TABLE(lake.system.layout_svg('demo', 'sales_transactions', %s))".formatted(KEYS);

    record Cost(Rows answer, long files, long rows, Duration time) {}

    record Comparison(String filter, Cost before, Cost after) {}

    private Demo() {}

    static void main()
            throws IOException
    {
        Path directory = Directories.recreate(Project.TARGET.resolve("demo"));
        Path warehouse = directory.resolve("warehouse");
        IO.println("Starting Trino on 127.0.0.1...");
        try (LocalTrino trino = LocalTrino.builder(directory.resolve("server"), warehouse).start();
                TrinoSession session = trino.connect()) {
            show(session, "CREATE SCHEMA lake.demo");
            show(session, "USE lake.demo");
            IO.println("\n-- The table is small, so its files are too");
            show(session, "SET SESSION lake.target_max_file_size = '1MB'");
            show(session, "CREATE TABLE sales_transactions AS\n" + SALES);
            List<Cost> before = FILTERS.stream().map(filter -> measure(session, filter)).toList();
            String pictureBefore = session.query(PICTURE).onlyValue();

            IO.println();
            show(session, "ALTER TABLE sales_transactions SET PROPERTIES clustered_by = " + KEYS);
            IO.println(OPTIMIZE + ";");
            for (List<String> metric : session.metrics(OPTIMIZE).values()) {
                IO.println("  %-32s %,12d".formatted(metric.get(0), Long.parseLong(metric.get(1))));
            }

            List<Comparison> queries = Streams.zip(FILTERS.stream(), before.stream(), (filter, cost) -> new Comparison(filter, cost, measure(session, filter))).toList();
            queries.forEach(Demo::print);
            Path page = Files.writeString(directory.resolve("layout.html"), DemoPage.html(pictureBefore, session.query(PICTURE).onlyValue(), queries));
            IO.println("\nThe layout before and after is drawn in " + page.toUri());
        }
        IO.println("\nTo try your own queries on lake.demo.sales_transactions, run these in two terminals:");
        IO.println("  ./deltaforge server %s%n  ./deltaforge sql --schema demo".formatted(Project.ROOT.relativize(warehouse)));
    }

    private static void show(TrinoSession session, String sql)
    {
        IO.println(sql + ";");
        session.query(sql);
    }

    private static Cost measure(TrinoSession session, String filter)
    {
        // The first runs pay for compilation, which would flatter the second measurement
        for (int run = 0; run < 3; run++) {
            session.query(QUERY + filter);
        }
        long start = System.nanoTime();
        Rows answer = session.query(QUERY + filter);
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        QueryInfo info = session.lastQuery();
        return new Cost(answer, info.filesSelected(), info.rowsDecoded(), time);
    }

    private static void print(Comparison query)
    {
        query.after().answer().assertSameAs(query.before().answer(), query.filter());
        IO.println("%n%s%s;".formatted(QUERY, query.filter()));
        IO.println("  %-8s %12s %12s %10s   %s".formatted("", "files read", "rows read", "time", "answer"));
        print("before", query.before());
        print("after", query.after());
    }

    private static void print(String label, Cost cost)
    {
        IO.println("  %-8s %,12d %,12d %,7d ms   %s".formatted(label, cost.files(), cost.rows(), cost.time().toMillis(), String.join(", ", cost.answer().values().getFirst())));
    }
}
