package io.trino.plugin.deltaforge.log.deletion;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.plugin.deltaforge.faults.Fuzzer;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.spi.TrinoException;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.roaringbitmap.longlong.Roaring64NavigableMap.bitmapOf;

final class TestDeletionVectors
{
    private static final Location TABLE = Location.of("memory:///table");
    private static final String BITMAP = "3a300000" + "01000000" + "00000200" + "10000000" + "010005000900";

    private final TrinoFileSystem fileSystem = new MemoryFileSystem();

    @Test
    void testInline()
    {
        assertThat(read(new DeletionVectorDescriptor("i", "^Bg9^0rr910000000000iXQKl0rr91000625c8Xg0rro62(<@9", OptionalInt.empty(), 38, 3))).containsExactly(1, 5, 9);
        String older = Z85.encode(ByteBuffer.wrap(HexFormat.of().parseHex("d0d33964" + "01000000" + "16000000" + BITMAP + "0000")));
        assertThat(read(new DeletionVectorDescriptor("i", older, OptionalInt.empty(), 34, 3))).containsExactly(1, 5, 9);
    }

    @Test
    void testName()
    {
        assertThat(DeletionVectors.location(TABLE, new DeletionVectorDescriptor("u", "ab01*zhl@^&yH)+oP+?.Z!", OptionalInt.of(1), 38, 3)))
                .contains(TABLE.appendPath("ab/deletion_vector_00112233-4455-6677-8899-aabbccddeeff.bin"));
    }

    @Test
    void testFile()
            throws IOException
    {
        Roaring64NavigableMap large = bitmapOf(7, 5_000_000_000L);
        large.addRange(100, 200_000);
        List<DeletionVectorDescriptor> vectors = DeletionVectors.write(fileSystem, TABLE, List.of(bitmapOf(1, 5, 9), large));
        Location file = DeletionVectors.location(TABLE, vectors.getFirst()).orElseThrow();
        byte[] bytes = fileSystem.newInputFile(file).newStream().readAllBytes();
        assertThat(HexFormat.of().formatHex(bytes)).startsWith("01" + "00000026" + "d1d33964" + "0100000000000000" + "00000000" + BITMAP + "d3404de9");
        assertThat(read(vectors.getLast())).isEqualTo(large.toArray());
        assertThat(read(new DeletionVectorDescriptor("p", file.toString(), OptionalInt.of(1), 38, 3))).containsExactly(1, 5, 9);

        bytes[40]++;
        fileSystem.newOutputFile(file).createOrOverwrite(bytes);
        assertThatThrownBy(() -> read(vectors.getFirst())).hasMessage("A deletion vector in %s is damaged: its checksum is wrong", file);
    }

    /**
     * An inline vector has no checksum, so a changed one can be another valid vector.
     */
    @Test
    void testFuzzedInlineVectors()
            throws IOException
    {
        Roaring64NavigableMap rows = bitmapOf(1, 5, 9, 70_000, 5_000_000_000L);
        rows.addRange(140_000, 140_100);
        byte[] portable = VectorBytes.serialize(rows);
        byte[] older = HexFormat.of().parseHex("d0d33964" + "01000000" + "16000000" + BITMAP);
        Random random = new Random(1);
        int errors = 0;
        for (int round = 0; round < Fuzzer.ROUNDS; round++) {
            byte[] bytes = round % 2 == 0 ? portable.clone() : older.clone();
            long cardinality = round % 2 == 0 ? rows.getLongCardinality() : 3;
            do {
                bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
            }
            while (random.nextBoolean());
            try {
                long[] positions = read(inline(round % 10 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes, cardinality));
                assertThat(positions).hasSize((int) cardinality).isSorted().doesNotHaveDuplicates();
                assertThat(positions[0]).isNotNegative();
            }
            catch (TrinoException e) {
                assertThat(e).hasMessageStartingWith("A deletion vector in %s is damaged", TABLE);
                errors++;
            }
        }
        assertThat(errors).isPositive();
    }

    @Test
    void testLengthsAreCheckedBeforeUse()
    {
        assertThatThrownBy(() -> read(inline(HexFormat.of().parseHex("d0d33964" + "01000000" + "00000008" + BITMAP), 3))).hasMessageEndingWith("a part of it has 134217728 bytes");
        DeletionVectorDescriptor vector = DeletionVectors.write(fileSystem, TABLE, List.of(bitmapOf(1))).getFirst();
        assertThatThrownBy(() -> read(new DeletionVectorDescriptor("u", vector.pathOrInlineDv(), vector.offset(), 200_000_000, 1))).hasMessageEndingWith("more than the file has");
    }

    private static DeletionVectorDescriptor inline(byte[] payload, long cardinality)
    {
        return new DeletionVectorDescriptor("i", Z85.encode(ByteBuffer.wrap(Arrays.copyOf(payload, Math.ceilDiv(payload.length, 4) * 4))), OptionalInt.empty(), payload.length, cardinality);
    }

    private long[] read(DeletionVectorDescriptor vector)
    {
        return DeletionVectors.read(fileSystem, TABLE, vector).toArray();
    }
}
