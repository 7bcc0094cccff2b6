package io.trino.plugin.deltaforge.advice;

import io.trino.plugin.deltaforge.advice.KeySearch.Trial;
import io.trino.plugin.deltaforge.log.table.FieldNames;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.plugin.deltaforge.advice.Advice.percent;

/**
 * Says why each column is not among the advised keys.
 */
record ColumnVerdicts(TableSample sample, List<Probe> probes, KeySearch search, List<ColumnSample> keys)
{
    private static final int FEW_VALUES = 10;
    private static final double MANY_ROWS = 0.2;
    // The part of the possible skipping that a column must get from another
    private static final double IMPLIED = 0.8;

    Map<String, String> explain()
    {
        List<Trial> singleKeys = search.tryAll(keys.stream().map(List::of).toList());
        return sample.snapshot().definition().schema().leaves().stream()
                .filter(path -> keys.stream().noneMatch(key -> key.path().equals(path)))
                .collect(toImmutableMap(FieldNames::format, path -> verdict(path, singleKeys), (first, _) -> first));
    }

    private String verdict(FieldPath path, List<Trial> singleKeys)
    {
        if (!path.type().hasBounds()) {
            return "its type cannot be a key";
        }
        List<Condition> conditions = probes.stream().flatMap(Probe::conditions).filter(condition -> condition.column().path().equals(path)).toList();
        if (conditions.isEmpty()) {
            return sample.column(path.physicalNames()).isPresent() ? "hardly ever filtered of late" : "never filtered";
        }
        double kept = conditions.stream().mapToDouble(Condition::share).average().orElseThrow();
        int values = conditions.getFirst().column().distinctValues();
        if (kept >= MANY_ROWS) {
            return (values <= FEW_VALUES ? "too few values (%s): ".formatted(values) : "not selective: ") + "its filters and joins keep %s of the rows".formatted(percent(kept));
        }
        List<Probe> alone = conditions.stream().map(condition -> new Probe(List.of(List.of(condition)))).toList();
        return singleKeys.stream()
                .filter(trial -> 1 - trial.layout().readShare(alone) >= IMPLIED * (1 - kept))
                .findFirst()
                .map(trial -> "implied by the key " + FieldNames.format(trial.keys().getFirst().path()))
                .orElse("as one more key it would gain too little for what it costs the others");
    }
}
