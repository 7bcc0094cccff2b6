package io.trino.plugin.deltaforge.write;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Integers as their distance from the least, in as few whole bytes as the greatest needs. On the rows of one cell,
 * this saves about as much as LZ4 in a fraction of its time.
 */
final class NarrowIntegers
{
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private NarrowIntegers() {}

    static void write(long[] values, int offset, int count, SliceOutput output)
    {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = offset; i < offset + count; i++) {
            least = Math.min(least, values[i]);
            greatest = Math.max(greatest, values[i]);
        }
        int width = Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(greatest - least), Byte.SIZE);
        byte[] bytes = new byte[length(count, width)];
        for (int i = 0; i < count; i++) {
            WORDS.set(bytes, i * width, values[offset + i] - least);
        }
        output.appendLong(least).appendByte(width).appendBytes(bytes);
    }

    static void write(int[] values, int offset, int count, SliceOutput output)
    {
        long[] wide = new long[count];
        for (int i = 0; i < count; i++) {
            wide[i] = values[offset + i];
        }
        write(wide, 0, count, output);
    }

    static long[] readLongs(int count, SliceInput input)
    {
        long least = input.readLong();
        int width = input.readByte();
        Slice slice = input.readSlice(length(count, width));
        byte[] bytes = slice.byteArray();
        int offset = slice.byteArrayOffset();
        long mask = width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = least + ((long) WORDS.get(bytes, offset + i * width) & mask);
        }
        return values;
    }

    static int[] readInts(int count, SliceInput input)
    {
        long[] wide = readLongs(count, input);
        int[] values = new int[count];
        for (int i = 0; i < count; i++) {
            values[i] = (int) wide[i];
        }
        return values;
    }

    // Each value is moved as a whole word, so the last needs room for one
    private static int length(int count, int width)
    {
        return Math.addExact(Math.multiplyExact(count, width), Long.BYTES);
    }
}
