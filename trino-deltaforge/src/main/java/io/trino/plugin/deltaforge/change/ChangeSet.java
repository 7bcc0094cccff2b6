package io.trino.plugin.deltaforge.change;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.Transaction;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.ChangeFile;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * What a statement, or a part of it, does to the table's files.
 *
 * @param marked files among the removed ones that come back with a new deletion vector
 * @param added new data files
 * @param feed new files of the change data feed
 */
public record ChangeSet(List<AddFile> removed, List<AddFile> marked, List<AddFile> added, List<ChangeFile> feed, RowCounts rows)
{
    private static final JsonCodec<ChangeSet> CODEC = JsonCodec.jsonCodec(ChangeSet.class);
    // A fragment must fit in one of the engine's pages
    private static final int FILES_PER_FRAGMENT = 16;

    static ChangeSet decode(Collection<Slice> fragments)
    {
        return union(fragments.stream().map(fragment -> CODEC.fromJson(fragment.getInput())).toList());
    }

    static ChangeSet union(List<ChangeSet> parts)
    {
        return new ChangeSet(
                concat(parts, ChangeSet::removed),
                concat(parts, ChangeSet::marked),
                concat(parts, ChangeSet::added),
                concat(parts, ChangeSet::feed),
                parts.stream().map(ChangeSet::rows).reduce(RowCounts.NONE, RowCounts::plus));
    }

    Collection<Slice> encode()
    {
        int longest = Ints.max(1, removed.size(), added.size(), feed.size());
        return IntStream.iterate(0, start -> start < longest, start -> start + FILES_PER_FRAGMENT)
                .mapToObj(start -> new ChangeSet(part(removed, start), part(marked, start), part(added, start), part(feed, start), start == 0 ? rows : RowCounts.NONE))
                .map(CODEC::toJsonBytes)
                .map(Slices::wrappedBuffer)
                .toList();
    }

    long writtenBytes()
    {
        return added.stream().mapToLong(AddFile::size).sum() +
                feed.stream().mapToLong(ChangeFile::size).sum() +
                marked.stream().mapToLong(file -> file.deletionVector().orElseThrow().sizeInBytes()).sum();
    }

    Transaction toTransaction(Snapshot snapshot)
    {
        return snapshot.newTransaction(rows.writeKind()).remove(removed).add(marked).add(added).addChangeFiles(feed).useIdentityValues(rows.identityValuesUsed());
    }

    /**
     * The files that nothing but this change names. The data files of {@link #marked} are not among them.
     */
    Set<Location> newFiles(Location table)
    {
        return Streams.concat(
                        AddFile.locations(table, added).stream(),
                        feed.stream().map(file -> LogPaths.resolve(table, file.path())),
                        marked.stream().flatMap(file -> DeletionVectors.location(table, file.deletionVector().orElseThrow()).stream()))
                .collect(toImmutableSet());
    }

    private static <T> List<T> concat(List<ChangeSet> parts, Function<ChangeSet, List<T>> files)
    {
        return parts.stream().map(files).flatMap(List::stream).toList();
    }

    private static <T> List<T> part(List<T> files, int start)
    {
        return files.subList(Math.min(start, files.size()), Math.min(start + FILES_PER_FRAGMENT, files.size()));
    }
}
