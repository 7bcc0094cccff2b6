package io.trino.plugin.deltaforge.product.bench;

import picocli.CommandLine.Option;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Options
{
    @Option(names = "--repetitions", paramLabel = "N", description = "Timed runs of each job; the median counts (default: ${DEFAULT-VALUE})")
    int repetitions = 3;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiplies the size of every generated input; the targets are for 1 (default: ${DEFAULT-VALUE})")
    double scale = 1;

    @Option(names = "--alone", description = "Measure only our side")
    boolean alone;

    @Option(names = "--keys", split = ",", paramLabel = "N", description = "Numbers of keys for optimize, from 1 to 8 (default: 1,2,4,8)")
    List<Integer> keyCounts = new ArrayList<>();

    @Option(names = "--heap", paramLabel = "SIZE", description = "Heap of each engine (default: ${DEFAULT-VALUE})")
    String heap = "5g";

    @Option(names = "-J", paramLabel = "OPTION", description = "Option for our server's JVM, such as -J=-XX:StartFlightRecording:filename=run.jfr")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--catalog", paramLabel = "KEY=VALUE", description = "Catalog property for our connector")
    Map<String, String> catalogProperties = new HashMap<>();

    @Option(names = "--server", paramLabel = "KEY=VALUE", description = "Property for our server")
    Map<String, String> serverProperties = new HashMap<>();

    @Option(names = "--workers", paramLabel = "N", description = "Worker processes for our server (default: none)")
    int workers;

    List<Integer> keyCountsOr(Integer... defaults)
    {
        return keyCounts.isEmpty() ? List.of(defaults) : keyCounts;
    }
}
