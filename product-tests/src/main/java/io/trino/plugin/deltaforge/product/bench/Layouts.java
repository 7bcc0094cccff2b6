package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.bench.Inputs.Input;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.Engine;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static java.util.stream.Collectors.joining;

/**
 * Clusters copies of an input, and shares the results between sections. Spark's are also kept for later runs.
 */
final class Layouts
{
    enum Statement
    {
        EXECUTE,
        CALL;

        String sql(Table table)
        {
            return switch (this) {
                case EXECUTE -> "ALTER TABLE %s EXECUTE optimize".formatted(table);
                case CALL -> "CALL system.optimize('%s', '%s')".formatted(table.schema(), table.name());
            };
        }
    }

    enum SparkSettings
    {
        DEFAULT,
        TUNED,
    }

    private final Workbench bench;
    private final Map<Input, Table> ours = new HashMap<>();

    Layouts(Workbench bench)
    {
        this.bench = bench;
    }

    Table ours(Input input)
            throws IOException
    {
        if (!ours.containsKey(input)) {
            timeOurs(input, Statement.EXECUTE);
        }
        return ours.get(input);
    }

    double timeOurs(Input input, Statement statement)
            throws IOException
    {
        Table table = bench.copy(input.table());
        TrinoSession session = withFileSize(bench.ours(), input.fileSize());
        clusterBy(session, table, input.keys());
        double seconds = Timed.once(session, statement.sql(table)).seconds();
        Table replaced = ours.put(input, table);
        if (replaced != null) {
            Directories.delete(replaced.path());
        }
        return seconds;
    }

    Table sparks(Input input, SparkSettings settings)
            throws IOException
    {
        return bench.kept(name(input, settings), () -> {
            Table table = bench.copy(input.table());
            clusterInSpark(table, input, settings);
            return table;
        });
    }

    double timeSpark(Input input)
            throws IOException
    {
        Table table = bench.copy(input.table());
        double seconds = clusterInSpark(table, input, SparkSettings.DEFAULT);
        bench.kept(name(input, SparkSettings.DEFAULT), () -> table);
        return seconds;
    }

    Engine spark(long fileSize, SparkSettings settings)
            throws IOException
    {
        Engine spark = bench.spark();
        boolean tuned = settings == SparkSettings.TUNED;
        spark.query("SET spark.databricks.delta.optimize.maxFileSize = " + fileSize);
        spark.query("SET spark.databricks.io.skipping.mdc.sortWithinFiles = " + tuned);
        spark.query(tuned ? "SET parquet.block.size = " + (2 << 20) : "RESET parquet.block.size");
        return spark;
    }

    static TrinoSession withFileSize(TrinoSession session, long bytes)
    {
        session.query("SET SESSION lake.target_max_file_size = '%sB'".formatted(bytes));
        return session;
    }

    static void clusterBy(TrinoSession session, Table table, List<String> keys)
    {
        session.query("ALTER TABLE %s SET PROPERTIES clustered_by = ARRAY%s".formatted(table, keys.stream().collect(joining("', '", "['", "']"))));
    }

    private double clusterInSpark(Table table, Input input, SparkSettings settings)
            throws IOException
    {
        Engine spark = spark(input.fileSize(), settings);
        spark.query("ALTER TABLE %s CLUSTER BY (%s)".formatted(table.sparkName(), String.join(", ", input.keys())));
        return Timed.once(spark, "OPTIMIZE " + table.sparkName()).seconds();
    }

    private static String name(Input input, SparkSettings settings)
    {
        return "%s_%s_keys_%s".formatted(input.table().name(), input.keys().size(), settings == SparkSettings.TUNED ? "tuned" : "default");
    }
}
