package io.trino.plugin.deltaforge.parquet;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

import static java.lang.Math.min;
import static java.nio.ByteOrder.BIG_ENDIAN;

/**
 * Strings that lie in one array, each named by a span: its start and its length in one long.
 */
final class ByteSpans
{
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, BIG_ENDIAN);
    private static final long HASH_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private ByteSpans() {}

    static long span(int start, int length)
    {
        return ((long) start << Integer.SIZE) | length;
    }

    static int start(long span)
    {
        return (int) (span >>> Integer.SIZE);
    }

    static int length(long span)
    {
        return (int) span;
    }

    /**
     * The first eight bytes, padded with zeros. Where two prefixes differ, their unsigned order is that of the strings.
     */
    static long prefix(byte[] bytes, long span)
    {
        int start = start(span);
        int length = min(length(span), Long.BYTES);
        if (start <= bytes.length - Long.BYTES) {
            // In two steps, because a shift by 64 does nothing
            return (long) WORDS.get(bytes, start) & ~(-1L >>> (length * 4) >>> (length * 4));
        }
        long prefix = 0;
        for (int i = 0; i < length; i++) {
            prefix |= (bytes[start + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
        }
        return prefix;
    }

    /**
     * A hash whose high bits are the good ones.
     */
    static long hash(byte[] bytes, long span, long prefix)
    {
        int length = length(span);
        long hash = mix(length, prefix);
        for (int offset = length - Long.BYTES; offset > 0; offset -= Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(bytes, start(span) + offset));
        }
        return hash;
    }

    private static long mix(long hash, long word)
    {
        long mixed = hash ^ word;
        return (mixed ^ (mixed >>> Integer.SIZE)) * HASH_MULTIPLIER;
    }

    /**
     * Whether two strings with the same prefix are equal.
     */
    static boolean equalAfterPrefix(byte[] bytes, long left, long right)
    {
        if (length(left) != length(right)) {
            return false;
        }
        for (int offset = length(left) - Long.BYTES; offset > 0; offset -= Long.BYTES) {
            if ((long) WORDS.get(bytes, start(left) + offset) != (long) WORDS.get(bytes, start(right) + offset)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Adds the least and the greatest of at least one string.
     */
    static void addBounds(byte[] bytes, long[] spans, int from, int to, Statistics<?> statistics)
    {
        long least = spans[from];
        long greatest = least;
        long leastPrefix = prefix(bytes, least);
        long greatestPrefix = leastPrefix;
        for (int i = from + 1; i < to; i++) {
            long span = spans[i];
            long prefix = prefix(bytes, span);
            if (Long.compareUnsigned(prefix, leastPrefix) <= 0 && compare(bytes, span, least) < 0) {
                least = span;
                leastPrefix = prefix;
            }
            else if (Long.compareUnsigned(prefix, greatestPrefix) >= 0 && compare(bytes, span, greatest) > 0) {
                greatest = span;
                greatestPrefix = prefix;
            }
        }
        statistics.updateStats(copy(bytes, least));
        statistics.updateStats(copy(bytes, greatest));
    }

    private static int compare(byte[] bytes, long left, long right)
    {
        return Arrays.compareUnsigned(bytes, start(left), start(left) + length(left), bytes, start(right), start(right) + length(right));
    }

    private static Binary copy(byte[] bytes, long span)
    {
        return Binary.fromConstantByteArray(Arrays.copyOfRange(bytes, start(span), start(span) + length(span)));
    }
}
