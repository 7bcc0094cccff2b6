package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import io.trino.spi.Page;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The key columns of some rows.
 */
public record Keys(List<Type> types, Page columns)
{
    public Keys
    {
        types = ImmutableList.copyOf(types);
        checkArgument(types.size() == columns.getChannelCount(), "Each key needs a type and a column");
    }

    public int rowCount()
    {
        return columns.getPositionCount();
    }

    public KeyValues values(int key)
    {
        return KeyValues.of(types.get(key), columns.getBlock(key));
    }

    /**
     * Copies one random row from each of {@code size} equal stretches, which neither order nor a period in the rows can bias.
     */
    public Keys sample(int size)
    {
        if (size >= rowCount()) {
            return this;
        }
        SplittableRandom random = new SplittableRandom(rowCount());
        double stretch = (double) rowCount() / size;
        int[] positions = IntStream.range(0, size).map(i -> Math.min(rowCount() - 1, (int) ((i + random.nextDouble()) * stretch))).toArray();
        return new Keys(types, columns.copyPositions(positions, 0, size));
    }
}
