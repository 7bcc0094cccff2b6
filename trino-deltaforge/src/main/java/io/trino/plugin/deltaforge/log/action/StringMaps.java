package io.trino.plugin.deltaforge.log.action;

import com.google.common.collect.ImmutableMap;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

final class StringMaps
{
    private StringMaps() {}

    /**
     * The log's maps can be missing, and can hold nulls.
     */
    static Map<String, String> copyOf(Map<String, String> map)
    {
        if (map == null) {
            return ImmutableMap.of();
        }
        if (map instanceof ImmutableMap || map.values().stream().allMatch(Objects::nonNull)) {
            return ImmutableMap.copyOf(map);
        }
        return Collections.unmodifiableMap(new LinkedHashMap<>(map));
    }
}
