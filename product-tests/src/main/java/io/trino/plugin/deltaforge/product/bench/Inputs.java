package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Unclustered tables. Trino's own connector writes the generated ones, so their files favour neither us nor Spark.
 */
final class Inputs
{
    private static final List<String> LINEITEM_KEYS = List.of("shipdate", "partkey", "suppkey", "orderkey", "quantity", "discount", "shipmode", "tax");

    /**
     * A table, its keys, and the size in bytes that its clustered files aim at.
     */
    record Input(Table table, List<String> keys, long fileSize)
    {
        String keyCount()
        {
            return keys.size() == 1 ? "1 key" : keys.size() + " keys";
        }

        Input withKeys(int count)
        {
            return new Input(table, keys.subList(0, Math.min(count, keys.size())), fileSize);
        }
    }

    private Inputs() {}

    static Input lineitem(Workbench bench)
            throws IOException
    {
        return new Input(lineitem(bench, 2 * bench.options().scale), LINEITEM_KEYS, bench.scaled(32 << 20));
    }

    /**
     * Large enough to get the hot loops compiled.
     */
    static Input warmUp(Workbench bench)
            throws IOException
    {
        return new Input(lineitem(bench, 0.1 * bench.options().scale), LINEITEM_KEYS, bench.scaled(2 << 20));
    }

    static Table lineitem(Workbench bench, double scaleFactor)
            throws IOException
    {
        return generate(bench, "lineitem_" + plain(scaleFactor), "", "SELECT * FROM %s.lineitem".formatted(tpchSchema(scaleFactor)));
    }

    static Optional<Input> flights(Workbench bench)
            throws IOException
    {
        Optional<Path> source = Project.shared("data/flights");
        if (source.isEmpty()) {
            return Optional.empty();
        }
        Table table = bench.kept("flights", () -> new Table(source.orElseThrow()));
        return Optional.of(new Input(table, List.of("origin", "date", "destination", "distance", "delay"), 1 << 20));
    }

    static String tpchSchema(double scaleFactor)
    {
        return "tpch.\"sf%s\"".formatted(plain(scaleFactor));
    }

    /**
     * @param properties further table properties, each with a comma before it
     */
    static Table generate(Workbench bench, String name, String properties, String query)
            throws IOException
    {
        return bench.kept(name, () -> {
            Table table = bench.scratch();
            TrinoSession stock = bench.stock();
            stock.query("CREATE SCHEMA IF NOT EXISTS " + table.schema());
            stock.query("SET SESSION lake.target_max_file_size = '16MB'");
            stock.query("CREATE TABLE %s WITH (location = %s%s) AS %s".formatted(table, table.locationLiteral(), properties, query));
            return table;
        });
    }

    private static String plain(double number)
    {
        return BigDecimal.valueOf(Math.round(number * 1e6), 6).stripTrailingZeros().toPlainString();
    }
}
