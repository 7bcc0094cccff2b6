package io.trino.plugin.deltaforge.write;

import io.airlift.units.DataSize;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestRowStore
{
    private static final int CELLS = 7;
    private static final List<Type> TYPES = List.of(BIGINT, VARCHAR, RowType.anonymousRow(VARCHAR));

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"0B", "200kB", "1MB", "1GB"})
    void testCellsComeBackInOrderOfArrival(String memory)
    {
        WriterPool pool = pool(memory, directory);
        Random random = new Random(1);
        List<List<String>> expected = IntStream.range(0, CELLS).<List<String>>mapToObj(_ -> new ArrayList<>()).toList();
        try (RowStore store = new RowStore(TYPES, pool, reverseOrder())) {
            for (int batch = 0; batch < 200; batch++) {
                List<Page> pages = IntStream.rangeClosed(0, random.nextInt(3)).mapToObj(_ -> randomPage(random)).toList();
                List<String> rows = describe(pages);
                int[] cells = random.ints(rows.size(), 0, 1 + random.nextInt(CELLS)).toArray();
                for (int row = 0; row < cells.length; row++) {
                    expected.get(cells[row]).add(rows.get(row));
                }
                store.append(pages.stream().map(Piece::of).toList(), _ -> cells);
                assertThat(pool.reservedBytes()).isLessThanOrEqualTo(pool.maxMemory());
            }
            for (int cell = 0; cell < CELLS; cell++) {
                assertThat(describe(Piece.load(store.pieces(cell)))).isEqualTo(expected.get(cell));
                List<Page> moved = new ArrayList<>();
                store.move(cell, pieces -> moved.addAll(Piece.load(pieces)));
                assertThat(describe(List.of(Pages.concat(TYPES, moved)))).isEqualTo(expected.get(cell));
            }
            assertThat(pool.spilledBytes() > 0).isEqualTo(!memory.equals("1GB"));
        }
        finally {
            pool.shutdown();
        }
        assertThat(pool.reservedBytes()).isZero();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void testFailedSpillNamesTheWayOut()
            throws IOException
    {
        WriterPool pool = pool("0B", Files.createFile(directory.resolve("file")));
        try (RowStore store = new RowStore(TYPES, pool)) {
            Page page = randomPage(new Random(2));
            store.append(List.of(Piece.of(page)), _ -> new int[page.getPositionCount()]);
            assertThatThrownBy(() -> store.pieces(0)).isInstanceOf(TrinoException.class).hasMessageContaining("deltaforge.writer.spill-path");
        }
        finally {
            pool.shutdown();
        }
        assertThat(pool.reservedBytes()).isZero();
    }

    private static WriterPool pool(String memory, Path spillPath)
    {
        return new WriterPool(new WriterConfig().setMaxMemory(DataSize.valueOf(memory)).setSpillPath(spillPath).setThreads(2));
    }

    private static Page randomPage(Random random)
    {
        int rows = 1 + random.nextInt(400);
        return new Page(randomBlock(BIGINT, rows, random), randomBlock(VARCHAR, rows, random), RowBlock.fromFieldBlocks(rows, new Block[] {randomBlock(VARCHAR, rows, random)}));
    }

    private static Block randomBlock(Type type, int rows, Random random)
    {
        return switch (random.nextInt(6)) {
            case 0 -> values(type, rows, random);
            case 1 -> RunLengthEncodedBlock.create(values(type, 1, random), rows);
            default -> DictionaryBlock.create(rows, values(type, 20, random), random.ints(rows, 0, 15).toArray());
        };
    }

    private static Block values(Type type, int count, Random random)
    {
        BlockBuilder builder = type.createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            long value = random.nextInt(30);
            writeNativeValue(type, builder, value == 0 ? null : type.equals(BIGINT) ? value : utf8Slice("x".repeat((int) value - 1)));
        }
        return builder.build();
    }

    private static List<String> describe(List<Page> pages)
    {
        return pages.stream()
                .flatMap(page -> IntStream.range(0, page.getPositionCount())
                        .mapToObj(row -> IntStream.range(0, TYPES.size()).mapToObj(channel -> TYPES.get(channel).getObjectValue(page.getBlock(channel), row)).toList().toString()))
                .toList();
    }
}
