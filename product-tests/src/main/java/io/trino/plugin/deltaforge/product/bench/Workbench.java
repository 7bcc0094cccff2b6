package io.trino.plugin.deltaforge.product.bench;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import com.google.common.math.Quantiles;
import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.Engine;
import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import io.trino.plugin.deltaforge.product.local.Rows;
import io.trino.plugin.deltaforge.product.local.TrinoRelease;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.stream.Collectors.joining;

/**
 * The three engines, each started when first needed, and the warehouse that they share.
 */
final class Workbench
        implements AutoCloseable
{
    static final Path DIRECTORY = Project.TARGET.resolve("bench");
    static final Path WAREHOUSE = DIRECTORY.resolve("warehouse");
    private static final Path SCRATCH = WAREHOUSE.resolve("scratch");
    // Long jobs vary little, and repeating them would make a run take hours
    static final int ENOUGH_SECONDS = 10;

    interface Job<T>
    {
        T run()
                throws IOException;
    }

    private final Options options;
    private final Closer closer = Closer.create();
    private final Set<Table> registered = new HashSet<>();
    private final Map<String, Rows> fingerprints = new HashMap<>();
    private final Layouts layouts = new Layouts(this);
    private final Chart chart = new Chart();
    private LocalTrino server;
    private LocalTrino stockServer;
    private LocalSpark spark;
    private int scratchTables;

    Workbench(Options options)
            throws IOException
    {
        this.options = options;
        Directories.recreate(SCRATCH);
        closer.register(() -> Directories.delete(SCRATCH));
    }

    Options options()
    {
        return options;
    }

    Layouts layouts()
    {
        return layouts;
    }

    Report report(String title, String method, String peer)
    {
        return new Report(title, method, peer, chart);
    }

    Path drawChart()
            throws IOException
    {
        return Files.writeString(DIRECTORY.resolve("ratios.svg"), chart.toSvg());
    }

    int scaled(int count)
    {
        return (int) Math.ceil(count * options.scale);
    }

    /**
     * A new session on our server.
     */
    TrinoSession ours()
            throws IOException
    {
        if (server == null) {
            server = startServer("deltaforge", options.heap, options.workers);
            closer.register(server::close);
        }
        return connect(server);
    }

    LocalTrino startServer(String name, String heap, int workers)
            throws IOException
    {
        return server(name).heap(heap).workers(workers).withoutBackgroundWork().start();
    }

    LocalTrino.Builder server(String name)
    {
        return LocalTrino.builder(DIRECTORY.resolve(name), WAREHOUSE)
                .heap(options.heap)
                .jvmOptions(options.jvmOptions)
                .serverProperties(options.serverProperties)
                .catalogProperties(options.catalogProperties);
    }

    /**
     * A new session on Trino's own connector, in which these tables are known.
     */
    TrinoSession stock(Table... tables)
            throws IOException
    {
        if (stockServer == null) {
            stockServer = LocalTrino.builder(DIRECTORY.resolve("stock"), WAREHOUSE).release(TrinoRelease.STOCK).heap(options.heap).start();
            closer.register(stockServer::close);
        }
        TrinoSession session = connect(stockServer);
        for (Table table : tables) {
            if (registered.add(table)) {
                session.query("CREATE SCHEMA IF NOT EXISTS " + table.schema());
                session.query("CALL system.register_table('%s', '%s', %s)".formatted(table.schema(), table.name(), table.locationLiteral()));
            }
        }
        return session;
    }

    Engine spark()
            throws IOException
    {
        if (spark == null) {
            spark = new LocalSpark(DIRECTORY.resolve("spark"), List.of(
                    "-Xmx" + options.heap,
                    "-Dspark.sql.parquet.compression.codec=zstd",
                    // The default of 50 is for a cluster, and would only slow Spark down here
                    "-Dspark.databricks.delta.snapshotPartitions=" + Runtime.getRuntime().availableProcessors(),
                    "-Dspark.databricks.delta.clusteredTable.numClusteringColumnsLimit=9"));
            closer.register(spark::close);
        }
        return spark;
    }

    /**
     * Runs a peer's side of a comparison, unless we are measured alone.
     */
    <T> Optional<T> peer(Job<T> job)
            throws IOException
    {
        return options.alone ? Optional.empty() : Optional.of(job.run());
    }

    /**
     * A place for a table that lasts until the end of this run.
     */
    Table scratch()
    {
        scratchTables++;
        return new Table(SCRATCH.resolve("t" + scratchTables));
    }

    Table copy(Table source)
            throws IOException
    {
        return copy(source, scratch().name());
    }

    Table copy(Table source, String name)
            throws IOException
    {
        return new Table(Directories.copy(source.path(), SCRATCH.resolve(name), file -> file.startsWith(WAREHOUSE) && !file.toString().contains("_delta_log")));
    }

    /**
     * A table that later runs reuse. The job makes it in a scratch place, so an interrupted run leaves no half of it.
     */
    Table kept(String name, Job<Table> job)
            throws IOException
    {
        Table table = new Table(WAREHOUSE.resolve("inputs").resolve(name.replace('.', '_')));
        if (!Files.exists(table.path())) {
            Table complete = copy(job.run());
            Files.createDirectories(table.path().getParent());
            Files.move(complete.path(), table.path());
        }
        return table;
    }

    /**
     * Fails unless the two tables hold the same rows.
     */
    void assertSameRows(Table actual, Table expected)
            throws IOException
    {
        fingerprint(actual).assertSameAs(fingerprint(expected), "%s against %s".formatted(actual, expected));
    }

    double median(Job<Double> measurement)
            throws IOException
    {
        List<Double> values = new ArrayList<>();
        double total = 0;
        while (values.size() < options.repetitions && total < ENOUGH_SECONDS) {
            values.add(measurement.run());
            total += values.getLast();
        }
        return Quantiles.median().compute(values);
    }

    /**
     * Runs a query once to warm up, and then times it.
     */
    Timed time(Engine engine, String sql)
            throws IOException
    {
        Rows rows = engine.query(sql);
        return new Timed(rows, median(() -> Timed.once(engine, sql).seconds()));
    }

    @Override
    public void close()
            throws IOException
    {
        closer.close();
    }

    static String columns(TrinoSession session, Table table)
    {
        return session.query("DESCRIBE " + table).column("Column").stream().map("\"%s\""::formatted).collect(joining(", "));
    }

    private Rows fingerprint(Table table)
            throws IOException
    {
        TrinoSession session = ours();
        return fingerprints.computeIfAbsent(table + "@" + table.log().version(), _ -> {
            // Several times as fast as the checksum of a ROW
            List<String> hashes = session.query("DESCRIBE " + table).column("Column").stream().map("coalesce(\"$operator$xx_hash_64\"(\"%s\"), 1)"::formatted).toList();
            String rowChecksums = Lists.partition(hashes, 20).stream()
                    .map(part -> "checksum(%s)".formatted(part.stream().reduce("bitwise_xor(%s, %s)"::formatted).orElseThrow()))
                    .collect(joining(", "));
            return session.query("SELECT count(*), %s FROM %s".formatted(rowChecksums, table));
        });
    }

    private TrinoSession connect(LocalTrino trino)
    {
        TrinoSession session = trino.connect();
        closer.register(session::close);
        return session;
    }
}
