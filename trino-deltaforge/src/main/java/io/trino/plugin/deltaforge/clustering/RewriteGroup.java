package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Files of one partition that are rewritten into one layout.
 *
 * @param box the extent of all the files together
 * @param expectedWidth the chance that a filter on one value of one key opens one of the new files
 */
public record RewriteGroup(List<Choice> files, Box box, double expectedWidth)
{
    public record Choice(Candidate file, RewriteReason reason) {}

    public RewriteGroup
    {
        files = ImmutableList.copyOf(files);
        checkArgument(!files.isEmpty(), "A rewrite group needs at least one file");
    }

    public Region region()
    {
        return box.keyCount() == 0 ? Region.wholeTable() : Region.of(IntStream.range(0, box.keyCount()).mapToDouble(box::width).toArray());
    }

    public long size()
    {
        return files.stream().mapToLong(choice -> choice.file().size()).sum();
    }

    /**
     * The bytes that a filter on one value of one key no longer has to open for the rows of this file, on average.
     */
    public double expectedGain(Candidate file)
    {
        return file.size() * file.box().meanWidth() - file.liveSize() * expectedWidth;
    }

    double gainPerByte()
    {
        return files.stream().mapToDouble(choice -> expectedGain(choice.file())).sum() / Math.max(1, size());
    }
}
