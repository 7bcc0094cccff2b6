package io.trino.plugin.deltaforge.parquet;

import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.ValueBlock;

import java.util.Arrays;

import static java.lang.Math.addExact;
import static java.lang.Math.max;

/**
 * The entries of a Parquet column on the way down from a table's column to a leaf. An entry either
 * points at a position of the block at this depth, or has ended at a null or an empty collection above.
 * Arrays are shared and never changed, so a column without nulls or nesting allocates nothing.
 */
final class Slots
{
    private static final int ENDED = -1;

    private final int count;
    private final int[] positions;
    private final boolean inOrder;
    // The definition level of each entry that has ended; null while none has
    private final byte[] endLevels;
    // Null outside collections
    private final byte[] repetitions;
    private final int definitionLevel;
    private final int repetitionLevel;

    private Slots(int count, int[] positions, boolean inOrder, byte[] endLevels, byte[] repetitions, int definitionLevel, int repetitionLevel)
    {
        this.count = count;
        this.positions = positions;
        this.inOrder = inOrder;
        this.endLevels = endLevels;
        this.repetitions = repetitions;
        this.definitionLevel = definitionLevel;
        this.repetitionLevel = repetitionLevel;
    }

    /**
     * @param sequence 0, 1, 2 and so on, for at least each row
     */
    static Slots rows(int count, int[] sequence)
    {
        return new Slots(count, sequence, true, null, null, 0, 0);
    }

    /**
     * The same entries, pointing into the block's underlying value block.
     */
    Slots unwrap(Block block)
    {
        if (block instanceof ValueBlock) {
            return this;
        }
        int[] unwrapped;
        if (inOrder && block instanceof DictionaryBlock dictionary && dictionary.getRawIdsOffset() == 0) {
            unwrapped = dictionary.getRawIds();
        }
        else {
            unwrapped = new int[count];
            for (int i = 0; i < count; i++) {
                unwrapped[i] = positions[i] == ENDED ? ENDED : block.getUnderlyingValuePosition(positions[i]);
            }
        }
        return new Slots(count, unwrapped, false, endLevels, repetitions, definitionLevel, repetitionLevel);
    }

    boolean pointsAtNull(ValueBlock values)
    {
        if (!values.hasNull()) {
            return false;
        }
        Bitmap validity = values.getValidityBitmap().orElseThrow();
        for (int i = 0; i < count; i++) {
            if (positions[i] != ENDED && !validity.isSet(positions[i])) {
                return true;
            }
        }
        return false;
    }

    /**
     * Steps into a nullable field, ending the entries at which it is null.
     */
    Slots enterNullable(ValueBlock values)
    {
        if (!pointsAtNull(values)) {
            return new Slots(count, positions, inOrder, endLevels, repetitions, definitionLevel + 1, repetitionLevel);
        }
        Bitmap validity = values.getValidityBitmap().orElseThrow();
        long[] words = validity.getRawWords();
        int offset = validity.getRawBitOffset();
        int[] remaining = new int[count];
        byte[] levels = endLevels == null ? new byte[count] : endLevels.clone();
        for (int i = 0; i < count; i++) {
            int position = positions[i];
            if (position != ENDED) {
                levels[i] = (byte) definitionLevel;
                position = Bitmap.isSet(words, offset, position) ? position : ENDED;
            }
            remaining[i] = position;
        }
        return new Slots(count, remaining, false, levels, repetitions, definitionLevel + 1, repetitionLevel);
    }

    /**
     * Steps into an array or a map, giving each element an entry.
     */
    Slots enterCollection(int[] offsets, int offsetBase)
    {
        int total = 0;
        for (int i = 0; i < count; i++) {
            int position = positions[i];
            total = addExact(total, position == ENDED ? 1 : max(1, offsets[offsetBase + position + 1] - offsets[offsetBase + position]));
        }
        int[] elements = new int[total];
        byte[] levels = new byte[total];
        byte[] elementRepetitions = new byte[total];
        Arrays.fill(elementRepetitions, (byte) (repetitionLevel + 1));
        int next = 0;
        for (int i = 0; i < count; i++) {
            int position = positions[i];
            elementRepetitions[next] = repetitions == null ? 0 : repetitions[i];
            if (position == ENDED || offsets[offsetBase + position] == offsets[offsetBase + position + 1]) {
                levels[next] = position == ENDED ? endLevels[i] : (byte) definitionLevel;
                elements[next++] = ENDED;
                continue;
            }
            for (int element = offsets[offsetBase + position]; element < offsets[offsetBase + position + 1]; element++) {
                elements[next++] = element;
            }
        }
        return new Slots(total, elements, false, levels, elementRepetitions, definitionLevel + 1, repetitionLevel + 1);
    }

    int count()
    {
        return count;
    }

    int valueCount(int from, int to)
    {
        if (endLevels == null) {
            return to - from;
        }
        int ended = 0;
        for (int i = from; i < to; i++) {
            ended += positions[i] >>> 31;
        }
        return to - from - ended;
    }

    /**
     * The positions of the entries that have not ended. The array may be longer.
     */
    int[] valuePositions()
    {
        if (endLevels == null) {
            return positions;
        }
        int[] present = new int[count];
        int next = 0;
        for (int i = 0; i < count; i++) {
            present[next] = positions[i];
            next += ~positions[i] >>> 31;
        }
        return present;
    }

    /**
     * The entry that lies some rows after the given one, which starts a row.
     */
    int skipRows(int from, int rows)
    {
        if (repetitions == null) {
            return from + rows;
        }
        int entry = from;
        for (int row = 0; row < rows; row++) {
            do {
                entry++;
            }
            while (entry < count && repetitions[entry] != 0);
        }
        return entry;
    }

    /**
     * Writes the levels with which a V1 data page starts.
     */
    void writeLevels(int from, int to, Workspace workspace, ByteSink output)
    {
        int length = to - from;
        if (repetitionLevel > 0) {
            long[] levels = workspace.pageValues(length);
            for (int i = 0; i < length; i++) {
                levels[i] = repetitions[from + i];
            }
            int start = startSection(output);
            IntegerEncodings.writeHybrid(levels, 0, length, IntegerEncodings.bitWidth(repetitionLevel), output);
            endSection(start, output);
        }
        if (definitionLevel > 0) {
            int width = IntegerEncodings.bitWidth(definitionLevel);
            int start = startSection(output);
            if (endLevels == null) {
                IntegerEncodings.writeRun(definitionLevel, length, width, output);
            }
            else {
                long[] levels = workspace.pageValues(length);
                for (int i = 0; i < length; i++) {
                    levels[i] = positions[from + i] == ENDED ? Byte.toUnsignedInt(endLevels[from + i]) : definitionLevel;
                }
                IntegerEncodings.writeHybrid(levels, 0, length, width, output);
            }
            endSection(start, output);
        }
    }

    private static int startSection(ByteSink output)
    {
        output.writeFixed(0, Integer.BYTES);
        return output.size();
    }

    private static void endSection(int start, ByteSink output)
    {
        output.setInt(start - Integer.BYTES, output.size() - start);
    }
}
