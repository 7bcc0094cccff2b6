package io.trino.plugin.deltaforge.storage;

import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

import static io.trino.filesystem.TrinoFileSystem.checkStartingFrom;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

/**
 * One directory tree on a local disk, addressed by real absolute paths ({@code file:///data/lake/...}).
 * It adds to Trino's local file system what a table needs: writes that are atomic and survive a power cut,
 * and a boundary that neither {@code ..} nor a symbolic link can cross.
 */
public final class DiskFileSystem
        implements TrinoFileSystem
{
    private final LocalFileSystem delegate = new LocalFileSystem(Path.of("/"));
    private final Path root;
    private final Path realRoot;

    /**
     * @param root an absolute path, which need not exist yet
     */
    public DiskFileSystem(Path root)
    {
        this.root = root.normalize();
        this.realRoot = followLinks(this.root)
                .orElseThrow(() -> new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "The warehouse %s is behind a broken symbolic link".formatted(root)));
    }

    public Location root()
    {
        return toLocation(root);
    }

    @Override
    public TrinoInputFile newInputFile(Location location)
    {
        return delegate.newInputFile(confined(location));
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length)
    {
        return delegate.newInputFile(confined(location), length);
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length, Instant lastModified)
    {
        return delegate.newInputFile(confined(location), length, lastModified);
    }

    @Override
    public TrinoOutputFile newOutputFile(Location location)
    {
        location.verifyValidFileLocation();
        return new DurableOutputFile(location, confinedPath(location));
    }

    @Override
    public void deleteFile(Location location)
            throws IOException
    {
        // Deleting a link leaves its target alone, so only its directory has to be inside
        Path path = toPath(location);
        confined(toLocation(path).parentDirectory());
        delegate.deleteFile(toLocation(path));
    }

    @Override
    public void deleteDirectory(Location location)
            throws IOException
    {
        delegate.deleteDirectory(confined(location));
    }

    /**
     * Deletes the directories of a tree that hold no file, and never a file, even one that appears meanwhile.
     *
     * @return whether the whole tree is gone
     */
    public boolean deleteEmptyDirectories(Location location)
            throws IOException
    {
        for (Location child : listDirectories(location)) {
            deleteEmptyDirectories(child);
        }
        Path path = confinedPath(location);
        try {
            return Files.notExists(path, NOFOLLOW_LINKS) || (Files.isDirectory(path, NOFOLLOW_LINKS) && Files.deleteIfExists(path));
        }
        catch (DirectoryNotEmptyException _) {
            return false;
        }
    }

    @Override
    public void renameFile(Location source, Location target)
            throws IOException
    {
        delegate.renameFile(confined(source), confined(target));
    }

    @Override
    public FileIterator listFiles(Location location)
            throws IOException
    {
        return listFilesStartingFrom(location, "");
    }

    @Override
    public FileIterator listFilesStartingFrom(Location location, String startingFrom)
            throws IOException
    {
        checkStartingFrom(startingFrom);
        return new DiskFileIterator(location, confinedPath(location), startingFrom, this::isInside);
    }

    /**
     * As in {@link #listDirectories}, a directory that is reached through a symbolic link does not count.
     */
    @Override
    public Optional<Boolean> directoryExists(Location location)
    {
        Path path = toPath(location);
        return Optional.of(path.startsWith(root)
                && Files.isDirectory(path)
                && followLinks(path).equals(Optional.of(realRoot.resolve(root.relativize(path)))));
    }

    @Override
    public void createDirectory(Location location)
            throws IOException
    {
        DurableOutputFile.createDirectories(confinedPath(location));
    }

    @Override
    public void renameDirectory(Location source, Location target)
            throws IOException
    {
        delegate.renameDirectory(confined(source), confined(target));
        // Commits under the new name must not outlive it
        DurableOutputFile.syncDirectory(toPath(target).getParent());
        DurableOutputFile.syncDirectory(toPath(source).getParent());
    }

    @Override
    public Set<Location> listDirectories(Location location)
            throws IOException
    {
        return delegate.listDirectories(confined(location));
    }

    @Override
    public Optional<Location> createTemporaryDirectory(Location targetPath, String temporaryPrefix, String relativePrefix)
    {
        return Optional.empty();
    }

    private Location confined(Location location)
    {
        return toLocation(confinedPath(location));
    }

    private Path confinedPath(Location location)
    {
        Path path = toPath(location);
        if (!isInside(path)) {
            throw outside(location);
        }
        return path;
    }

    private boolean isInside(Path path)
    {
        return followLinks(path).filter(real -> real.startsWith(realRoot)).isPresent();
    }

    private Path toPath(Location location)
    {
        if (!location.scheme().orElse("file").equals("file") || location.host().isPresent()) {
            throw outside(location);
        }
        try {
            return Path.of("/", location.path()).normalize();
        }
        catch (InvalidPathException e) {
            throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "%s is not a valid path: %s".formatted(location, e.getReason()), e);
        }
    }

    private TrinoException outside(Location location)
    {
        return new TrinoException(PERMISSION_DENIED, "Cannot use %s: it leads outside the warehouse %s. Copy the file into the warehouse.".formatted(location, root));
    }

    private static Location toLocation(Path path)
    {
        return Location.of("file://" + path);
    }

    /**
     * Where a path really is, or would be once created. Empty if it passes through a link that cannot be followed.
     */
    private static Optional<Path> followLinks(Path path)
    {
        try {
            return Optional.of(path.toRealPath());
        }
        catch (IOException _) {
            if (Files.isSymbolicLink(path)) {
                return Optional.empty();
            }
            return followLinks(path.getParent()).map(parent -> parent.resolve(path.getFileName()));
        }
    }
}
