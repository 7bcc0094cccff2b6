package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import java.util.zip.CRC32;

import static io.trino.plugin.deltaforge.parquet.DamagedFileException.checkIntact;

/**
 * The format has checksums only for pages, yet a flipped bit in a bound or an offset would lose rows unnoticed. So our files are
 * sealed: each page index is followed by its CRC, and the footer is preceded by its CRC and a mark. Other readers go by
 * offsets, and never see these bytes.
 */
final class Checksums
{
    static final int SEAL_SIZE = Integer.BYTES + Long.BYTES;

    private static final long MARK = 0xDE17_AF09_6E5E_A101L;

    private Checksums() {}

    static int of(Slice bytes)
    {
        CRC32 crc = new CRC32();
        crc.update(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
        return (int) crc.getValue();
    }

    /**
     * Appends the checksum of all that the sink holds from the given position on.
     */
    static void append(ByteSink index, int start)
    {
        index.writeFixed(of(index.asSlice().slice(start, index.size() - start)), Integer.BYTES);
    }

    /**
     * The bytes before the checksum at the end.
     */
    static Slice verified(Slice index, String subject)
    {
        Slice content = index.slice(0, index.length() - Integer.BYTES);
        verify(content, index.getInt(content.length()), subject);
        return content;
    }

    static Slice seal(Slice footer)
    {
        return Slices.allocate(SEAL_SIZE).getOutput().appendInt(of(footer)).appendLong(MARK).slice();
    }

    static boolean isSeal(Slice beforeFooter)
    {
        return beforeFooter.length() == SEAL_SIZE && beforeFooter.getLong(Integer.BYTES) == MARK;
    }

    static void verify(Slice content, int checksum, String subject)
    {
        checkIntact(of(content) == checksum, "%s does not match its checksum", subject);
    }
}
