package io.trino.plugin.deltaforge.clustering;

import java.util.Arrays;

/**
 * Numbers the distinct values of a key in ascending order.
 *
 * @param ofPosition the rank of the value at each position
 * @param examples for each rank, a position that has it
 */
public record Ranks(int[] ofPosition, int[] examples)
{
    public static Ranks of(KeyValues values)
    {
        int[] ranks = new int[values.size()];
        int[] examples = new int[values.size()];
        int count = 0;
        for (int position : values.sortedPositions()) {
            if (count == 0 || values.compare(examples[count - 1], position) != 0) {
                examples[count] = position;
                count++;
            }
            ranks[position] = count - 1;
        }
        return new Ranks(ranks, Arrays.copyOf(examples, count));
    }

    int count()
    {
        return examples.length;
    }
}
