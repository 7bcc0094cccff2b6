package io.trino.plugin.deltaforge.log.deletion;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;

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

    private long[] read(DeletionVectorDescriptor vector)
    {
        return DeletionVectors.read(fileSystem, TABLE, vector).toArray();
    }
}
