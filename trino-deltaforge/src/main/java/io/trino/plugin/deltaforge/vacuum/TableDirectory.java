package io.trino.plugin.deltaforge.vacuum;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.airlift.log.Logger;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.spi.TrinoException;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.UUID.randomUUID;

/**
 * Tells which files under a table's location are the table's to clean: none that is hidden, and none of a table inside it.
 */
final class TableDirectory
{
    private static final Logger log = Logger.get(TableDirectory.class);

    private static final String LOG = "_delta_log/";
    private static final String CHANGE_DATA = "_change_data";
    // What marks a Delta, Hudi or Iceberg table; the first group is that table's directory
    private static final Pattern TABLE_MARK = Pattern.compile("(.+?/)(?:_delta_log/.*|\\.hoodie/.*|metadata/[^/]*\\.metadata\\.json(?:\\.gz)?)", Pattern.DOTALL);
    // Iceberg metadata that another tool keeps for this very table
    private static final Pattern ICEBERG_METADATA = Pattern.compile("(metadata/)[^/]*\\.metadata\\.json(?:\\.gz)?");
    // What a crash leaves of a file that was being written to a disk, or of a trial write to an object store
    private static final Pattern TEMPORARY_FILE = Pattern.compile("\\.(?:.+\\.)?[0-9a-f-]{36}\\.tmp");
    private static final Pattern CHECKSUM = Pattern.compile("\\.(.+)\\.crc");

    private final FileTree tree;
    private final LongSet logFiles = new LongOpenHashSet();
    private final List<String> partitionPrefixes;
    private final Set<String> foreignDirectories = new HashSet<>();

    /**
     * Lists the whole directory once, because the mark of a table can come after its files.
     *
     * @param visitor gets every file of that listing
     */
    TableDirectory(TrinoFileSystem fileSystem, Location root, List<DeltaField> partitionColumns, Consumer<Location> visitor)
    {
        tree = new FileTree(fileSystem, root);
        partitionPrefixes = partitionColumns.stream().map(column -> column.physicalName() + "=").toList();
        list().forEach(file -> {
            visitor.accept(file.location());
            String path = tree.relativePath(file.location());
            if (path.startsWith(LOG)) {
                logFiles.add(NeededFiles.hash(path));
            }
            Stream.of(TABLE_MARK.matcher(path), ICEBERG_METADATA.matcher(path)).filter(Matcher::matches).forEach(mark -> foreignDirectories.add(mark.group(1)));
        });
    }

    /**
     * A new, lazy listing.
     */
    Stream<FileEntry> ownFiles()
    {
        return list().filter(file -> isOwn(file.location()));
    }

    /**
     * The file on whose fate this one's depends: Hadoop keeps a checksum beside each file that it writes to a local disk.
     */
    static Location subject(Location file)
    {
        Matcher checksum = CHECKSUM.matcher(file.fileName());
        return checksum.matches() ? file.sibling(checksum.group(1)) : file;
    }

    /**
     * Only tidies up, so nothing here fails a vacuum.
     *
     * @param isNeeded spares the request for a directory that cannot be empty
     */
    void deleteEmptyDirectories(Predicate<Location> isNeeded)
    {
        try {
            // Only a store with real directories can tell that one does not exist
            if (tree.fileSystem().directoryExists(tree.directory().appendPath(randomUUID().toString())).isPresent()) {
                deleteEmptyDirectories(tree.directory(), isNeeded);
            }
        }
        catch (IOException e) {
            log.warn("Leaving empty directories in %s: %s", tree.directory(), e);
        }
    }

    private void deleteEmptyDirectories(Location parent, Predicate<Location> isNeeded)
            throws IOException
    {
        for (Location directory : new FileTree(tree.fileSystem(), parent).subdirectories()) {
            if (isOwnDirectory(tree.relativePath(directory) + "/")) {
                deleteEmptyDirectories(directory, isNeeded);
                if (!isNeeded.test(directory)) {
                    deleteIfEmpty(directory);
                }
            }
        }
    }

    private void deleteIfEmpty(Location directory)
    {
        try {
            tree.fileSystem().deleteFile(directory);
        }
        catch (IOException e) {
            // Unlike deleteDirectory, this fails on one that holds a file, even one that has just appeared
            log.debug(e, "Leaving the directory %s", directory);
        }
    }

    private boolean isOwn(Location file)
    {
        String path = tree.relativePath(subject(file));
        int name = path.lastIndexOf('/') + 1;
        boolean temporary = TEMPORARY_FILE.matcher(path).region(name, path.length()).matches();
        if (path.startsWith(LOG)) {
            // The log's clean-up takes its files, but not their checksums
            return temporary || (!subject(file).equals(file) && !logFiles.contains(NeededFiles.hash(path)));
        }
        return isOwnDirectory(path.substring(0, name)) && (temporary || !isHidden(path.substring(name)));
    }

    /**
     * @param path empty, or ending in a slash
     */
    private boolean isOwnDirectory(String path)
    {
        int start = 0;
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', start)) {
            String directory = path.substring(start, slash);
            boolean holdsData = !isHidden(directory) || directory.equals(CHANGE_DATA) || partitionPrefixes.stream().anyMatch(directory::startsWith);
            start = slash + 1;
            if (!holdsData || foreignDirectories.contains(path.substring(0, start))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isHidden(String name)
    {
        return name.startsWith("_") || name.startsWith(".");
    }

    private Stream<FileEntry> list()
    {
        return Streams.stream(new AbstractIterator<FileEntry>()
        {
            private FileIterator files;

            @Override
            protected FileEntry computeNext()
            {
                try {
                    if (files == null) {
                        files = tree.fileSystem().listFiles(tree.directory());
                    }
                    return files.hasNext() ? files.next() : endOfData();
                }
                catch (IOException e) {
                    throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot list %s: %s".formatted(tree.directory(), e), e);
                }
            }
        });
    }
}
