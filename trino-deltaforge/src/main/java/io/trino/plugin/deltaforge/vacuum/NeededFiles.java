package io.trino.plugin.deltaforge.vacuum;

import com.google.common.hash.Hashing;
import io.trino.filesystem.Location;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

import java.util.Optional;

/**
 * The files that a vacuum must keep, as hashes of their paths. A collision only keeps a file too many.
 * <p>
 * A needed file that storage does not list under the log's path may be there under another, through a link or
 * a {@code ..}. So until it is {@link #found}, every file of its name is kept.
 */
final class NeededFiles
{
    private final LongSet paths = new LongOpenHashSet();
    private final Long2LongMap namesOfUnfound = new Long2LongOpenHashMap();
    private Optional<LongSet> unfoundNames = Optional.empty();

    static long hash(String path)
    {
        return Hashing.farmHashFingerprint64().hashUnencodedChars(path).asLong();
    }

    void add(Location file)
    {
        String path = file.path();
        namesOfUnfound.put(hash(path), nameHash(path));
        unfoundNames = Optional.empty();
        // A link to a directory is listed as a file, so the way to the file is needed as well
        int end = path.length();
        while (end > 0 && paths.add(hash(path.substring(0, end)))) {
            end = path.lastIndexOf('/', end - 1);
        }
    }

    void found(Location file)
    {
        namesOfUnfound.remove(hash(file.path()));
        unfoundNames = Optional.empty();
    }

    boolean contains(Location file)
    {
        unfoundNames = unfoundNames.or(() -> Optional.of(new LongOpenHashSet(namesOfUnfound.values())));
        return paths.contains(hash(file.path())) || unfoundNames.orElseThrow().contains(nameHash(file.path()));
    }

    private static long nameHash(String path)
    {
        return hash(path.substring(path.lastIndexOf('/') + 1));
    }
}
