package io.trino.plugin.deltaforge.write;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.trino.plugin.deltaforge.clustering.Candidate.Origin;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.schema.FieldPath;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.Comparators.lexicographical;

/**
 * What the log records about how a file was laid out. There is no other state.
 */
public final class FileMarks
{
    private static final String PROVIDER = "deltaforge";
    private static final String KEYS_TAG = "deltaforge.keys";
    private static final String RUN_TAG = "deltaforge.run";
    private static final String TARGET_SIZE_TAG = "deltaforge.targetSize";
    // Ours, Spark's and Databricks'
    private static final List<String> LAYOUT_TAG_PREFIXES = List.of("deltaforge.", "ZCUBE_", "LIQUID_");

    private final Optional<String> keys;
    private final String targetSize;

    public FileMarks(List<FieldPath> keys, long targetFileSize)
    {
        // Sorted, because the layout does not depend on the order of the keys
        ArrayNode names = JsonNodeFactory.instance.arrayNode();
        keys.stream().map(FieldPath::physicalNames).sorted(lexicographical(Comparator.<String>naturalOrder())).forEach(key -> key.forEach(names.addArray()::add));
        this.keys = keys.isEmpty() ? Optional.empty() : Optional.of(names.toString());
        targetSize = Long.toString(targetFileSize);
    }

    /**
     * The tags decide, because some engines drop the provider from their checkpoints.
     */
    public Origin origin(Optional<String> provider, Map<String, String> tags)
    {
        if (provider.isPresent() && !provider.get().equals(PROVIDER)) {
            return Origin.OTHER_PROVIDER;
        }
        if (tags.get(KEYS_TAG) == null) {
            return Origin.UNCLUSTERED;
        }
        return tags.get(KEYS_TAG).equals(keys.orElse(null)) ? Origin.CURRENT_KEYS : Origin.OTHER_KEYS;
    }

    public Optional<String> run(Map<String, String> tags)
    {
        return Optional.ofNullable(tags.get(RUN_TAG));
    }

    public boolean isMadeForTargetSize(Map<String, String> tags)
    {
        return targetSize.equals(tags.get(TARGET_SIZE_TAG));
    }

    /**
     * Marks a file that holds some rows of another, in the same order.
     */
    static AddFile inherit(AddFile copy, AddFile original)
    {
        return copy.withClustering(original.clusteringProvider(), Maps.filterKeys(original.tags(), tag -> LAYOUT_TAG_PREFIXES.stream().anyMatch(tag::startsWith)));
    }

    AddFile mark(AddFile file, String run, boolean clusteredTable)
    {
        ImmutableMap.Builder<String, String> tags = ImmutableMap.builder();
        keys.ifPresent(names -> tags.put(KEYS_TAG, names));
        tags.put(RUN_TAG, run).put(TARGET_SIZE_TAG, targetSize);
        return file.withClustering(keys.filter(_ -> clusteredTable).map(_ -> PROVIDER), tags.buildOrThrow());
    }
}
