package io.trino.plugin.deltaforge.storage;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;

public final class Requests
{
    public static final int AT_ONCE = 16;

    private Requests() {}

    /**
     * For work that mostly waits for storage. The results are in the order of the items.
     */
    public static <T, R> List<R> overlap(Collection<T> items, Function<T, R> request)
    {
        return items.stream().gather(Gatherers.mapConcurrent(AT_ONCE, request)).toList();
    }
}
