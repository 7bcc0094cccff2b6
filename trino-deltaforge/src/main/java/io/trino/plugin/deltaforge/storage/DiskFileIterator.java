package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

/**
 * Lists a tree in the order of its paths. Names before the start are dropped without a look at the file,
 * which is most of the cost of listing a long log. Links to directories are not entered.
 */
final class DiskFileIterator
        implements FileIterator
{
    private final Location location;
    private final Path directory;
    private final String startingFrom;
    private final Predicate<Path> mayFollow;
    private final Queue<String> pending = new PriorityQueue<>();
    private FileEntry next;

    DiskFileIterator(Location location, Path directory, String startingFrom, Predicate<Path> mayFollow)
            throws IOException
    {
        this.location = location;
        this.directory = directory;
        this.startingFrom = startingFrom;
        this.mayFollow = mayFollow;
        addChildren("");
    }

    @Override
    public boolean hasNext()
            throws IOException
    {
        while (next == null && !pending.isEmpty()) {
            visit(pending.remove());
        }
        return next != null;
    }

    @Override
    public FileEntry next()
            throws IOException
    {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        FileEntry entry = next;
        next = null;
        return entry;
    }

    private void visit(String relativePath)
            throws IOException
    {
        Path path = directory.resolve(relativePath);
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (attributes.isSymbolicLink() && mayFollow.test(path) && Files.isRegularFile(path)) {
                attributes = Files.readAttributes(path, BasicFileAttributes.class);
            }
            if (attributes.isDirectory()) {
                addChildren(relativePath + "/");
            }
            else if (relativePath.compareTo(startingFrom) >= 0) {
                next = new FileEntry(location.appendPath(relativePath), attributes.size(), attributes.lastModifiedTime().toInstant(), Optional.empty());
            }
        }
        catch (NoSuchFileException _) {
            // Deleted since its directory was read
        }
    }

    private void addChildren(String prefix)
            throws IOException
    {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(directory.resolve(prefix))) {
            for (Path child : children) {
                String relativePath = prefix + child.getFileName();
                if (relativePath.compareTo(startingFrom) >= 0 || startingFrom.startsWith(relativePath)) {
                    pending.add(relativePath);
                }
            }
        }
        catch (NoSuchFileException _) {
            // A missing directory is empty, as on an object store
        }
        catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }
}
