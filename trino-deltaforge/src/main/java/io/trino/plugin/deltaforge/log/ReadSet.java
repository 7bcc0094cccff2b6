package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.log.action.LogPaths;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a transaction depends on. Files go by path alone: a new deletion vector changes the file that was read.
 */
final class ReadSet
{
    private final Set<String> paths = new HashSet<>();
    private final List<Predicate<FileBatch>> predicates = new ArrayList<>();
    private boolean wholeTable;

    void addFiles(Collection<AddFile> files)
    {
        files.forEach(file -> paths.add(LogPaths.canonical(file.path())));
    }

    void addPredicate(Predicate<FileBatch> mayMatch)
    {
        predicates.add(mayMatch);
    }

    void addWholeTable()
    {
        wholeTable = true;
        predicates.add(_ -> true);
    }

    boolean isEmpty()
    {
        return paths.isEmpty() && predicates.isEmpty();
    }

    boolean hasFile(String path)
    {
        return paths.contains(LogPaths.canonical(path));
    }

    boolean isWholeTable()
    {
        return wholeTable;
    }

    boolean hasPredicate()
    {
        return !predicates.isEmpty();
    }

    boolean mayMatch(FileBatch files)
    {
        return predicates.stream().anyMatch(predicate -> predicate.test(files));
    }
}
