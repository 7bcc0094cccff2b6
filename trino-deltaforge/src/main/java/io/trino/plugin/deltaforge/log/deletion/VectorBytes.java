package io.trino.plugin.deltaforge.log.deletion;

import com.google.common.io.ByteStreams;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Integer.reverseBytes;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * A set of row positions as the bytes of a deletion vector. Bad bytes give an {@link IOException} or a {@link RuntimeException}.
 */
final class VectorBytes
{
    private static final int PORTABLE_MAGIC = 1681511377;
    private static final int NATIVE_MAGIC = 1681511376;

    private VectorBytes() {}

    static byte[] serialize(Roaring64NavigableMap rows)
            throws IOException
    {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(bytes);
        output.writeInt(reverseBytes(PORTABLE_MAGIC));
        rows.runOptimize();
        rows.serializePortable(output);
        return bytes.toByteArray();
    }

    static Roaring64NavigableMap deserialize(byte[] payload)
            throws IOException
    {
        ByteBuffer input = ByteBuffer.wrap(payload).order(LITTLE_ENDIAN);
        int magic = input.getInt();
        checkArgument(magic == PORTABLE_MAGIC || magic == NATIVE_MAGIC, "its format is unknown");
        Roaring64NavigableMap rows = new Roaring64NavigableMap();
        rows.deserializePortable(magic == PORTABLE_MAGIC ? ByteStreams.newDataInput(payload, Integer.BYTES) : ByteStreams.newDataInput(toPortable(input)));
        return rows;
    }

    /**
     * The library takes the order and the counts in its input on trust, and a scan would pass over positions that are out of order.
     */
    static void checkOrder(Roaring64NavigableMap rows)
    {
        long count = 0;
        long previous = -1;
        for (LongIterator positions = rows.getLongIterator(); positions.hasNext(); count++) {
            long position = positions.next();
            checkArgument(position > previous, "its rows are out of order");
            previous = position;
        }
        checkArgument(count == rows.getLongCardinality(), "it lists %s rows, and says that it has %s", count, rows.getLongCardinality());
    }

    /**
     * The older form has a bitmap's length where the portable one has its key, and a shorter count of them.
     */
    private static byte[] toPortable(ByteBuffer input)
    {
        ByteBuffer output = ByteBuffer.allocate(input.remaining() + Integer.BYTES).order(LITTLE_ENDIAN);
        int count = input.getInt();
        output.putLong(count);
        for (int key = 0; key < count; key++) {
            int length = input.getInt();
            checkArgument(length >= 0 && length <= input.remaining(), "a part of it has %s bytes", length);
            output.putInt(key).put(input.slice(input.position(), length));
            input.position(input.position() + length);
        }
        return output.array();
    }
}
