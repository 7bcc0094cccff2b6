package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.RewriteGroup.Choice;

import java.util.List;

/**
 * What the planner merges: a file that is kept so far, or files that will be rewritten anyway, as they will be then.
 *
 * @param width the mean width of the file or files, after any rewrite
 */
record Bundle(List<Choice> files, boolean rewritten, long size, double liveSize, long fileCount, Box box, double width)
{
    private static final int NEW_RUN = -1;

    /**
     * @param reason why the file is rewritten if it is merged after all
     */
    static Bundle kept(Candidate file, RewriteReason reason)
    {
        return new Bundle(ImmutableList.of(new Choice(file, reason)), false, file.size(), file.liveSize(), 1, file.box(), file.box().meanWidth());
    }

    static Bundle rewritten(List<Choice> files, RewritePolicy policy)
    {
        Box box = Box.empty(files.getFirst().file().box().keyCount());
        long size = 0;
        double liveSize = 0;
        for (Choice choice : files) {
            size += choice.file().size();
            liveSize += choice.file().liveSize();
            box.include(choice.file().box(), choice.file().liveSize() / liveSize);
        }
        long fileCount = policy.filesFor(liveSize);
        return new Bundle(files, true, size, liveSize, fileCount, box, box.meanWidth(fileCount));
    }

    int run()
    {
        // Each rewritten bundle is a run of its own
        Candidate first = files.getFirst().file();
        return rewritten ? NEW_RUN - first.id() : first.run();
    }
}
