package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.Candidate.Origin;
import io.trino.plugin.deltaforge.clustering.RewriteGroup.Choice;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

import static io.trino.plugin.deltaforge.clustering.RewriteReason.DELETED_ROWS;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.FULL;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.OTHER_KEYS;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.OTHER_PROVIDER;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.OVERLAP;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.SMALL;
import static io.trino.plugin.deltaforge.clustering.RewriteReason.UNCLUSTERED;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

/**
 * Chooses the files that an optimize rewrites, and which of them go into one layout. Without keys it only compacts.
 */
public final class RewritePlanner
{
    private static final double MANY_DELETED_ROWS = 0.1;

    private final RewritePolicy policy;
    private final boolean hasKeys;
    private long otherKeysSize;
    private long remainingBytes;

    private RewritePlanner(RewritePolicy policy, boolean hasKeys)
    {
        this.policy = policy;
        this.hasKeys = hasKeys;
    }

    public static RewritePlan plan(List<Candidate> files, RewritePolicy policy)
    {
        List<Candidate> ours = files.stream().filter(file -> policy.full() || file.origin() != Origin.OTHER_PROVIDER).toList();
        RewritePlanner planner = new RewritePlanner(policy, files.stream().anyMatch(file -> file.box().keyCount() > 0));
        List<RewriteGroup> groups = ours.stream()
                .collect(groupingBy(Candidate::partition, TreeMap::new, toList()))
                .values().stream()
                .flatMap(partition -> planner.planPartition(partition).stream())
                .filter(Bundle::rewritten)
                .map(bundle -> new RewriteGroup(bundle.files(), bundle.box(), bundle.width()))
                .toList();
        List<RewriteGroup> taken = planner.bestWithinLimit(groups);
        return new RewritePlan(taken, planner.remainingBytes, files.size() - ours.size());
    }

    private List<Bundle> planPartition(List<Candidate> files)
    {
        if (policy.full() && files.stream().mapToLong(Candidate::size).sum() <= policy.maxRewriteSize()) {
            return isOneLayout(files) ? ImmutableList.of() : ImmutableList.of(rewrite(files.stream().map(file -> new Choice(file, need(file).orElse(FULL))).toList()));
        }

        List<Choice> needed = new ArrayList<>();
        List<Candidate> others = new ArrayList<>();
        for (Candidate file : files) {
            need(file).filter(reason -> !hasKeys || reason != DELETED_ROWS).ifPresentOrElse(reason -> needed.add(new Choice(file, reason)), () -> others.add(file));
        }
        needed.sort(comparingDouble(choice -> -choice.file().box().meanWidth()));
        List<Choice> together = new ArrayList<>(limitOtherKeys(needed));
        IntSet joined = new IntOpenHashSet();
        for (Candidate file : smallFilesToJoin(others, together)) {
            together.add(new Choice(file, need(file).orElse(SMALL)));
            joined.add(file.id());
        }

        // No search improves a single layout
        if (together.isEmpty() && others.stream().allMatch(file -> file.run() == others.getFirst().run() && need(file).isEmpty())) {
            return ImmutableList.of();
        }

        List<Bundle> bundles = new ArrayList<>();
        if (!together.isEmpty()) {
            bundles.add(rewrite(limit(together)));
        }
        for (Candidate file : others) {
            if (!joined.contains(file.id())) {
                // Rewritten alone, a file with deleted rows keeps its place in the layout
                bundles.add(need(file).map(reason -> rewrite(ImmutableList.of(new Choice(file, reason)))).orElseGet(() -> Bundle.kept(file, OVERLAP)));
            }
        }
        return hasKeys ? MergeSearch.merge(bundles, policy) : bundles;
    }

    private Optional<RewriteReason> need(Candidate file)
    {
        if (hasKeys && file.origin() != Origin.CURRENT_KEYS) {
            return Optional.of(switch (file.origin()) {
                case OTHER_KEYS -> OTHER_KEYS;
                case OTHER_PROVIDER -> OTHER_PROVIDER;
                case UNCLUSTERED, CURRENT_KEYS -> UNCLUSTERED;
            });
        }
        return file.deletedShare() >= MANY_DELETED_ROWS || (policy.full() && file.deletedShare() > 0) ? Optional.of(DELETED_ROWS) : Optional.empty();
    }

    private boolean isOneLayout(List<Candidate> files)
    {
        return files.stream().allMatch(file -> need(file).isEmpty() && file.madeForTargetSize() && file.run() == files.getFirst().run());
    }

    private List<Candidate> smallFilesToJoin(List<Candidate> files, List<Choice> needed)
    {
        List<Candidate> company = needed.stream().map(Choice::file).toList();
        return hasKeys && policy.smallFileSize().isEmpty() ? SmallFiles.ofSimilarSize(files, company, policy) : SmallFiles.all(files, company, policy);
    }

    private List<Choice> limitOtherKeys(List<Choice> worstFirst)
    {
        List<Choice> taken = new ArrayList<>();
        for (Choice choice : worstFirst) {
            if (choice.reason() == OTHER_KEYS) {
                if (otherKeysSize >= policy.maxOtherKeysSize()) {
                    remainingBytes += choice.file().size();
                    continue;
                }
                otherKeysSize += choice.file().size();
            }
            taken.add(choice);
        }
        return taken;
    }

    // The least that makes progress is taken whatever the limit, so that repeated runs come to an end
    private List<Choice> limit(List<Choice> worstFirst)
    {
        int fewest = worstFirst.getFirst().reason() == SMALL ? 2 : 1;
        List<Choice> taken = new ArrayList<>();
        long size = 0;
        for (Choice choice : worstFirst) {
            if (taken.size() < fewest || size + choice.file().size() <= policy.maxRewriteSize()) {
                taken.add(choice);
                size += choice.file().size();
            }
            else {
                remainingBytes += choice.file().size();
            }
        }
        return taken;
    }

    private List<RewriteGroup> bestWithinLimit(List<RewriteGroup> groups)
    {
        record Ranked(RewriteGroup group, double gainPerByte) {}

        List<RewriteGroup> taken = new ArrayList<>();
        long size = 0;
        for (Ranked ranked : groups.stream().map(group -> new Ranked(group, group.gainPerByte())).sorted(comparingDouble(Ranked::gainPerByte).reversed()).toList()) {
            if (taken.isEmpty() || size + ranked.group().size() <= policy.maxRewriteSize()) {
                taken.add(ranked.group());
                size += ranked.group().size();
            }
            else {
                remainingBytes += ranked.group().size();
            }
        }
        return taken;
    }

    private Bundle rewrite(List<Choice> files)
    {
        return Bundle.rewritten(files, policy);
    }
}
