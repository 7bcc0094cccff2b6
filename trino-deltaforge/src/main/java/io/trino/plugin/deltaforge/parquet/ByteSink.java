package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

import static java.lang.Math.addExact;
import static java.lang.Math.max;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * A reusable, growing buffer that encoders may also fill in place.
 */
final class ByteSink
        extends OutputStream
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private byte[] bytes = new byte[1024];
    private int size;

    byte[] array()
    {
        return bytes;
    }

    int size()
    {
        return size;
    }

    void setSize(int size)
    {
        this.size = size;
    }

    /**
     * Makes room for this many more bytes, and for a whole word that starts in the last of them.
     */
    byte[] reserve(int length)
    {
        int needed = addExact(size, addExact(length, Long.BYTES));
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, max(needed, bytes.length * 2));
        }
        return bytes;
    }

    @Override
    public void write(int value)
    {
        reserve(1)[size] = (byte) value;
        size++;
    }

    @Override
    public void write(byte[] source, int offset, int length)
    {
        System.arraycopy(source, offset, reserve(length), size, length);
        size += length;
    }

    void write(ByteSink source)
    {
        write(source.bytes, 0, source.size);
    }

    void setInt(int offset, int value)
    {
        INTS.set(bytes, offset, value);
    }

    /**
     * Writes the low bytes of a value, least significant first.
     */
    void writeFixed(long value, int length)
    {
        LONGS.set(reserve(length), size, value);
        size += length;
    }

    void writeFixed(long[] values, int from, int to, int length)
    {
        byte[] output = reserve((to - from) * length);
        int position = size;
        for (int i = from; i < to; i++) {
            LONGS.set(output, position, values[i]);
            position += length;
        }
        size = position;
    }

    void writeVarint(long value)
    {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            write((int) (rest | 0x80));
            rest >>>= 7;
        }
        write((int) rest);
    }

    void writeZigZag(long value)
    {
        writeVarint((value << 1) ^ (value >> 63));
    }

    /**
     * Packs values of the given width, low bits first, and pads them with zeros to a multiple of eight values.
     */
    void writePacked(long[] values, int from, int to, int width)
    {
        int length = (to - from + 7) / 8 * width;
        byte[] output = reserve(length);
        int position = size;
        long word = 0;
        int used = 0;
        for (int i = from; i < to; i++) {
            long value = values[i];
            word |= value << used;
            used += width;
            if (used >= Long.SIZE) {
                LONGS.set(output, position, word);
                position += Long.BYTES;
                used -= Long.SIZE;
                // In two steps, because a shift by 64 does nothing
                word = value >>> 1 >>> (width - used - 1);
            }
        }
        size += length;
        for (; position < size; position += Long.BYTES) {
            LONGS.set(output, position, word);
            word = 0;
        }
    }

    /**
     * Valid until the next write.
     */
    Slice asSlice()
    {
        return Slices.wrappedBuffer(bytes, 0, size);
    }

    byte[] toByteArray()
    {
        return Arrays.copyOf(bytes, size);
    }
}
