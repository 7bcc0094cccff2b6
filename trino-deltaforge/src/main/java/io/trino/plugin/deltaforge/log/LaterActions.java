package io.trino.plugin.deltaforge.log;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.HashSet;
import java.util.Set;

/**
 * The adds and removes met so far on the way back through a log.
 */
final class LaterActions
{
    private final Set<FileKey> removed = new HashSet<>();
    private final Set<String> addedPaths = new HashSet<>();
    private final IntSet pathHashes = new IntOpenHashSet();

    void enterAdd(FileKey key)
    {
        addedPaths.add(key.path());
        pathHashes.add(key.path().hashCode());
    }

    void enterRemove(FileKey key)
    {
        removed.add(key);
        pathHashes.add(key.path().hashCode());
    }

    boolean isEmpty()
    {
        return pathHashes.isEmpty();
    }

    boolean mayName(int pathHash)
    {
        return pathHashes.contains(pathHash);
    }

    /**
     * A path is live only with its newest deletion vector, even if the removal with the older one is missing. Else its rows would count twice.
     */
    boolean supersede(FileKey add)
    {
        return addedPaths.contains(add.path()) || removed.contains(add);
    }
}
