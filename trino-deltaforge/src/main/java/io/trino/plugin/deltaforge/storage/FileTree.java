package io.trino.plugin.deltaforge.storage;

import com.google.common.base.CharMatcher;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

import static com.google.common.base.Verify.verify;

/**
 * The files at any depth under a directory. Tests get their paths relative to it.
 */
public record FileTree(TrinoFileSystem fileSystem, Location directory)
{
    /**
     * The subdirectory that makes a directory a table.
     */
    public static final String LOG = "_delta_log";

    /**
     * What one request to S3 can delete.
     */
    public static final int FILES_PER_DELETE = 1000;

    public Optional<String> find(Predicate<String> test)
            throws IOException
    {
        FileIterator files = fileSystem.listFiles(directory);
        while (files.hasNext()) {
            String path = relativePath(files.next().location());
            if (test.test(path)) {
                return Optional.of(path);
            }
        }
        return Optional.empty();
    }

    public void delete(Predicate<String> test)
            throws IOException
    {
        List<Location> batch = new ArrayList<>();
        FileIterator files = fileSystem.listFiles(directory);
        while (files.hasNext()) {
            Location file = files.next().location();
            if (test.test(relativePath(file))) {
                batch.add(file);
            }
            if (batch.size() == FILES_PER_DELETE || !files.hasNext()) {
                fileSystem.deleteFiles(batch);
                batch.clear();
            }
        }
    }

    public String relativePath(Location file)
    {
        String root = directory.path().isEmpty() || directory.path().endsWith("/") ? directory.path() : directory.path() + "/";
        verify(file.path().startsWith(root), "The listing of %s holds %s", directory, file);
        return file.path().substring(root.length());
    }

    /**
     * Without a slash at the end.
     */
    public List<Location> subdirectories()
            throws IOException
    {
        return fileSystem.listDirectories(directory).stream().map(child -> Location.of(CharMatcher.is('/').trimTrailingFrom(child.toString()))).toList();
    }
}
