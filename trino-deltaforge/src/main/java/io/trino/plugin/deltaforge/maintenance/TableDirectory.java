package io.trino.plugin.deltaforge.maintenance;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.base.Verify.verify;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static java.util.Objects.requireNonNull;

/**
 * Tells which files under a table's location are the table's to clean: none that is hidden, and none of a table inside it.
 */
final class TableDirectory
{
    private static final String CHANGE_DATA = "_change_data";
    // What marks a Delta, Hudi or Iceberg table; the first group is that table's directory
    private static final Pattern TABLE_MARK = Pattern.compile("(.+?/)(?:_delta_log/.*|\\.hoodie/.*|metadata/[^/]*\\.metadata\\.json(?:\\.gz)?)", Pattern.DOTALL);
    // Iceberg metadata that another tool keeps for this very table
    private static final Pattern ICEBERG_METADATA = Pattern.compile("(metadata/)[^/]*\\.metadata\\.json(?:\\.gz)?");
    // What a crash leaves of a commit or a checkpoint that was being written to a disk
    private static final Pattern TEMPORARY_LOG_FILE = Pattern.compile("_delta_log/(?:[^/]+/)?\\.(?:[^/]+\\.)?[0-9a-f-]{36}\\.tmp");

    private final TrinoFileSystem fileSystem;
    private final Location root;
    private final String rootPath;
    private final List<String> partitionPrefixes;
    private final Set<String> foreignDirectories = new HashSet<>();

    /**
     * Lists the whole directory once, because the mark of a table can come after its files.
     *
     * @param visitor gets every file of that listing
     */
    TableDirectory(TrinoFileSystem fileSystem, Location root, List<DeltaField> partitionColumns, Consumer<Location> visitor)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
        this.root = requireNonNull(root, "root is null");
        rootPath = root.path().isEmpty() || root.path().endsWith("/") ? root.path() : root.path() + "/";
        partitionPrefixes = partitionColumns.stream().map(column -> column.physicalName() + "=").toList();
        list().forEach(file -> {
            visitor.accept(file.location());
            String path = relativePath(file);
            Stream.of(TABLE_MARK.matcher(path), ICEBERG_METADATA.matcher(path)).filter(Matcher::matches).forEach(mark -> foreignDirectories.add(mark.group(1)));
        });
    }

    /**
     * A new, lazy listing.
     */
    Stream<FileEntry> ownFiles()
    {
        return list().filter(file -> isOwn(relativePath(file)));
    }

    private boolean isOwn(String path)
    {
        if (TEMPORARY_LOG_FILE.matcher(path).matches()) {
            return true;
        }
        int start = 0;
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', start)) {
            String directory = path.substring(start, slash);
            boolean holdsData = !isHidden(directory) || directory.equals(CHANGE_DATA) || partitionPrefixes.stream().anyMatch(directory::startsWith);
            start = slash + 1;
            if (!holdsData || foreignDirectories.contains(path.substring(0, start))) {
                return false;
            }
        }
        return !isHidden(path.substring(start));
    }

    private static boolean isHidden(String name)
    {
        return name.startsWith("_") || name.startsWith(".");
    }

    private String relativePath(FileEntry file)
    {
        String path = file.location().path();
        verify(path.startsWith(rootPath), "The listing of %s holds %s", root, file.location());
        return path.substring(rootPath.length());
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
                        files = fileSystem.listFiles(root);
                    }
                    return files.hasNext() ? files.next() : endOfData();
                }
                catch (IOException e) {
                    throw new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot list %s: %s".formatted(root, e), e);
                }
            }
        });
    }
}
