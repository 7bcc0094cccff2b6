package io.trino.plugin.deltaforge.log;

import com.google.common.collect.ImmutableMap;

import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * What a table's history says about a commit. Use Spark's names, since its readers go by some of them.
 *
 * @param parameters a list or a map is JSON text
 */
public record Operation(String name, Map<String, String> parameters, Map<String, Long> metrics)
{
    public Operation
    {
        requireNonNull(name, "name is null");
        parameters = ImmutableMap.copyOf(parameters);
        metrics = ImmutableMap.copyOf(metrics);
    }
}
