package io.trino.plugin.deltaforge.parquet;

import java.util.Arrays;
import java.util.stream.IntStream;

import static java.lang.Math.max;

/**
 * The buffers in which one thread encodes one column after another.
 */
final class Workspace
{
    private final ByteSink page = new ByteSink();
    private final ByteSink compressed = new ByteSink();
    private final ByteSink chunk = new ByteSink();
    private final ByteSink dictionary = new ByteSink();
    private final IntegerEncodings encodings = new IntegerEncodings();

    private int[] sequence = new int[0];
    private int[] table = new int[0];
    private long[] values = new long[0];
    private long[] ids = new long[0];
    private long[] pageValues = new long[0];
    private long[] entries = new long[0];

    ByteSink emptyPage()
    {
        return emptied(page);
    }

    ByteSink emptyCompressed()
    {
        return emptied(compressed);
    }

    ByteSink emptyChunk()
    {
        return emptied(chunk);
    }

    ByteSink emptyDictionary()
    {
        return emptied(dictionary);
    }

    IntegerEncodings encodings()
    {
        return encodings;
    }

    int[] sequence(int length)
    {
        if (sequence.length < length) {
            sequence = IntStream.range(0, withSlack(length)).toArray();
        }
        return sequence;
    }

    int[] zeroedTable(int length)
    {
        if (table.length < length) {
            table = new int[length];
        }
        Arrays.fill(table, 0, length, 0);
        return table;
    }

    long[] values(int length)
    {
        values = atLeast(values, length);
        return values;
    }

    long[] ids(int length)
    {
        ids = atLeast(ids, length);
        return ids;
    }

    long[] pageValues(int length)
    {
        pageValues = atLeast(pageValues, length);
        return pageValues;
    }

    long[] dictionaryEntries(int length)
    {
        entries = atLeast(entries, length);
        return entries;
    }

    private static long[] atLeast(long[] array, int length)
    {
        return array.length >= length ? array : new long[withSlack(length)];
    }

    // Row groups differ a little in size
    private static int withSlack(int length)
    {
        return max(length, length + length / 8);
    }

    private static ByteSink emptied(ByteSink sink)
    {
        sink.setSize(0);
        return sink;
    }
}
