package io.trino.plugin.deltaforge.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

public final class Batches
{
    private Batches() {}

    /**
     * Groups neighbours until they reach the given size.
     */
    public static <T> List<List<T>> of(List<T> items, ToLongFunction<T> sizeOf, long batchSize)
    {
        List<List<T>> batches = new ArrayList<>();
        long size = batchSize;
        for (T item : items) {
            if (size >= batchSize) {
                batches.add(new ArrayList<>());
                size = 0;
            }
            batches.getLast().add(item);
            size += sizeOf.applyAsLong(item);
        }
        return batches;
    }
}
