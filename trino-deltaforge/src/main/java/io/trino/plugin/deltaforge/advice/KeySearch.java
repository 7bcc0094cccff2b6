package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.write.OrderedTasks;
import io.trino.plugin.deltaforge.write.WriteOptions.Granularity;
import io.trino.plugin.deltaforge.write.WriterPool;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

/**
 * Finds the keys under which some probes read least. It grows the best few sets by one column at a time.
 */
final class KeySearch
{
    // Spark can set no more, and each further key weakens all
    private static final int MAX_KEYS = 4;
    private static final int MAX_CANDIDATES = 8;
    private static final int SETS_GROWN = 3;
    // A smaller gain is within the error of the prediction
    static final double CLEARLY_LESS = 0.95;

    private final TableSample sample;
    private final List<Probe> probes;
    private final Granularity granularity;
    private final WriterPool pool;

    record Trial(List<ColumnSample> keys, TrialLayout layout, double readShare) {}

    KeySearch(TableSample sample, List<Probe> probes, Granularity granularity, WriterPool pool)
    {
        this.sample = requireNonNull(sample, "sample is null");
        this.probes = ImmutableList.copyOf(probes);
        this.granularity = requireNonNull(granularity, "granularity is null");
        this.pool = requireNonNull(pool, "pool is null");
    }

    /**
     * Empty if no filter leaves any row out.
     */
    Optional<Trial> best()
    {
        Map<ColumnSample, Double> promise = probes.stream().flatMap(Probe::conditions).collect(groupingBy(Condition::column, Collectors.summingDouble(condition -> 1 - condition.share())));
        List<ColumnSample> candidates = sample.columns().stream()
                .filter(column -> promise.getOrDefault(column, 0.0) > 0)
                .sorted(comparingDouble(column -> -promise.get(column)))
                .limit(MAX_CANDIDATES)
                .toList();

        Optional<Trial> best = Optional.empty();
        List<List<ColumnSample>> grown = ImmutableList.of(ImmutableList.of());
        for (int size = 1; size <= Math.min(MAX_KEYS, candidates.size()); size++) {
            List<Trial> trials = tryAll(grown.stream()
                    .flatMap(keys -> candidates.stream().filter(added -> !keys.contains(added)).map(added -> candidates.stream().filter(key -> key == added || keys.contains(key)).toList()))
                    .distinct()
                    .toList());
            if (best.isEmpty() || trials.getFirst().readShare() < CLEARLY_LESS * best.get().readShare()) {
                best = Optional.of(trials.getFirst());
            }
            grown = trials.stream().limit(SETS_GROWN).map(Trial::keys).toList();
        }
        return best;
    }

    /**
     * The best comes first.
     */
    List<Trial> tryAll(List<List<ColumnSample>> keySets)
    {
        List<Trial> trials = new ArrayList<>();
        try (OrderedTasks<Trial> tasks = pool.tasks(trials::add)) {
            keySets.forEach(keys -> tasks.submit(() -> {
                TrialLayout layout = new TrialLayout(sample, keys, granularity);
                return new Trial(keys, layout, layout.readShare(probes));
            }));
            tasks.drain();
        }
        return ImmutableList.sortedCopyOf(comparingDouble(Trial::readShare), trials);
    }
}
