package io.trino.plugin.deltaforge.product.bench;

import com.sun.management.OperatingSystemMXBean;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;

@Command(name = "deltaforge bench", description = "Prints Markdown tables. Generated inputs are kept in product-tests/target/bench.")
public final class Bench
        implements Callable<Integer>
{
    private enum Name
    {
        // First, so that idle peers do not hold the memory in which the kernel would cache the spill
        GROWTH,
        OPTIMIZE,
        SHAPES,
        INSERTS,
        FILTERS,
        SCANS,
        READERS,
        TPCH,
        INCREMENT,
        APPENDS,
        BACKGROUND,
        ADVICE,
        CHANGES,
        PLANNING,
        IDLE,
        STATEMENTS,
        REMOTE,
        TENFOLD,
        WORKERS,
        MILLION,
    }

    @Parameters(paramLabel = "SECTION", description = "Any of ${COMPLETION-CANDIDATES}, in any letter case (default: all)")
    private List<Name> sections = List.of(Name.values());

    @Mixin
    private final Options options = new Options();

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this help")
    boolean help;

    static void main(String[] arguments)
    {
        System.exit(new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
    }

    @Override
    public Integer call()
            throws IOException
    {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        IO.println("%s %s, %s cores, %.0f GB of memory, local disk, Java %s. Heap %s, ZSTD, scale %s. Times are medians of %s warm runs, or of fewer once they add up to %s s.".formatted(
                system.getName(),
                system.getArch(),
                system.getAvailableProcessors(),
                system.getTotalMemorySize() / Math.pow(2, 30),
                Runtime.version(),
                options.heap,
                options.scale,
                options.repetitions,
                Workbench.ENOUGH_SECONDS));

        int failures = 0;
        try (Workbench bench = new Workbench(options)) {
            for (Name name : sections) {
                try {
                    section(name).run(bench);
                    System.err.printf("%tT: %s is done, and the chart so far is in %s%n", LocalTime.now(ZoneId.systemDefault()), name, bench.drawChart());
                }
                catch (IOException | RuntimeException | AssertionError e) {
                    // The other sections are still worth their time
                    IO.println("%nSection %s failed: %s".formatted(name, e));
                    e.printStackTrace(System.err);
                    failures++;
                }
            }
        }
        return failures;
    }

    private static Section section(Name name)
    {
        return switch (name) {
            case OPTIMIZE -> new FullOptimize();
            case SHAPES -> new Shapes();
            case INSERTS -> new Inserts();
            case FILTERS -> new PointFilters();
            case SCANS -> new ClusteredQueries();
            case READERS -> new OtherReaders();
            case TPCH -> new TpchQueries();
            case INCREMENT -> new SmallAppend();
            case APPENDS -> new ManyAppends();
            case BACKGROUND -> new BackgroundWork();
            case ADVICE -> new KeyAdvice();
            case CHANGES -> new RowChanges();
            case PLANNING -> new LargeLog();
            case IDLE -> new NothingToDo();
            case STATEMENTS -> new Statements();
            case REMOTE -> new SlowStore();
            case GROWTH -> new Growth();
            case TENFOLD -> new Tenfold();
            case WORKERS -> new WorkerShares();
            case MILLION -> new MillionFiles();
        };
    }
}
