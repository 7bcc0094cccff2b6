package io.trino.plugin.deltaforge.write;

import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.statistics.Sketch;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * How the files that a sink wrote, and its sketches, reach the coordinator. Each travels alone, as a fragment must fit in a page.
 */
public final class Fragments
{
    private static final JsonCodec<Fragment> CODEC = JsonCodec.jsonCodec(Fragment.class);

    public record Fragment(Optional<AddFile> file, Map<String, Sketch> sketches, long identityValuesUsed) {}

    private Fragments() {}

    static Collection<Slice> encode(List<AddFile> files, Map<String, Sketch> sketches, long identityValuesUsed)
    {
        return Stream.concat(
                        files.stream().map(file -> new Fragment(Optional.of(file), Map.of(), identityValuesUsed)),
                        sketches.entrySet().stream().map(sketch -> new Fragment(Optional.empty(), Map.of(sketch.getKey(), sketch.getValue()), 0)))
                .map(CODEC::toJsonBytes)
                .map(Slices::wrappedBuffer)
                .toList();
    }

    public static List<AddFile> decode(Collection<Slice> fragments)
    {
        return parse(fragments).flatMap(fragment -> fragment.file().stream()).toList();
    }

    /**
     * By physical name.
     */
    public static Map<String, Sketch> sketches(Collection<Slice> fragments)
    {
        return parse(fragments).flatMap(fragment -> fragment.sketches().entrySet().stream()).collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue, Sketch::merge));
    }

    public static long identityValuesUsed(Collection<Slice> fragments)
    {
        return parse(fragments).mapToLong(Fragment::identityValuesUsed).max().orElse(0);
    }

    private static Stream<Fragment> parse(Collection<Slice> fragments)
    {
        return fragments.stream().map(fragment -> CODEC.fromJson(fragment.getInput()));
    }
}
