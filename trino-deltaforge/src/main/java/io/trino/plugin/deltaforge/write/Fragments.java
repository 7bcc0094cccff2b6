package io.trino.plugin.deltaforge.write;

import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.plugin.deltaforge.log.action.AddFile;

import java.util.Collection;
import java.util.List;

/**
 * How the files that a sink wrote reach the coordinator.
 */
public final class Fragments
{
    private static final JsonCodec<AddFile> CODEC = JsonCodec.jsonCodec(AddFile.class);

    private Fragments() {}

    static Collection<Slice> encode(List<AddFile> files)
    {
        return files.stream().map(CODEC::toJsonBytes).map(Slices::wrappedBuffer).toList();
    }

    public static List<AddFile> decode(Collection<Slice> fragments)
    {
        return fragments.stream().map(fragment -> CODEC.fromJson(fragment.getInput())).toList();
    }
}
