package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;

import java.util.List;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

/**
 * Decides which small files of one partition are worth joining.
 */
final class SmallFiles
{
    // A clustered layout joins smaller ones only once they have this share of its size, so that cost follows new data
    private static final double SMALLEST_PARTNER = 0.5;

    private SmallFiles() {}

    /**
     * Takes all of them, as compaction does, if that leaves clearly fewer.
     *
     * @param company the files that are rewritten anyway
     */
    static List<Candidate> all(List<Candidate> files, List<Candidate> company, RewritePolicy policy)
    {
        List<Candidate> small = files.stream().filter(file -> policy.isSmall(file.liveSize())).toList();
        boolean settled = company.isEmpty() && small.stream().allMatch(file -> file.madeForTargetSize() && file.run() == small.getFirst().run());
        long before = small.size() + (company.isEmpty() ? 0 : policy.filesFor(liveSize(company)));
        long after = policy.filesFor(liveSize(small) + liveSize(company));
        return !settled && 3 * after <= 2 * before ? small : ImmutableList.of();
    }

    /**
     * Takes the smallest runs of small files, as far as they are of similar size.
     */
    static List<Candidate> ofSimilarSize(List<Candidate> files, List<Candidate> company, RewritePolicy policy)
    {
        List<List<Candidate>> runs = files.stream().collect(groupingBy(Candidate::run)).values().stream()
                .filter(run -> policy.isSmall(liveSize(run) / run.size()))
                .sorted(comparingDouble(SmallFiles::liveSize))
                .toList();
        int taken = 0;
        double size = liveSize(company);
        for (int run = 0; run < runs.size(); run++) {
            double runSize = liveSize(runs.get(run));
            if (size >= SMALLEST_PARTNER * runSize) {
                taken = run + 1;
            }
            size += runSize;
        }
        return runs.subList(0, taken).stream().flatMap(List::stream).toList();
    }

    private static double liveSize(List<Candidate> files)
    {
        return files.stream().mapToDouble(Candidate::liveSize).sum();
    }
}
