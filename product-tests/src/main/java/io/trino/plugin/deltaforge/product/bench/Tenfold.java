package io.trino.plugin.deltaforge.product.bench;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.TrinoSession;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.FACTOR;
import static io.trino.plugin.deltaforge.product.bench.Report.Unit.SECONDS;
import static java.util.stream.Collectors.joining;

/**
 * Whether time and memory grow faster than the job, when one of its sizes grows tenfold.
 */
final class Tenfold
        implements Section
{
    private static final Pattern PAUSE = Pattern.compile("Pause .* (\\d+)M->(\\d+)M\\(");
    private static final String POINT_QUERY = "SELECT * FROM %s WHERE id = 0";

    private interface Scenario
    {
        void run(Meter meter, int size)
                throws IOException;
    }

    private record Cost(double seconds, long allocatedMegabytes, long keptMegabytes) {}

    @Override
    public void run(Workbench bench)
            throws IOException
    {
        Report.printHeading(
                "Ten times the usual size",
                "Each statement runs once at each size, after a run to warm up, under a 2 GB heap. \"Allocated\" counts garbage too. \"Kept\" is the growth of the live heap, with Trino's record of the query.");
        Report.print("Work", "Time", "Tenfold", "Factor", "Allocated", "Tenfold", "Factor", "Kept", "Tenfold");
        Report.print("---", "---:", "---:", "---:", "---:", "---:", "---:", "---:", "---:");

        Path gcLog = Workbench.DIRECTORY.resolve("tenfold/gc.log");
        String logOption = "-Xlog:gc:file=" + gcLog;
        List<ProcessHandle> others = ProcessHandle.current().children().toList();
        try (LocalTrino server = bench.server("tenfold").heap("2g").jvmOptions(List.of(logOption)).withoutBackgroundWork().start();
                TrinoSession session = server.connect()) {
            Meter meter = new Meter(bench, session, ProcessHandle.current().children().filter(child -> !others.contains(child)).collect(onlyElement()).pid(), gcLog);
            compare(meter, "%,d files", bench.scaled(20_000), Tenfold::files);
            compare(meter, "%,d commits since a checkpoint", bench.scaled(1000), Tenfold::commits);
            compare(meter, "%,d columns", bench.scaled(200), Tenfold::columns);
            compare(meter, "Strings of %,d bytes", bench.scaled(10_000), Tenfold::strings);
        }
    }

    private static void compare(Meter meter, String title, int size, Scenario scenario)
            throws IOException
    {
        meter.warmUp(scenario, size);
        Map<String, Cost> usual = meter.costs(scenario, size);
        meter.costs(scenario, 10 * size).forEach((work, large) -> {
            Cost small = usual.get(work);
            Report.print(
                    title.formatted(size) + ": " + work,
                    SECONDS.format(small.seconds()),
                    SECONDS.format(large.seconds()),
                    FACTOR.format(large.seconds() / small.seconds()),
                    "%,d MB".formatted(small.allocatedMegabytes()),
                    "%,d MB".formatted(large.allocatedMegabytes()),
                    FACTOR.format((double) large.allocatedMegabytes() / Math.max(1, small.allocatedMegabytes())),
                    "%,d MB".formatted(small.keptMegabytes()),
                    "%,d MB".formatted(large.keptMegabytes()));
        });
    }

    private static void files(Meter meter, int files)
            throws IOException
    {
        Table table = withLog(meter, 1, files);
        meter.measure("first query, from one commit", POINT_QUERY.formatted(table));
        meter.measure("checkpoint", "ALTER TABLE %s SET PROPERTIES checkpoint_interval = 2".formatted(table));
        Table copy = meter.bench.copy(table);
        meter.measure("first query, from the checkpoint", POINT_QUERY.formatted(copy));
        meter.measure("UPDATE of a row", "UPDATE %s SET name = 'b' WHERE id = 0".formatted(copy));
    }

    private static void commits(Meter meter, int commits)
            throws IOException
    {
        Table table = withLog(meter, commits, 1);
        meter.measure("first query", POINT_QUERY.formatted(table));
        meter.measure("checkpoint", "ALTER TABLE %s SET PROPERTIES checkpoint_interval = 1".formatted(table));
    }

    private static void columns(Meter meter, int count)
            throws IOException
    {
        Table table = meter.bench.scratch();
        String columns = IntStream.range(1, count).mapToObj("c%s bigint"::formatted).collect(joining(", "));
        meter.session.query("CREATE TABLE %s (id bigint, %s) WITH (clustered_by = ARRAY['id'], column_mapping_mode = 'NAME', statistics_column_count = -1)".formatted(table, columns));
        meter.measure("INSERT", "INSERT INTO %s (id) SELECT n FROM UNNEST(sequence(0, 999)) t(n)".formatted(table));
        meter.session.query("INSERT INTO %s (id) VALUES 1000".formatted(table));
        meter.measure("optimize", "ALTER TABLE %s EXECUTE optimize(mode => 'full')".formatted(table));
        meter.measure("ALTER and checkpoint", "ALTER TABLE %s SET PROPERTIES checkpoint_interval = 1".formatted(table));
        meter.measure("first query of one column", "SELECT c1 FROM %s WHERE id = 0".formatted(meter.bench.copy(table)));
    }

    /**
     * The strings are the key and differ only at their ends, so that each comparison reads them whole.
     */
    private static void strings(Meter meter, int length)
            throws IOException
    {
        Table table = meter.bench.scratch();
        String rows = "SELECT n id, lpad(to_hex(md5(to_big_endian_64(n))), %s, 'abcdefgh') name FROM UNNEST(sequence(0, 499)) t(n)".formatted(length);
        meter.measure("CREATE TABLE AS of 500 rows", "CREATE TABLE %s WITH (clustered_by = ARRAY['name']) AS %s".formatted(table, rows));
        meter.session.query("INSERT INTO %s %s".formatted(table, rows));
        meter.measure("optimize", "ALTER TABLE %s EXECUTE optimize(mode => 'full')".formatted(table));
        meter.measure("scan", "SELECT max(length(name)) FROM " + table);
    }

    /**
     * Only the file of the row with id 0 exists.
     */
    private static Table withLog(Meter meter, int commits, int filesPerCommit)
            throws IOException
    {
        Table table = meter.bench.scratch();
        meter.session.query("CREATE TABLE %s AS SELECT BIGINT '0' id, 'a' name".formatted(table));
        for (int version = 1; version <= commits; version++) {
            try (Writer lines = Files.newBufferedWriter(table.log().file(version, "json"))) {
                for (int file = 0; file < filesPerCommit; file++) {
                    lines.write(
                            """
                            {"add":{"path":"part-%1$s.parquet","partitionValues":{},"size":1000,"modificationTime":0,"dataChange":true,\
                            "stats":"{\\"numRecords\\":1,\\"minValues\\":{\\"id\\":%1$s},\\"maxValues\\":{\\"id\\":%1$s},\\"nullCount\\":{\\"id\\":0}}"}}
                            """.formatted(version * filesPerCommit + file));
                }
            }
        }
        return table;
    }

    /**
     * Reads the server's use of memory from its log of garbage collections, and forces one on each side of a statement.
     */
    private static final class Meter
    {
        private final Workbench bench;
        private final TrinoSession session;
        private final long pid;
        private final Path gcLog;
        private Map<String, Cost> costs;

        Meter(Workbench bench, TrinoSession session, long pid, Path gcLog)
        {
            this.bench = bench;
            this.session = session;
            this.pid = pid;
            this.gcLog = gcLog;
        }

        void warmUp(Scenario scenario, int size)
                throws IOException
        {
            costs = null;
            scenario.run(this, size);
        }

        Map<String, Cost> costs(Scenario scenario, int size)
                throws IOException
        {
            costs = new LinkedHashMap<>();
            scenario.run(this, size);
            return costs;
        }

        void measure(String work, String sql)
                throws IOException
        {
            if (costs == null) {
                session.query(sql);
                return;
            }
            int first = collect().size() - 1;
            double seconds = Timed.once(session, sql).seconds();
            List<Pause> all = collect();
            long allocated = IntStream.range(first + 1, all.size()).mapToLong(index -> all.get(index).before() - all.get(index - 1).after()).sum();
            costs.put(work, new Cost(seconds, allocated, Math.max(0, all.getLast().after() - all.get(first).after())));
        }

        private List<Pause> collect()
                throws IOException
        {
            Process jcmd = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), Long.toString(pid), "GC.run").redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
            verify(jcmd.onExit().join().exitValue() == 0, "jcmd cannot reach the server");
            return PAUSE.matcher(Files.readString(gcLog)).results().map(Pause::of).toList();
        }
    }

    /**
     * The megabytes in use around one garbage collection.
     */
    private record Pause(long before, long after)
    {
        static Pause of(MatchResult line)
        {
            return new Pause(Long.parseLong(line.group(1)), Long.parseLong(line.group(2)));
        }
    }
}
