package io.trino.plugin.deltaforge.catalog;

import com.google.common.base.Throwables;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.plugin.deltaforge.storage.WriteRefusedException;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.deltaforge.error.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.plugin.deltaforge.storage.FileTree.LOG;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * The directories of a warehouse, found by their names in SQL.
 */
final class WarehouseTree
{
    private static final int MAX_NAME_BYTES = 255;

    private final Location root;
    private final Directories directories;
    private final TrinoFileSystem fileSystem;

    interface Factory
    {
        WarehouseTree create(ConnectorSession session);
    }

    WarehouseTree(Location root, Directories directories)
    {
        this.root = requireNonNull(root, "root is null");
        this.directories = requireNonNull(directories, "directories is null");
        fileSystem = directories.fileSystem();
    }

    TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    Location root()
    {
        return root;
    }

    Directories directories()
    {
        return directories;
    }

    Stream<Location> schemas()
    {
        return children(root()).filter(this::isSchema);
    }

    Optional<Location> findSchema(String schema)
    {
        return findChild(root(), schema, this::isSchema);
    }

    Location schema(String schema)
    {
        return findSchema(schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    Stream<Location> tables(Location schema)
    {
        return children(schema).filter(this::isTable);
    }

    Optional<Location> findTable(Location schema, String table)
    {
        return findChild(schema, table, this::isTable);
    }

    Optional<Location> findDirectory(Location parent, String name)
    {
        return findChild(parent, name, this::isDirectory);
    }

    static String sqlName(Location directory)
    {
        return directory.fileName().toLowerCase(ENGLISH);
    }

    static boolean isValidName(String name)
    {
        return !name.isBlank()
                && !name.startsWith(".")
                && !name.equals(LOG)
                && name.chars().noneMatch(character -> character == '/' || Character.isISOControl(character))
                && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    static void checkName(String name)
    {
        if (!isValidName(name)) {
            throw new TrinoException(NOT_SUPPORTED, "Invalid name '%s': it becomes a file name, so it cannot be blank or %s, start with a dot, hold a slash or a control character, or be longer than %s bytes".formatted(name, LOG, MAX_NAME_BYTES));
        }
    }

    static TrinoException failure(String action, Exception cause)
    {
        // What the store answered lies under the client's own exceptions
        Throwable reason = cause instanceof WriteRefusedException ? cause : Throwables.getRootCause(cause);
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot %s: %s".formatted(action, reason), cause);
    }

    private Optional<Location> findChild(Location parent, String name, Predicate<Location> isWanted)
    {
        if (!isValidName(name)) {
            return Optional.empty();
        }
        // The usual case needs no listing
        Location exact = parent.appendPath(name);
        if (isWanted.test(exact)) {
            return Optional.of(exact);
        }
        List<Location> matches = children(parent)
                .filter(child -> sqlName(child).equals(name))
                .filter(isWanted)
                .collect(toImmutableList());
        if (matches.size() > 1) {
            throw new TrinoException(AMBIGUOUS_NAME, "The name %s fits several directories: %s. Rename all but one.".formatted(name, matches));
        }
        return matches.stream().findFirst();
    }

    Stream<Location> children(Location parent)
    {
        try {
            return new FileTree(fileSystem, parent).subdirectories().stream().filter(directory -> isValidName(directory.fileName()));
        }
        catch (IOException e) {
            throw failure("list " + parent, e);
        }
    }

    // A table directly in the warehouse is no schema: a vacuum of it would delete tables created inside
    private boolean isSchema(Location directory)
    {
        return isDirectory(directory) && !isTable(directory);
    }

    private boolean isTable(Location directory)
    {
        return isDirectory(directory.appendPath(LOG));
    }

    private boolean isDirectory(Location location)
    {
        try {
            return fileSystem.directoryExists(location).orElse(false);
        }
        catch (IOException e) {
            throw failure("look for " + location, e);
        }
    }
}
