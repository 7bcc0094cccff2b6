package io.trino.plugin.deltaforge.write;

import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.log.action.AddFile;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the files that a sink wrote reach the coordinator.
 */
public final class Fragments
{
    private static final JsonCodec<Fragment> CODEC = JsonCodec.jsonCodec(Fragment.class);

    public record Fragment(AddFile file, long identityValuesUsed) {}

    private Fragments() {}

    static Collection<Slice> encode(List<AddFile> files, long identityValuesUsed)
    {
        return files.stream().map(file -> CODEC.toJsonBytes(new Fragment(file, identityValuesUsed))).map(Slices::wrappedBuffer).toList();
    }

    public static List<AddFile> decode(Collection<Slice> fragments)
    {
        return parse(fragments).map(Fragment::file).toList();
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
