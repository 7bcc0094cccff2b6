package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.bench.Layouts.Statement;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;

final class Shapes
        implements Section
{
    private static final int FILE_SIZE = 16 << 20;

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report report = bench.report("Clustering tables of other shapes", "EXECUTE optimize by two keys into 16 MB files. 3 million rows at scale 1, unless the row says otherwise.", "Spark OPTIMIZE");
        String lineitem = Inputs.lineitem(bench, 0.5 * bench.options().scale).toString();
        String generated = Inputs.tpchSchema(0.5 * bench.options().scale) + ".lineitem";
        String rest = "orderkey, suppkey, quantity, extendedprice, comment FROM " + generated;
        FullOptimize.warmUp(bench, 2);

        measure(bench, report, "Skewed strings with a long common prefix", generate(
                bench,
                "strings",
                "SELECT 'https://shop.example.com/catalog/products/by-id/' || CAST(100000 / (1 + partkey % 1000) * (1 + partkey % 7) AS varchar) a,"
                        + " 'urn:example:customers:europe:west:' || CAST(orderkey * orderkey % 1000003 / (1 + suppkey % 50) AS varchar) b, " + rest));
        measure(bench, report, "Timestamp and decimal keys", generate(
                bench,
                "timestamps",
                "SELECT date_add('second', orderkey * 7919 % 86400, CAST(shipdate AS timestamp(6))) a, CAST(extendedprice * (1 + tax) AS decimal(24, 4)) b, " + rest));
        measure(bench, report, "Keys that are 90% null", generate(bench, "nulls", "SELECT if(orderkey % 10 = 1, shipdate) a, if(partkey % 10 = 1, partkey) b, " + rest));
        measure(bench, report, "A key with three values", generate(bench, "flags", "SELECT returnflag a, partkey b, " + rest));
        measure(bench, report, "Nested columns", generate(
                bench,
                "nested",
                "SELECT shipdate a, partkey b, CAST(ROW(shipmode, ROW(tax, discount)) AS ROW(mode varchar, rates ROW(tax double, discount double))) shipping,"
                        + " split(comment, ' ') words, MAP(ARRAY['order', 'supplier'], ARRAY[orderkey, suppkey]) ids FROM " + generated));
        measure(bench, report, "300 columns, 300,000 rows", generate(
                bench,
                "wide",
                "SELECT shipdate a, partkey b, %s FROM %s.lineitem".formatted(
                        IntStream.range(2, 300).mapToObj(Shapes::wideColumn).collect(joining(", ")),
                        Inputs.tpchSchema(0.05 * bench.options().scale))));
        measure(bench, report, "About 10,000 tiny files", tinyFiles(bench, "SELECT shipdate a, partkey b, orderkey, suppkey, quantity, extendedprice, comment FROM " + lineitem));
        measure(bench, report, "1,000 rows in two files", thousandRows(bench, "SELECT shipdate a, partkey b, orderkey, comment FROM " + lineitem));
    }

    private static void measure(Workbench bench, Report report, String shape, Table table)
            throws IOException
    {
        FullOptimize.measure(bench, report, new Input(table, List.of("a", "b"), bench.scaled(FILE_SIZE)), List.of(Statement.EXECUTE), _ -> shape);
    }

    private static String wideColumn(int column)
    {
        return switch (column % 3) {
            case 0 -> "(orderkey * %1$s + partkey) %% (%1$s * 100) c%1$s".formatted(column);
            case 1 -> "quantity * %1$s + discount c%1$s".formatted(column);
            default -> "shipmode || CAST(suppkey %% %1$s AS varchar) c%1$s".formatted(column);
        };
    }

    private static Table generate(Workbench bench, String name, String query)
            throws IOException
    {
        return Inputs.generate(bench, name + "_" + bench.options().scale, "", query);
    }

    // Trino's own connector can neither write files this small nor append on a local disk
    private static Table tinyFiles(Workbench bench, String query)
            throws IOException
    {
        return bench.kept("tiny_files_" + bench.options().scale, () -> {
            Table table = bench.scratch();
            TrinoSession session = Layouts.withFileSize(bench.ours(), 10 << 10);
            session.query("SET SESSION lake.parquet_writer_row_group_size = '24kB'");
            session.query("CREATE TABLE %s AS %s".formatted(table, query));
            return table;
        });
    }

    private static Table thousandRows(Workbench bench, String query)
            throws IOException
    {
        return bench.kept("thousand_rows", () -> {
            Table table = bench.scratch();
            bench.ours().query("CREATE TABLE %s AS %s LIMIT 500".formatted(table, query));
            bench.ours().query("INSERT INTO %s %s OFFSET 500 LIMIT 500".formatted(table, query));
            return table;
        });
    }
}
