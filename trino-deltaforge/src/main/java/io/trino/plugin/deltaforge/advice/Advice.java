package io.trino.plugin.deltaforge.advice;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.spi.connector.SchemaTableName;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * @param keys the best that were found; none if the evidence is too thin, or if no keys would help
 * @param scans how many filtered scans the advice rests on, where older ones count less
 * @param action what the table's owner should do
 * @param leftOut the reason for each column that is not among the keys
 */
public record Advice(List<String> keys, long scans, Optional<Prediction> prediction, Action action, String reason, Map<String, String> leftOut)
{
    public enum Action
    {
        NONE,
        OPTIMIZE,
        OPTIMIZE_FULL,
        CHANGE_KEYS,
    }

    /**
     * Shares of the table's rows that a filtered scan decodes, on average.
     *
     * @param withoutChange the least that the table can have under the keys that it has
     * @param needsFullMode whether another engine clustered files that only a full optimize takes over
     */
    public record Prediction(double now, double withoutChange, double after, long rewriteBytes, boolean needsFullMode) {}

    public Advice
    {
        keys = ImmutableList.copyOf(keys);
        leftOut = ImmutableMap.copyOf(leftOut);
    }

    static Advice none(long scans, String reason)
    {
        return new Advice(ImmutableList.of(), scans, Optional.empty(), Action.NONE, reason, ImmutableMap.of());
    }

    static String percent(double share)
    {
        return BigDecimal.valueOf(100 * share).round(new MathContext(2)).stripTrailingZeros().toPlainString() + "%";
    }

    /**
     * The reason, and what is left to do after the statement.
     */
    public String explanation()
    {
        if (action != Action.CHANGE_KEYS) {
            return reason;
        }
        return reason + " After the statement, run optimize" + (prediction.orElseThrow().needsFullMode() ? " with mode => 'full', as another engine clustered some files." : ".");
    }

    public Optional<String> statement(String catalog, SchemaTableName table)
    {
        String alter = Stream.of(catalog, table.getSchemaName(), table.getTableName()).map(name -> quote(name, "\"")).collect(joining(".", "ALTER TABLE ", " "));
        return switch (action) {
            case NONE -> Optional.empty();
            case OPTIMIZE -> Optional.of(alter + "EXECUTE optimize");
            case OPTIMIZE_FULL -> Optional.of(alter + "EXECUTE optimize(mode => 'full')");
            case CHANGE_KEYS -> Optional.of(alter + keys.stream().map(key -> quote(key, "'")).collect(joining(", ", "SET PROPERTIES clustered_by = ARRAY[", "]")));
        };
    }

    private static String quote(String text, String mark)
    {
        return mark + text.replace(mark, mark + mark) + mark;
    }
}
