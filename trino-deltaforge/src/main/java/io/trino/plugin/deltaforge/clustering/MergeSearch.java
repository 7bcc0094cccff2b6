package io.trino.plugin.deltaforge.clustering;

import com.google.common.collect.ImmutableList;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;

import java.util.ArrayList;
import java.util.List;

import static java.util.Comparator.comparingDouble;

/**
 * Finds the sets of clustered files that are worth merging.
 * <p>
 * A merge pays if it narrows the files of the average rewritten byte by a fixed factor. A byte's file can only narrow from
 * the whole table to the ideal, so each byte is rewritten a number of times that is logarithmic in the size of the table,
 * and a small append never drags in a large layout. The search tries the widest files first, in the whole partition and then
 * in ever smaller parts of it.
 */
final class MergeSearch
{
    // The logarithm of that factor, times the number of keys. Merging n equal layouts of one space gains ln n, so it takes three.
    private static final double PRICE = 0.9;
    // Prefixes that differ less than this from the one before are not tried
    private static final double STEP = 1.03;

    private final RewritePolicy policy;
    private final int keys;
    private final List<Bundle> result = new ArrayList<>();

    private MergeSearch(RewritePolicy policy, int keys)
    {
        this.policy = policy;
        this.keys = keys;
    }

    /**
     * Merges until nothing more pays, so that the next run finds nothing to do.
     */
    static List<Bundle> merge(List<Bundle> bundles, RewritePolicy policy)
    {
        while (hasSeveralRuns(bundles)) {
            MergeSearch search = new MergeSearch(policy, bundles.getFirst().box().keyCount());
            search.search(ImmutableList.sortedCopyOf(comparingDouble(Bundle::width).reversed(), bundles));
            if (search.result.size() == bundles.size()) {
                break;
            }
            bundles = search.result;
        }
        return bundles;
    }

    private static boolean hasSeveralRuns(List<Bundle> bundles)
    {
        for (Bundle bundle : bundles) {
            if (bundle.run() != bundles.getFirst().run()) {
                return true;
            }
        }
        return false;
    }

    private void search(List<Bundle> widestFirst)
    {
        if (!hasSeveralRuns(widestFirst)) {
            result.addAll(widestFirst);
            return;
        }
        int count = bestPrefix(widestFirst);
        if (count > 0) {
            result.add(Bundle.rewritten(widestFirst.subList(0, count).stream().flatMap(bundle -> bundle.files().stream()).toList(), policy));
        }
        List<Bundle> rest = widestFirst.subList(count, widestFirst.size());
        if (!halve(rest)) {
            result.addAll(rest);
        }
    }

    private int bestPrefix(List<Bundle> widestFirst)
    {
        Prefix prefix = new Prefix();
        int best = 0;
        double bestProfit = 0;
        int triedCount = 0;
        double triedWidth = 1;
        for (int count = 1; count <= widestFirst.size(); count++) {
            Bundle bundle = widestFirst.get(count - 1);
            prefix.add(bundle);
            if (prefix.size > policy.maxRewriteSize()) {
                break;
            }
            boolean last = count == widestFirst.size();
            if (count > 1 && (last || count >= triedCount * STEP || widestFirst.get(count).width() * STEP < triedWidth)) {
                triedCount = count;
                triedWidth = last ? 0 : widestFirst.get(count).width();
                double profit = prefix.profit();
                if (profit > bestProfit) {
                    best = count;
                    bestProfit = profit;
                }
            }
        }
        return best;
    }

    /**
     * Searches the two halves along the key on which the files lie farthest apart, if there is one.
     */
    private boolean halve(List<Bundle> bundles)
    {
        int widestKey = -1;
        double widestSpread = 0;
        double middle = 0;
        for (int key = 0; key < keys; key++) {
            double lowest = 1;
            double highest = 0;
            for (Bundle bundle : bundles) {
                lowest = Math.min(lowest, bundle.box().center(key));
                highest = Math.max(highest, bundle.box().center(key));
            }
            if (highest - lowest > widestSpread) {
                widestKey = key;
                widestSpread = highest - lowest;
                middle = (lowest + highest) / 2;
            }
        }
        if (widestSpread < 1e-9) {
            return false;
        }
        List<Bundle> low = new ArrayList<>();
        List<Bundle> high = new ArrayList<>();
        for (Bundle bundle : bundles) {
            (bundle.box().center(widestKey) < middle ? low : high).add(bundle);
        }
        search(low);
        search(high);
        return true;
    }

    private final class Prefix
    {
        private final Box box = Box.empty(keys);
        private final Int2DoubleOpenHashMap runSizes = new Int2DoubleOpenHashMap();
        private long size;
        private double liveSize;
        private double keptSize;
        private long fileCount;
        private double weightedLogWidth;
        private double weightedLogRunSize;

        void add(Bundle bundle)
        {
            size += bundle.size();
            liveSize += bundle.liveSize();
            keptSize += bundle.rewritten() ? 0 : bundle.liveSize();
            fileCount += bundle.fileCount();
            box.include(bundle.box(), bundle.liveSize() / liveSize);
            weightedLogWidth += bundle.liveSize() * Math.log(bundle.width());
            double runSize = runSizes.addTo(bundle.run(), bundle.liveSize());
            weightedLogRunSize += timesLog(runSize + bundle.liveSize()) - timesLog(runSize);
        }

        double profit()
        {
            // Smaller files would be narrower too, but that is no gain from merging
            double width = box.meanWidth(Math.min(fileCount, policy.filesFor(liveSize)));
            double gain = weightedLogWidth - liveSize * Math.log(width);
            // Bounds can promise more than the data allows. No merge gains more than the entropy of its runs.
            double mostGain = timesLog(liveSize) - weightedLogRunSize;
            return Math.min(gain, mostGain) - keptSize * PRICE / keys;
        }

        private static double timesLog(double value)
        {
            return value > 0 ? value * Math.log(value) : 0;
        }
    }
}
